"""The values of an axis or a parameter, as the library spells them and as Python has them."""

import enum
import numbers
import re
from collections.abc import Iterable
from typing import Any


def spell(value: Any) -> str:
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, tuple | list):
        return "x".join(spell(each) for each in value)
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(float(value)))
    return str(getattr(value, "__name__", value)).removeprefix("torch.")


def read_notation(text: str, is_real: bool) -> Any:
    for convert in (float,) if is_real else (int, float):
        try:
            return convert(text)
        except ValueError:
            pass
    return text


class Values:
    def __init__(self, name: str, given: Any) -> None:
        """Takes Python values, one such value, or a notation such as "2^10:2^20:x4"."""
        self.name = name
        self.objects: dict[str, Any] = {}
        self.number: type | None = None
        if isinstance(given, str):
            self.notation = given
            return
        items = list(given) if isinstance(given, Iterable) else [given]
        if isinstance(given, set | frozenset):
            items.sort(key=spell)
        self.notation = ",".join(self.spell(each) for each in items)
        self.objects = {spell(each): each for each in items}
        if not any(isinstance(each, bool | enum.Enum) for each in items):
            if all(isinstance(each, numbers.Integral) for each in items):
                self.number = int
            elif all(isinstance(each, numbers.Real) for each in items):
                self.number = float

    def spell(self, value: Any) -> str:
        text = spell(value)
        if re.fullmatch(r"[\w.+-]+", text, re.ASCII) is None:
            raise ValueError(
                f"{self.name}: {text!r} cannot be part of a case's id, which may hold only "
                "letters, digits and _.+-"
            )
        return text

    def read(self, text: str) -> Any:
        if self.number is not None:
            return self.number(text)
        if text in self.objects:
            return self.objects[text]
        return read_notation(text, "." in self.notation and not self.objects)
