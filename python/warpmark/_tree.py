"""Values nested in tuples, lists and dictionaries."""

from collections.abc import Callable
from typing import Any


def map_leaves(value: Any, name: str, change: Callable[[Any, str], Any]) -> Any:
    """A leaf's name is its path, as in "x.0.key". Dictionaries are visited in the order of their
    keys. A container in which nothing changes is returned as it is."""
    if isinstance(value, dict):
        changed = {k: map_leaves(value[k], f"{name}.{k}", change) for k in sorted(value, key=str)}
        is_same = all(changed[key] is value[key] for key in value)
        return value if is_same else {key: changed[key] for key in value}
    if not isinstance(value, tuple | list):
        return change(value, name)
    items = [map_leaves(item, f"{name}.{i}", change) for i, item in enumerate(value)]
    if all(new is old for new, old in zip(items, value, strict=True)):
        return value
    return getattr(value, "_make", type(value))(items)


def leaves(value: Any, name: str) -> list[tuple[str, Any]]:
    found: list[tuple[str, Any]] = []

    def add(leaf: Any, path: str) -> Any:
        found.append((path, leaf))
        return leaf

    map_leaves(value, name, add)
    return found
