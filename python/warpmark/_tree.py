"""Values nested in tuples, lists, dictionaries and dataclasses."""

import copy
import dataclasses
import operator
from collections import UserDict
from collections.abc import Callable
from typing import Any


class Leaf:
    """The base of a dataclass that is not a container."""


def children(value: Any) -> dict[Any, Any]:
    """By their keys, positions or fields. Keys are sorted, so that equal dictionaries agree."""
    if isinstance(value, dict | UserDict):
        return {key: value[key] for key in sorted(value, key=str)}
    if isinstance(value, tuple | list):
        return dict(enumerate(value))
    names = [each.name for each in dataclasses.fields(value)]
    return {name: getattr(value, name) for name in names if hasattr(value, name)}


def is_container(value: Any) -> bool:
    return isinstance(value, dict | UserDict | tuple | list) or (
        dataclasses.is_dataclass(type(value))
        and not isinstance(value, Leaf)
        and not hasattr(value, "__dlpack__")
    )


def with_children(value: Any, new: dict[Any, Any]) -> Any:
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(list(new.values()))
    copied = copy.copy(value)
    assign: Any = operator.setitem if isinstance(value, dict | UserDict) else object.__setattr__
    for key, child in new.items():
        assign(copied, key, child)
    return copied


def map_leaves(value: Any, name: str, change: Callable[[Any, str], Any]) -> Any:
    """A leaf's name is its path, as in "x.0.key". Containers keep their types, and one in which
    nothing changes is returned as it is."""
    if not is_container(value):
        return change(value, name)
    old = children(value)
    new = {key: map_leaves(child, f"{name}.{key}", change) for key, child in old.items()}
    return value if all(new[key] is old[key] for key in old) else with_children(value, new)


def leaves(value: Any, name: str) -> list[tuple[str, Any]]:
    found: list[tuple[str, Any]] = []

    def add(leaf: Any, path: str) -> Any:
        found.append((path, leaf))
        return leaf

    map_leaves(value, name, add)
    return found
