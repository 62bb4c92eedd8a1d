"""The frameworks' global settings, such as TF32, which one case must not change for another."""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter, methodcaller
from typing import Any, NamedTuple

# Each reads a setting, and then writes it.
TORCH_FUNCTIONS = (
    ("get_float32_matmul_precision", "set_float32_matmul_precision"),
    ("get_default_dtype", "set_default_dtype"),
    ("get_deterministic_debug_mode", "set_deterministic_debug_mode"),
    ("get_num_threads", "set_num_threads"),
    ("is_grad_enabled", "set_grad_enabled"),
    *(
        (f"backends.cuda.{kind}_sdp_enabled", f"backends.cuda.enable_{kind}_sdp")
        for kind in ("flash", "mem_efficient", "math", "cudnn")
    ),
    *((f"backends.cuda.preferred_{kind}_library",) * 2 for kind in ("blas", "linalg")),
)

# Writing a precision can change those after it, and so can set_float32_matmul_precision.
TORCH_BACKEND_ATTRIBUTES = (
    "cudnn.allow_tf32",
    "fp32_precision",
    "cudnn.fp32_precision",
    "cudnn.conv.fp32_precision",
    "cudnn.rnn.fp32_precision",
    "cuda.matmul.fp32_precision",
    "mkldnn.matmul.fp32_precision",
    "mkldnn.conv.fp32_precision",
    "mkldnn.rnn.fp32_precision",
    "cuda.matmul.allow_fp16_accumulation",
    "cuda.matmul.allow_fp16_reduced_precision_reduction",
    "cuda.matmul.allow_bf16_reduced_precision_reduction",
    "cudnn.benchmark",
    "cudnn.deterministic",
    "cudnn.enabled",
    "mkldnn.enabled",
)

TORCH_COMPILE_CONFIGS = ("torch._dynamo.config", "torch._inductor.config")

# Some of JAX's other options cannot be written once its backend has started.
JAX_OPTIONS = ("jax_default_matmul_precision", "jax_enable_x64", "jax_disable_jit")

UNREADABLE = object()


class Setting(NamedTuple):
    read: Callable[[], Any]
    write: Callable[[Any], Any]

    def value(self) -> Any:
        """A version may lack it, and PyTorch refuses to read TF32 by both of its interfaces."""
        try:
            return self.read()
        except (AttributeError, AssertionError, RuntimeError):
            return UNREADABLE


def call(root: Any, path: str, *arguments: Any) -> Any:
    return attrgetter(path)(root)(*arguments)


def assign(root: Any, path: str, value: Any) -> None:
    owner, _, name = path.rpartition(".")
    setattr(attrgetter(owner)(root), name, value)


def set_default_device(torch: Any, device: Any) -> None:
    """Naming the CPU would send every operator through Python."""
    torch.set_default_device(None if device.type == "cpu" else device)


def current_streams(torch: Any) -> list[Any]:
    """Empty before CUDA is initialized. PyTorch's `stream != None` is false."""
    return [torch.cuda.current_stream()] if torch.cuda.is_initialized() else []


def set_stream(torch: Any, streams: list[Any]) -> None:
    torch.cuda.set_stream(streams[0] if streams else torch.cuda.default_stream())


def imported_settings() -> Iterator[Setting]:
    if (torch := sys.modules.get("torch")) is not None:
        for read, write in TORCH_FUNCTIONS:
            yield Setting(partial(call, torch, read), partial(call, torch, write))
        for path in (f"backends.{each}" for each in TORCH_BACKEND_ATTRIBUTES):
            yield Setting(partial(attrgetter(path), torch), partial(assign, torch, path))
        # In version 2.7, get_default_device fails once the default has been removed.
        yield Setting(lambda: torch.empty(0).device, partial(set_default_device, torch))
        yield Setting(partial(current_streams, torch), partial(set_stream, torch))
    if (cupy := sys.modules.get("cupy")) is not None:
        yield Setting(cupy.cuda.get_current_stream, methodcaller("use"))
    for config in map(sys.modules.get, TORCH_COMPILE_CONFIGS):
        for name in getattr(config, "_config", ()):
            yield Setting(partial(getattr, config, name), partial(setattr, config, name))
    if (jax := sys.modules.get("jax")) is not None:
        for name in JAX_OPTIONS:
            yield Setting(partial(getattr, jax.config, name), partial(jax.config.update, name))


class SavedSettings:
    """Those of the imported frameworks. Their warnings of deprecation are not for the user."""

    def __init__(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.values = [(setting, setting.value()) for setting in imported_settings()]

    def restore(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for setting, value in self.values:
                if value is not UNREADABLE and setting.value() != value:
                    setting.write(value)
