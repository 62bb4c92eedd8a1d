"""The public way to declare a suite."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar, overload

from ._declarations import Declaration, Function, Reference, Variant, declarations
from ._frameworks import FRAMEWORKS
from ._startup import is_interactive
from ._values import Values, spell

F = TypeVar("F", bound=Function)


def make_room(declared: list[Any], name: str) -> None:
    """A notebook's cell may run again. In a script, a second use of a name is a mistake."""
    if is_interactive():
        declared[:] = [each for each in declared if each.name != name]


class Suite:
    """One operation: its axes, its inputs, a reference, and the variants that are timed.

    Each keyword is an axis, with a list of values or a notation such as "2^10:2^20:x4".
    """

    def __init__(self, name: str, description: str | None = None, /, **axes: Any) -> None:
        values = [Values(axis, given) for axis, given in axes.items()]
        self._declared = Declaration(name, description, values)
        make_room(declarations, name)
        declarations.append(self._declared)

    def point(self, /, **values: Any) -> "Suite":
        """Adds a point or a small grid, to run in place of the grid of all the axes' values."""
        known = {axis.name: axis.objects for axis in self._declared.axes}
        words = []
        for axis, given in values.items():
            is_one_tuple = isinstance(given, tuple) and spell(given) in known.get(axis, ())
            words.append(f"{axis}={Values(axis, [given] if is_one_tuple else given).notation}")
        self._declared.points.append(" ".join(words))
        return self

    def metric(self, metric: Literal["gpu", "wall"]) -> "Suite":
        """With "wall", times are by the host's clock, and so include Python."""
        if metric not in ("gpu", "wall"):
            raise ValueError(f"the metric is {metric!r}, not 'gpu' or 'wall'")
        self._declared.metric = metric
        return self

    def inputs(self, function: F) -> F:
        """The function takes axes, and `seed`, by name. It returns the variants' arguments."""
        self._require_first("inputs", function)
        self._declared.inputs = function
        return function

    @overload
    def reference(
        self,
        function: F,
        *,
        rtol: float | None = None,
        atol: float | None = None,
        equal_nan: bool = False,
        allow_constant: bool = False,
    ) -> F: ...

    @overload
    def reference(
        self,
        *,
        rtol: float | None = None,
        atol: float | None = None,
        equal_nan: bool = False,
        allow_constant: bool = False,
    ) -> Callable[[F], F]: ...

    def reference(
        self,
        function: Function | None = None,
        *,
        rtol: float | None = None,
        atol: float | None = None,
        equal_nan: bool = False,
        allow_constant: bool = False,
    ) -> Function:
        """The function gives the right results, and makes the right changes to its arguments."""
        if not all(each is None or 0 <= each < math.inf for each in (rtol, atol)):
            raise ValueError("rtol and atol must be finite and not negative")

        def add(function: F) -> F:
            self._require_first("reference", function)
            self._declared.reference = Reference(function, rtol, atol, equal_nan, allow_constant)
            return function

        return add if function is None else add(function)

    def check(self, function: F) -> F:
        """In place of comparing elements, function(result, expected, *arguments) judges a call.

        It gets copies on the host. It fails by returning False or by an AssertionError.
        """
        self._require_first("check", function)
        self._declared.check = function
        return function

    @overload
    def variant(
        self,
        function: F,
        *,
        name: str | None = None,
        host: bool | None = None,
        framework: str | None = None,
        prepare: Function | None = None,
        parameters: Mapping[str, Any] | None = None,
        defaults: Mapping[str, Any] | None = None,
        constraints: str | Iterable[str] = (),
    ) -> F: ...

    @overload
    def variant(
        self,
        function: str | None = None,
        *,
        name: str | None = None,
        host: bool | None = None,
        framework: str | None = None,
        prepare: Function | None = None,
        parameters: Mapping[str, Any] | None = None,
        defaults: Mapping[str, Any] | None = None,
        constraints: str | Iterable[str] = (),
    ) -> Callable[[F], F]: ...

    def variant(
        self,
        function: Function | str | None = None,
        *,
        name: str | None = None,
        host: bool | None = None,
        framework: str | None = None,
        prepare: Function | None = None,
        parameters: Mapping[str, Any] | None = None,
        defaults: Mapping[str, Any] | None = None,
        constraints: str | Iterable[str] = (),
    ) -> Function:
        """Adds a function to time. It takes the arguments, and then its parameters by name.

        name: by default the function's. It may also come first.
        host: whether it runs on the CPU; by default, if its inputs are there.
        framework: "torch", "cupy", "jax" or "numpy", to get its tensors as that one's.
        prepare: is called as the variant is, once and untimed, and returns its arguments.
        parameters, defaults, constraints: what `tune` searches.
        """
        if framework is not None and framework not in FRAMEWORKS:
            raise ValueError(f"the framework is {framework!r}, not one of {', '.join(FRAMEWORKS)}")
        values = {key: Values(key, given) for key, given in (parameters or {}).items()}
        for key in defaults or {}:
            if key not in values:
                raise ValueError(f"there is a default for {key}, which is not a parameter")
        given_name = function if isinstance(function, str) else name

        def add(function: F) -> F:
            own_name = getattr(function, "__name__", "<lambda>")
            if not callable(function) or (given_name is None and own_name == "<lambda>"):
                raise TypeError("a variant is a function with a name, or with name=")
            chosen_name = own_name if given_name is None else given_name
            make_room(self._declared.variants, chosen_name)
            self._declared.variants.append(
                Variant(
                    function,
                    chosen_name,
                    True if host is None and framework == "numpy" else host,
                    framework,
                    prepare,
                    list(values.values()),
                    {key: values[key].spell(value) for key, value in (defaults or {}).items()},
                    [constraints] if isinstance(constraints, str) else list(constraints),
                )
            )
            return function

        return add if function is None or isinstance(function, str) else add(function)

    def _require_first(self, step: str, function: Function) -> None:
        if not callable(function):
            raise TypeError(f"{step} takes a function")
        if getattr(self._declared, step) is not None and not is_interactive():
            raise ValueError(f"suite {self._declared.name} has its {step} already")
