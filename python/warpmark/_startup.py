"""What a benchmark script needs before it reaches main(). Other importers get none of it."""

import os
import sys
from dataclasses import dataclass
from types import CodeType, FrameType, TracebackType

ENVIRONMENT = {
    # torch.cuda.is_available() would initialize CUDA.
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
    # Inductor's processes would run beside the samples.
    "TORCHINDUCTOR_COMPILE_THREADS": "1",
    # JAX would take most of the GPU's memory.
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
}


@dataclass
class Launch:
    """How the script was started, since it may change both before it calls main()."""

    words: list[str]
    folder: str


launch = Launch(sys.argv[1:], os.path.realpath("/proc/self/cwd"))


def is_interactive() -> bool:
    return hasattr(sys, "ps1") or bool(sys.flags.inspect)


def set_environment() -> None:
    for name, value in ENVIRONMENT.items():
        os.environ.setdefault(name, value)


def calls_main(code: CodeType) -> bool:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return {"warpmark", "main"} <= set(code.co_names) or any(map(calls_main, inner))


def is_benchmark_script() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__") != "__main__":
        frame = frame.f_back
    return frame is not None and not is_interactive() and calls_main(frame.f_code)


def exit_2_on_exception() -> None:
    """Status 1 would say that a case failed."""
    earlier = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        earlier(kind, error, trace)
        if issubclass(kind, Exception):
            sys.exit(2)

    sys.excepthook = hook


def prepare_script() -> None:
    if is_benchmark_script():
        set_environment()
        exit_2_on_exception()
