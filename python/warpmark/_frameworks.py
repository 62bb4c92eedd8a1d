"""What differs between the frameworks. Only one that the script has imported is ever used."""

import ctypes
import importlib
import random
import sys
from dataclasses import replace
from typing import Any

from ._dlpack import Export, View, view_of
from ._tree import leaves


def dtype_name(value: Any) -> str:
    return str(value.dtype).rpartition(".")[2]


def carrier_of(dtype: str, size: int) -> str:
    """The type that it passes through DLPack as, since few versions know the narrow real types."""
    is_common = dtype.startswith(("int", "uint", "complex")) or dtype == "bool"
    is_common |= dtype in ("float16", "float32", "float64")
    return dtype if is_common else {1: "uint8", 2: "int16"}.get(size, dtype)


class Framework:
    """Any library with DLPack. It can give results, but cannot be given arguments."""

    name = ""

    @property
    def module(self) -> Any:
        return sys.modules.get(self.name) or importlib.import_module(self.name)

    def owns(self, value: Any) -> bool:
        return hasattr(value, "__dlpack__") and not isinstance(value, type)

    def can_replace(self, value: Any) -> bool:
        """Whether another tensor with its values and strides would behave as it does."""
        return False

    def on_device(self, value: Any) -> bool:
        return hasattr(value, "__dlpack_device__") and int(value.__dlpack_device__()[0]) == 2

    def view(self, value: Any) -> View:
        return view_of(value, dtype_name(value))

    def contiguous(self, value: Any) -> Any:
        raise TypeError(f"a {type(value).__name__} that is returned must be contiguous")

    def wrap(self, view: View, like: Any) -> Any:
        """A tensor on that memory. `like` is the one that it stands for, or None."""
        raise NotImplementedError

    def emptied(self, value: Any) -> Any:
        """What `wrap` needs of the tensor, without its memory."""
        return None

    def owner(self, value: Any) -> Any:
        """The object that the tensor's memory is freed with, or None if it only borrows that."""
        return value

    def is_used(self, owner: Any) -> bool:
        """Whether a tensor has the owner's memory without a Python reference to the owner."""
        return False

    def seed(self, seed: int) -> None:
        pass


class NumPy(Framework):
    name = "numpy"

    def owns(self, value: Any) -> bool:
        return isinstance(value, self.module.ndarray | self.module.generic)

    def can_replace(self, value: Any) -> bool:
        return (
            type(value) is self.module.ndarray
            and value.dtype.kind in "biufcV"
            and value.dtype.names is None
            and value.dtype.isnative
            and value.flags.aligned
        )

    def on_device(self, value: Any) -> bool:
        return False

    def view(self, value: Any) -> View:
        array = self.module.asarray(value)
        if array.dtype.hasobject:
            raise TypeError("an array of Python objects cannot be compared")
        if hasattr(value, "mask"):
            raise TypeError("a masked array cannot be compared; return its data and its mask")
        layout = (str(array.dtype), array.itemsize, array.shape, array.strides)
        return View(array.ctypes.data, None, *layout, array.flags.writeable, array)

    def contiguous(self, value: Any) -> Any:
        return value.copy(order="C")

    def wrap(self, view: View, like: Any) -> Any:
        low, high = view.extent
        memory = (ctypes.c_char * (high - low)).from_address(low)
        return self.module.ndarray(view.shape, view.dtype, memory, view.address - low, view.strides)

    def owner(self, value: Any) -> Any:
        base = value if value.base is None else value.base
        return base if isinstance(base, self.module.ndarray) and base.flags.owndata else None

    def seed(self, seed: int) -> None:
        self.module.random.seed(seed)


class Torch(Framework):
    name = "torch"

    def owns(self, value: Any) -> bool:
        return isinstance(value, self.module.Tensor)

    def can_replace(self, value: Any) -> bool:
        torch = self.module
        return (
            type(value) in (torch.Tensor, torch.nn.Parameter)
            and value.layout == torch.strided
            and value.device.type in ("cpu", "cuda")
            and not (value.is_nested or value.is_quantized or value.is_conj() or value.is_neg())
            and not (value.device.type == "cpu" and self.is_pinned(value))
            and not (value.is_leaf and value.grad is not None)
        )

    def is_pinned(self, value: Any) -> bool:
        return bool(self.module.cuda.is_initialized() and value.is_pinned())

    def on_device(self, value: Any) -> bool:
        return bool(value.is_cuda)

    def view(self, value: Any) -> View:
        if value.layout != self.module.strided:
            raise TypeError(f"a {value.layout} tensor cannot be compared; return its dense parts")
        dtype = dtype_name(value)
        plain = value.detach().resolve_conj().resolve_neg()
        carrier = getattr(self.module, carrier_of(dtype, plain.element_size()))
        return view_of(plain.view(carrier), dtype)

    def contiguous(self, value: Any) -> Any:
        return value.detach().contiguous()

    def wrap(self, view: View, like: Any) -> Any:
        torch = self.module
        carried = torch.from_dlpack(Export(replace(view, dtype=carrier_of(view.dtype, view.size))))
        tensor = carried.view(getattr(torch, view.dtype)).detach()
        if isinstance(like, torch.nn.Parameter):
            return torch.nn.Parameter(tensor, like.requires_grad)
        return tensor.requires_grad_(getattr(like, "requires_grad", False))

    def emptied(self, value: Any) -> Any:
        empty = self.module.empty(0, requires_grad=value.requires_grad)
        is_parameter = isinstance(value, self.module.nn.Parameter)
        return self.module.nn.Parameter(empty, value.requires_grad) if is_parameter else empty

    def owner(self, value: Any) -> Any:
        storage = value.untyped_storage()
        is_copied_by_view = value.is_conj() or value.is_neg()
        return storage if storage.resizable() and not is_copied_by_view else None

    def is_used(self, owner: Any) -> bool:
        # Builds without CUDA lack this up to version 2.7 at least.
        count = getattr(self.module._C, "_storage_Use_Count", None)
        return count is None or bool(count(owner._cdata) > 1)

    def seed(self, seed: int) -> None:
        self.module.manual_seed(seed)


class CuPy(Framework):
    name = "cupy"

    def owns(self, value: Any) -> bool:
        return isinstance(value, self.module.ndarray)

    def can_replace(self, value: Any) -> bool:
        return type(value) is self.module.ndarray and value.dtype.names is None

    def view(self, value: Any) -> View:
        dtype = dtype_name(value)
        return view_of(value.view(carrier_of(dtype, value.itemsize)), dtype)

    def contiguous(self, value: Any) -> Any:
        return value.copy(order="C")

    def wrap(self, view: View, like: Any) -> Any:
        if view.device is None:
            return FRAMEWORKS["numpy"].wrap(view, like)
        export = Export(replace(view, dtype=carrier_of(view.dtype, view.size)))
        return self.module.from_dlpack(export).view(view.dtype)

    def owner(self, value: Any) -> Any:
        return value if value.base is None else value.base

    def seed(self, seed: int) -> None:
        if self.module.is_available():
            self.module.random.seed(seed)


class Jax(Framework):
    name = "jax"

    def owns(self, value: Any) -> bool:
        return isinstance(value, self.module.Array)

    def can_replace(self, value: Any) -> bool:
        is_key = self.module.dtypes.issubdtype(value.dtype, self.module.dtypes.prng_key)
        return not (is_key or value.weak_type) and len(value.devices()) == 1

    def on_device(self, value: Any) -> bool:
        return any(device.platform != "cpu" for device in value.devices())

    def contiguous(self, value: Any) -> Any:
        return value.reshape(-1)

    def has_cpu(self) -> bool:
        platforms = self.module.config.jax_platforms
        return not platforms or "cpu" in platforms.split(",")

    def wrap(self, view: View, like: Any) -> Any:
        if view.device is None and not self.has_cpu():
            return FRAMEWORKS["numpy"].wrap(view, like)
        array = self.module.numpy.from_dlpack(Export(view))
        if view.count > 0 and array.unsafe_buffer_pointer() != view.address:
            raise TypeError(f"JAX cannot use a {view.dtype} array of this layout without a copy")
        return array


FRAMEWORKS = {each.name: each for each in (NumPy(), Torch(), CuPy(), Jax())}
OTHER = Framework()


def imported() -> list[Framework]:
    return [each for each in FRAMEWORKS.values() if sys.modules.get(each.name) is not None]


def framework_of(value: Any) -> Framework | None:
    """None if it is no tensor."""
    if value is None or isinstance(value, int | str | bytes) or type(value) is float:
        return None
    return next((each for each in (*imported(), OTHER) if each.owns(value)), None)


def seed_all(seed: int) -> None:
    random.seed(seed)
    for each in imported():
        each.seed(seed)


def waits_for_jax(result: Any) -> bool:
    """JAX computes on its own threads and stream. Returns whether the result has its arrays."""
    jax = sys.modules.get("jax")
    if jax is None:
        return False
    if isinstance(result, jax.Array):
        result.block_until_ready()
        return True
    arrays = [leaf for _, leaf in leaves(result, "") if isinstance(leaf, jax.Array)]
    for array in arrays:
        array.block_until_ready()
    return bool(arrays)


def without_gradient(values: Any) -> list[Any]:
    """The leaf tensors among them, and in their modules, that have no .grad yet."""
    torch = sys.modules.get("torch")
    if torch is None:
        return []
    given = [leaf for _, leaf in leaves(values, "")]
    modules = [each for each in given if isinstance(each, torch.nn.Module)]
    given += [parameter for each in modules for parameter in each.parameters()]
    return [t for t in given if isinstance(t, torch.Tensor) and t.is_leaf and t.grad is None]


def clear_gradients(tensors: list[Any]) -> None:
    for each in tensors:
        each.grad = None


def reset_compiler() -> None:
    """Otherwise torch.compile makes a kernel for any shape once it has seen two, and gives up after
    eight, so that a time would depend on the cases before it."""
    dynamo = sys.modules.get("torch._dynamo")
    if dynamo is not None:
        dynamo.reset()
