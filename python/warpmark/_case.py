"""The case that a step runs for, and how a step's exception becomes its status."""

import contextlib
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from . import _engine
from ._engine import encode, library
from ._modules import is_users_file

MAX_NOTE_LENGTH = 600

FLOPS_KINDS = (
    "fp32",
    "fp64",
    "fp16",
    "tensor_fp64",
    "tensor_tf32",
    "tensor_fp16",
    "tensor_bf16",
    "tensor_fp8",
    "tensor_int8",
)


class Outcome(BaseException):
    """Ends a step with a status. It passes through a variant's own `except Exception`."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Case:
    def __init__(self, handle: int) -> None:
        self.handle = handle

    def call(self, function: str, *arguments: Any) -> Any:
        """Calls the library, which has recorded the reason if that fails."""
        encoded = [encode(each) if isinstance(each, str) else each for each in arguments]
        result = getattr(library(), function)(self.handle, *encoded)
        status = library().wm_case_status(self.handle)
        if status != _engine.OK:
            raise Outcome(status, "")
        return result

    def address(self, buffer: str, on_device: bool) -> int:
        return int(self.call("wm_device" if on_device else "wm_host", buffer))

    @property
    def device(self) -> int | None:
        index = int(self.call("wm_script_device"))
        return index if index >= 0 else None


running = Case(0)


def summarize(error: BaseException) -> str:
    text = " ".join(" ".join(traceback.format_exception_only(error)).split()).rstrip(":")
    if len(text) > MAX_NOTE_LENGTH:
        text = f"{text[: MAX_NOTE_LENGTH // 2]} ... {text[-MAX_NOTE_LENGTH // 2 :]}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users_file(f.filename)]
    if not frames:
        return text
    return f"{text} ({os.path.basename(frames[-1].filename)}:{frames[-1].lineno})"


def print_traceback(error: BaseException) -> None:
    """It starts where the package called the script, if it did."""
    trace = error.__traceback__
    while trace is not None and trace.tb_frame.f_globals.get("__package__") == __package__:
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace or error.__traceback__)


def flush() -> None:
    """A step may have closed a stream, or set it to None."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, OSError, ValueError):
            stream.flush()


def report(handle: int, error: BaseException) -> int:
    if not isinstance(error, Outcome):
        with contextlib.suppress(OSError, ValueError):
            print_traceback(error)
        error = Outcome(_engine.ERROR, summarize(error))
    # A worker with a failed case ends without flushing.
    flush()
    return int(library().wm_report(handle, error.status, b"%s", encode(str(error))))


callbacks: list[Any] = []


def as_callback(step: Callable[[Case], None]) -> Any:
    """The result lasts as long as the process."""

    def run(handle: int, _user: int) -> int:
        running.handle = handle
        try:
            step(running)
        except BaseException as error:
            return report(handle, error)
        finally:
            running.handle = 0
        return _engine.OK

    callbacks.append(_engine.Callback(run))
    return callbacks[-1]


def skip(reason: str) -> NoReturn:
    """Skips the point, from `inputs` or the reference; or the case, from a variant."""
    raise Outcome(_engine.SKIPPED, reason)


def phase(name: str) -> None:
    """Names the work that the variant launches from here on."""
    if running.handle:
        running.call("wm_phase", name)


def work(
    *,
    items: int = 0,
    bytes: int = 0,
    flops: int = 0,
    transfer_bytes: int = 0,
    flops_kind: str = "fp32",
) -> None:
    """From `inputs`, or a variant's `prepare`: the least that one call must do, for its rates."""
    if flops_kind not in FLOPS_KINDS:
        raise ValueError(f"flops_kind is {flops_kind!r}, not one of {', '.join(FLOPS_KINDS)}")
    amounts = [int(amount) for amount in (items, bytes, flops, transfer_bytes)]
    if min(amounts) < 0:
        raise ValueError("an amount of work is negative")
    if running.handle:
        running.call("wm_work", _engine.Cost(*amounts))
        running.call("wm_flops_kind", FLOPS_KINDS.index(flops_kind))
