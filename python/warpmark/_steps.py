"""A declared suite as the steps that the library calls."""

import functools
import os
from collections.abc import Callable
from typing import Any

from . import _engine, _results
from ._case import Case, Outcome, as_callback, summarize
from ._declarations import Declaration, Variant
from ._engine import encode, library
from ._frameworks import (
    clear_gradients,
    framework_of,
    reset_compiler,
    waits_for_jax,
    without_gradient,
)
from ._point import Point
from ._settings import SavedSettings


class PreparedVariant:
    """It lasts from a variant's first step until its release."""

    def __init__(self, case: Case, variant: Variant, point: Point) -> None:
        self.on_host = bool(case.call("wm_script_is_host"))
        positional, keywords = point.arguments.bind(case, self.on_host, variant.framework)
        parameters = {
            each.name: each.read(case.call("wm_parameter_text", each.name).decode())
            for each in variant.parameters
        }
        self.differentiable = point.differentiable + without_gradient([positional, keywords])
        if variant.prepare is not None:
            made = variant.prepare(*positional, **keywords, **parameters)
            if made is not None:
                positional, keywords = list(made) if isinstance(made, tuple) else [made], {}
                self.differentiable += without_gradient(positional)
        self.call = functools.partial(variant.function, *positional, **keywords, **parameters)
        self.result: Any = None
        self.is_collected = True
        self.uses_jax = True  # until the first call shows otherwise

    def run(self, case: Case) -> None:
        self.result = self.call()
        self.is_collected = False
        if self.uses_jax:
            self.uses_jax = waits_for_jax(self.result)
            if self.uses_jax:
                case.call("wm_script_ungate")

    def collect(self, case: Case, point: Point) -> None:
        if self.is_collected:
            return
        self.is_collected = True
        for path, value in _results.parts_of(self.result) if self.on_host else ():
            framework = framework_of(value)
            if framework is not None and framework.on_device(value):
                reason = f"{path} is on the GPU, which a host variant does not wait for"
                raise Outcome(_engine.ERROR, f"{reason}; mark the variant host=False")
        _results.store(case, self.result, point.outputs, not self.on_host)

    def discard(self, case: Case, point: Point) -> None:
        blocks = _results.blocks_of(self.result) if point.outputs else []
        self.result = None
        self.is_collected = True
        clear_gradients(self.differentiable)
        _results.poison_unused(case, blocks)


class Steps:
    point: Point
    settings_before_point: SavedSettings

    def __init__(self, declared: Declaration) -> None:
        self.declared = declared
        self.folder = os.getcwd()
        self.prepared: PreparedVariant | None = None

    def setup(self, case: Case) -> None:
        os.chdir(self.folder)
        self.settings_before_point = SavedSettings()
        try:
            self.point = Point(case, self.declared)
        except BaseException:
            self.settings_before_point.restore()
            raise

    def teardown(self, _case: Case) -> None:
        del self.point
        self.settings_before_point.restore()
        reset_compiler()

    def reference(self, case: Case) -> None:
        assert self.declared.reference is not None
        self.point.store_reference(case, self.declared.reference, self.declared.check is not None)

    def check(self, case: Case) -> None:
        assert self.declared.check is not None
        for name in self.point.changed if self.point.outputs else ():
            case.call("wm_compare", name)
        results = [self.point.results_on_host(case, each) for each in ("wm_host", "wm_expected")]
        positional, keywords = self.point.arguments.bind(case, on_host=True)
        try:
            verdict = self.declared.check(*results, *positional, **keywords)
        except AssertionError as error:
            raise Outcome(_engine.WRONG, summarize(error)) from error
        if verdict is not None and not verdict:
            raise Outcome(_engine.WRONG, "the check returned False")

    def prepare(self, variant: Variant, case: Case) -> None:
        try:
            self.prepared = PreparedVariant(case, variant, self.point)
        except BaseException:
            self.point.state.restore()  # since the library does not release it
            raise

    # Without a prepare of the user's, the library must see none: it excuses a stale result by one.
    def call(self, variant: Variant, case: Case) -> None:
        if self.prepared is None:
            self.prepared = PreparedVariant(case, variant, self.point)
        self.prepared.run(case)

    def collect(self, case: Case) -> None:
        if self.prepared is not None:
            self.prepared.collect(case, self.point)

    def discard(self, case: Case) -> None:
        if self.prepared is not None:
            self.prepared.discard(case, self.point)

    def release(self, case: Case) -> None:
        self.discard(case)
        self.prepared = None
        self.point.state.restore()
        reset_compiler()
        if (path := self.point.changed_parameter(case)) is not None:
            reason = f"changed the values of {path}, which all variants share"
            raise Outcome(_engine.WRONG, f"{reason}; work on a copy.deepcopy made in prepare")


def declare_variant(builder: int, steps: Steps, variant: Variant) -> None:
    def bound(step: Callable[[Variant, Case], None]) -> Any:
        return as_callback(functools.partial(step, variant))

    engine = library()
    added = engine.wm_builder_add_variant(builder, encode(variant.name), bound(steps.call), None)
    engine.wm_variant_set_step(added, _engine.RELEASE, as_callback(steps.release), None)
    if variant.prepare is not None:
        engine.wm_variant_set_step(added, _engine.PREPARE, bound(steps.prepare), None)
    if variant.host is None:
        engine.wm_script_follow_inputs(added)
    engine.wm_variant_set_host(added, bool(variant.host))
    for each in variant.parameters:
        default = encode(variant.defaults[each.name]) if each.name in variant.defaults else None
        parameter = _engine.Parameter(encode(each.name), encode(each.notation), default)
        engine.wm_variant_add_parameter(added, parameter)
    for constraint in variant.constraints:
        engine.wm_variant_add_constraint(added, encode(constraint))


def declare(declared: Declaration) -> None:
    if declared.check is not None and declared.reference is None:
        raise ValueError(f"suite {declared.name} has a check, which needs a reference")
    engine = library()
    description = encode(declared.description) if declared.description is not None else None
    builder = engine.wm_builder_create(encode(declared.name), description)
    for axis in declared.axes:
        engine.wm_builder_add_axis(builder, _engine.Axis(encode(axis.name), encode(axis.notation)))
    for points in declared.points:
        engine.wm_builder_add_points(builder, encode(points))
    engine.wm_builder_set_metric(builder, declared.metric == "wall")
    steps = Steps(declared)
    for kind, step, exists in (
        (_engine.SETUP, steps.setup, True),
        (_engine.TEARDOWN, steps.teardown, True),
        (_engine.REFERENCE, steps.reference, declared.reference is not None),
        (_engine.CHECK, steps.check, declared.check is not None),
    ):
        if exists:
            engine.wm_builder_set_step(builder, kind, as_callback(step), None)
    collect, discard = as_callback(steps.collect), as_callback(steps.discard)
    engine.wm_script_set_results(builder, collect, discard, None)
    for variant in declared.variants:
        declare_variant(builder, steps, variant)
