"""A point that is set up: its arguments, and what its reference returns and changes."""

import contextlib
import inspect
import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any, TypeVar

from . import _engine, _results
from ._arguments import Arguments, buffer_name
from ._case import Case, Outcome, summarize
from ._declarations import Declaration, Function, Reference
from ._frameworks import clear_gradients, seed_all, waits_for_jax, without_gradient
from ._nn_modules import SavedModules
from ._results import Output
from ._settings import SavedSettings
from ._tree import Leaf, map_leaves

T = TypeVar("T")


def parameters_of(function: Function) -> list[inspect.Parameter]:
    """A function of an extension has no signature."""
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []


def make_inputs(case: Case, declared: Declaration) -> Any:
    seed = int(case.call("wm_random", 0, 0) * 2**31)
    axes = {a.name: a.read(case.call("wm_axis_text", a.name).decode()) for a in declared.axes}
    if declared.inputs is None:
        return None
    taken = parameters_of(declared.inputs)
    names = {each.name for each in taken}
    if any(each.kind == each.VAR_KEYWORD for each in taken):
        names |= set(axes)
    try:
        seed_all(seed)
        return declared.inputs(**{k: v for k, v in {"seed": seed, **axes}.items() if k in names})
    except (AssertionError, RuntimeError, ImportError) as error:
        if case.device is None and re.search(r"cuda|nvidia|gpu", str(error), re.IGNORECASE):
            raise Outcome(_engine.SKIPPED, f"no GPU: {summarize(error)}") from error
        raise


def argument_names(declared: Declaration) -> list[str]:
    first = declared.reference or declared.variants[0]
    return [p.name for p in parameters_of(first.function) if p.kind <= p.POSITIONAL_OR_KEYWORD]


class SharedState:
    """What the steps at a point share, outside the library's buffers."""

    def __init__(self, arguments: Arguments) -> None:
        self.settings = SavedSettings()
        self.modules = SavedModules(arguments.others)

    def restore(self) -> None:
        self.settings.restore()
        self.modules.restore()


class Point:
    def __init__(self, case: Case, declared: Declaration) -> None:
        self.arguments = Arguments(make_inputs(case, declared), argument_names(declared))
        self.state = SharedState(self.arguments)
        places = self.arguments.places()
        if True in places and case.device is None:
            raise Outcome(_engine.SKIPPED, "no GPU that this build of warpmark can use")
        self.on_host = True not in places if places else case.device is None
        case.call("wm_script_place_inputs", self.on_host)
        self.arguments.declare(case)
        self.differentiable = without_gradient([each for _, each in self.arguments.others])
        self.outputs: list[Output] = []
        self.changed: list[str] = []  # the buffers that the reference changes
        self.nesting: Any = None  # the reference's result, with a Leaf for each output
        self.checksums: dict[str, int] = {}  # of the modules' parameters
        if declared.reference is not None:
            self.checksums = self.state.modules.checksums(case)
            self.declare_outputs(case, declared.reference)
        self.arguments.drop_originals()

    @contextlib.contextmanager
    def as_inputs_left_it(self) -> Iterator[None]:
        """The reference may run between a variant's calls, and neither may affect the other."""
        before = SharedState(self.arguments)
        self.state.restore()
        try:
            yield
        finally:
            before.restore()

    def changed_parameter(self, case: Case) -> str | None:
        now = self.state.modules.checksums(case) if self.checksums else {}
        return next((path for path in now if now[path] != self.checksums[path]), None)

    def call_reference(self, case: Case, reference: Reference, use: Callable[[Any], T]) -> T:
        """Its result lasts only while `use` runs."""
        with self.as_inputs_left_it():
            positional, keywords = self.arguments.bind(case, self.on_host)
            differentiable = self.differentiable + without_gradient([positional, keywords])
            clear_gradients(differentiable)
            result = reference.function(*positional, **keywords)
            waits_for_jax(result)
            case.call("wm_script_wait")
            answer = use(result)
            blocks = _results.blocks_of(result)
        del result
        clear_gradients(differentiable)
        _results.poison_unused(case, blocks)
        if (path := self.changed_parameter(case)) is not None:
            raise Outcome(
                _engine.ERROR,
                f"the reference changes {path}, but a module's values are not restored between "
                "calls; pass them as tensors, as for torch.func.functional_call",
            )
        return answer

    def store_reference(self, case: Case, reference: Reference, for_check: bool) -> None:
        def store(result: Any) -> None:
            _results.store(case, result, self.outputs, not self.on_host)
            if for_check:
                self.nesting = map_leaves(result, "", lambda v, _: None if v is None else Leaf())

        self.call_reference(case, reference, store)

    def describe(self, result: Any) -> list[Output]:
        taken = set(self.arguments.buffer_names)
        parts = _results.parts_of(result)
        return [_results.describe(buffer_name(path, taken), path, value) for path, value in parts]

    def inspect_reference(self, case: Case, reference: Reference) -> dict[str, Any]:
        buffers = self.arguments.buffers
        before = [case.call("wm_script_checksum", each.name) for each in buffers]
        outputs = self.call_reference(case, reference, self.describe)
        changed = [
            each
            for each, checksum in zip(buffers, before, strict=True)
            if case.call("wm_script_checksum", each.name) != checksum
        ]
        for each in changed:
            each.fill(case)
        return {"changed": [each.name for each in changed], "outputs": list(map(asdict, outputs))}

    def declare_outputs(self, case: Case, reference: Reference) -> None:
        """Only the first worker runs the reference to learn what they are."""
        known = case.call("wm_script_recall")
        found = json.loads(known) if known else self.inspect_reference(case, reference)
        case.call("wm_script_remember", json.dumps(found))
        self.outputs = [Output(**each) for each in found["outputs"]]
        self.changed = found["changed"]
        if not self.outputs and not self.changed:
            raise Outcome(_engine.ERROR, "the reference returns nothing, and changes no argument")
        for output in self.outputs:
            output.declare(case)
        for buffer in self.arguments.buffers:
            if buffer.name in self.changed and buffer.role != "output":
                case.call("wm_in_place", buffer.name)
            elif buffer.name not in self.changed and buffer.role in ("in_place", "output"):
                case.call("wm_script_scratch", buffer.name)
        tolerances = [
            math.nan if each is None else each for each in (reference.rtol, reference.atol)
        ]
        for name in [*self.changed, *(each.name for each in self.outputs)]:
            case.call("wm_script_tolerance", name, *tolerances)
            if reference.equal_nan:
                case.call("wm_allow_nan", name)
            if reference.allow_constant:
                case.call("wm_allow_constant", name)
        if not self.on_host:
            case.call("wm_reference_on_device")

    def results_on_host(self, case: Case, function: str) -> Any:
        """Nested as the reference's are. If it returns nothing, the arguments that it changes."""
        if self.outputs:
            parts = (each.on_host(case.call(function, each.name)) for each in self.outputs)
            return map_leaves(self.nesting, "", lambda v, _: None if v is None else next(parts))
        changed = tuple(
            each.framework.wrap(each.view_in(case.call(function, each.buffer.name), False), None)
            for each in self.arguments.tensors
            if each.buffer.name in self.changed
        )
        return changed[0] if len(changed) == 1 else changed
