"""Values nested in tuples, lists, dictionaries, dataclasses, namespaces and JAX's pytrees."""

import copy
import dataclasses
import operator
import sys
from collections import UserDict
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any


class Leaf:
    """The base of what stands for a tensor. It is no container, even as a dataclass."""


class Flattened:
    """A pytree whose leaves stand for tensors, which the pytree's own class may refuse."""

    def __init__(self, leaves: list[Any], structure: Any) -> None:
        self.leaves = leaves
        self.structure = structure


def is_dataclass(value: Any) -> bool:
    return (
        dataclasses.is_dataclass(type(value))
        and not isinstance(value, Leaf)
        and not hasattr(value, "__dlpack__")
    )


def is_python_container(value: Any) -> bool:
    kinds = (dict, UserDict, tuple, list, SimpleNamespace)
    return isinstance(value, kinds) or is_dataclass(value)


def as_pytree(value: Any) -> Flattened | None:
    """For what is no Python container. None if it is none to JAX either."""
    if isinstance(value, Flattened):
        return value
    jax = sys.modules.get("jax")
    if jax is None or value is None:
        return None
    return None if jax.tree_util.all_leaves([value]) else Flattened(*jax.tree.flatten(value))


def children(value: Any) -> dict[Any, Any]:
    """By their keys, positions or fields. Keys are sorted, so that equal dictionaries agree."""
    if isinstance(value, SimpleNamespace):
        return children(vars(value))
    if isinstance(value, dict | UserDict):
        return {key: value[key] for key in sorted(value, key=str)}
    if isinstance(value, tuple | list):
        return dict(enumerate(value))
    names = [each.name for each in dataclasses.fields(value)]
    return {name: getattr(value, name) for name in names if hasattr(value, name)}


def with_children(value: Any, new: dict[Any, Any]) -> Any:
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(list(new.values()))
    copied = copy.copy(value)
    assign: Any = operator.setitem if isinstance(value, dict | UserDict) else object.__setattr__
    for key, child in new.items():
        assign(copied, key, child)
    return copied


def with_leaves(pytree: Flattened, new: list[Any]) -> Any:
    if any(isinstance(leaf, Leaf) for _, leaf in leaves(new, "")):
        return Flattened(new, pytree.structure)
    return pytree.structure.unflatten(new)


def map_leaves(value: Any, name: str, change: Callable[[Any, str], Any]) -> Any:
    """A leaf's name is its path, as in "x.0.key". Containers keep their types, and one in which
    nothing changes is returned as it is."""
    if is_python_container(value):
        old = children(value)
        new = {key: map_leaves(child, f"{name}.{key}", change) for key, child in old.items()}
        return value if all(new[key] is old[key] for key in old) else with_children(value, new)
    if (pytree := as_pytree(value)) is not None:
        changed = map_leaves(pytree.leaves, name, change)
        return value if changed is pytree.leaves else with_leaves(pytree, changed)
    return change(value, name)


def leaves(value: Any, name: str) -> list[tuple[str, Any]]:
    found: list[tuple[str, Any]] = []

    def add(leaf: Any, path: str) -> Any:
        found.append((path, leaf))
        return leaf

    map_leaves(value, name, add)
    return found
