"""Triton's do_bench, by warpmark's timer."""

import functools
import statistics
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, overload

from . import _engine
from ._engine import library
from ._frameworks import waits_for_jax
from ._modules import find_cupti

SUMMARIES: dict[str, Callable[[list[float]], Any]] = {
    "min": min,
    "max": max,
    "mean": statistics.fmean,
    "median": statistics.median,
    "all": list,
}

CAVEATS = {
    "always": "it checks no result, has no interval from other processes, and cannot survive a "
    "crash. A warpmark.Suite does all three",
    "clock": "it saw no work on a GPU, so this time is by the host's clock",
    "events": "CUPTI is not available, so times are by CUDA events and about 2 µs too high",
    "ungated": "the work cannot be queued in advance, so this time includes the host's gaps",
}


@functools.cache
def say_once(caveat: str) -> None:
    print(f"warpmark.do_bench: {CAVEATS[caveat]}.", file=sys.stderr)


def quantile(ordered: list[float], share: float) -> float:
    below, fraction = divmod(share * (len(ordered) - 1), 1)
    low, high = ordered[int(below)], ordered[min(int(below) + 1, len(ordered) - 1)]
    return low + fraction * (high - low)


def current_device() -> int:
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch is not None and torch.cuda.is_initialized():
        return int(torch.cuda.current_device())
    return int(cupy.cuda.Device().id) if cupy is not None and cupy.is_available() else 0


class Timed:
    def __init__(self, function: Callable[[], Any], grad_to_none: Iterable[Any]) -> None:
        self.function = function
        self.grad_to_none = list(grad_to_none)
        self.uses_jax = True  # until the first call shows otherwise
        self.error: BaseException | None = None

    def call(self, case: int, _user: int) -> int:
        try:
            result = self.function()
            self.uses_jax = self.uses_jax and waits_for_jax(result)
            if self.uses_jax:
                library().wm_script_ungate(case)
        except BaseException as error:
            self.error = error
            return _engine.ERROR
        return _engine.OK

    def reset(self, _case: int, _user: int) -> int:
        try:
            for each in self.grad_to_none:
                each.grad = None
        except BaseException as error:
            self.error = error
            return _engine.ERROR
        return _engine.OK


@overload
def do_bench(
    fn: Callable[[], Any],
    warmup: float = 25,
    rep: float = 100,
    grad_to_none: Iterable[Any] | None = None,
    quantiles: None = None,
    return_mode: Literal["min", "max", "mean", "median"] = "mean",
) -> float: ...


@overload
def do_bench(
    fn: Callable[[], Any],
    warmup: float = 25,
    rep: float = 100,
    grad_to_none: Iterable[Any] | None = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> Any: ...


def do_bench(
    fn: Callable[[], Any],
    warmup: float = 25,
    rep: float = 100,
    grad_to_none: Iterable[Any] | None = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> Any:
    """The GPU time of fn() in milliseconds, with a cold L2 cache, measured in this process.

    It warms up for `warmup` ms and samples for `rep` ms. With `quantiles` it returns those, and
    otherwise the "min", "max", "mean", "median" or "all" of the samples. Unlike a Suite, it checks
    no result, has no interval from other processes, and cannot survive a crash.
    """
    if return_mode not in SUMMARIES:
        raise ValueError(f"return_mode is {return_mode!r}, not one of {', '.join(SUMMARIES)}")
    if quantiles is not None and not all(0 <= share <= 1 for share in quantiles):
        raise ValueError("quantiles must be from 0 to 1")
    if not (0 <= warmup < float("inf") and 0 <= rep < float("inf")):
        raise ValueError("warmup and rep must be finite and not negative")
    timed = Timed(fn, grad_to_none if grad_to_none is not None else ())
    callbacks = (_engine.Callback(timed.call), _engine.Callback(timed.reset))
    library().wm_script_set_cupti(find_cupti())
    answer = library().wm_script_bench(
        _engine.Bench(*callbacks, current_device(), warmup / 1e3, rep / 1e3)
    )
    if timed.error is not None:
        raise timed.error
    measured = _engine.read_answer(answer, RuntimeError)
    say_once("always")
    if measured["timer"] != "cupti":
        say_once(measured["timer"])
    if measured["timer"] != "clock" and not measured["gated"]:
        say_once("ungated")
    times = [nanoseconds / 1e6 for nanoseconds in measured["times_ns"]]
    if quantiles is None:
        return SUMMARIES[return_mode](times)
    found = [quantile(sorted(times), share) for share in quantiles]
    return found[0] if len(found) == 1 else found
