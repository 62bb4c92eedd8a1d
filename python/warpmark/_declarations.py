"""What a Suite's decorators record."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ._values import Values

Function = Callable[..., Any]


@dataclass
class Reference:
    function: Function
    rtol: float | None
    atol: float | None
    equal_nan: bool
    allow_constant: bool


@dataclass
class Variant:
    function: Function
    name: str
    host: bool | None
    framework: str | None
    prepare: Function | None
    parameters: list[Values]
    defaults: dict[str, str]
    constraints: list[str]


@dataclass
class Declaration:
    name: str
    description: str | None
    axes: list[Values]
    points: list[str] = field(default_factory=list)
    metric: str = "gpu"
    inputs: Function | None = None
    reference: Reference | None = None
    check: Function | None = None
    variants: list[Variant] = field(default_factory=list)


declarations: list[Declaration] = []
