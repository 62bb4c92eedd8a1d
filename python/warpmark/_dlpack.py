"""Where a tensor's elements are, and DLPack to ask a framework for that or to tell it."""

import ctypes
import math
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ._engine import library

CPU, CUDA = 1, 2
ON_DEVICE = (CUDA, 13)  # and managed memory


class Element(NamedTuple):
    type: int  # a wm_type
    values: int  # of that type, per element
    code: int  # DLPack's


ELEMENTS = {
    **{f"int{8 << i}": Element(2 * i, 1, 0) for i in range(4)},
    **{f"uint{8 << i}": Element(2 * i + 1, 1, 1) for i in range(4)},
    "bool": Element(1, 1, 6),
    "float16": Element(8, 1, 2),
    "bfloat16": Element(9, 1, 4),
    "float32": Element(10, 1, 2),
    "float64": Element(11, 1, 2),
    "complex32": Element(8, 2, 5),
    "complex64": Element(10, 2, 5),
    "complex128": Element(11, 2, 5),
    "float8_e4m3fn": Element(12, 1, 10),
    "float8_e5m2": Element(13, 1, 12),
}


def element_of(dtype: str, size: int) -> Element:
    """Any other type is compared byte by byte."""
    return ELEMENTS.get(dtype, Element(1, size, 1))


@dataclass(frozen=True)
class View:
    address: int
    device: int | None  # None on the host
    dtype: str
    size: int  # of an element
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    writable: bool = True
    owner: Any = field(default=None, compare=False, repr=False)

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def extent(self) -> tuple[int, int]:
        """The address of its lowest byte, and the one after its highest."""
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        low = self.address + sum(min(reach, 0) for reach in reaches)
        high = self.address + sum(max(reach, 0) for reach in reaches) + self.size
        return (low, high) if self.count > 0 else (self.address, self.address)

    @property
    def is_dense(self) -> bool:
        """Whether its elements fill its extent, in any order."""
        low, high = self.extent
        return high - low == self.count * self.size

    @property
    def is_contiguous(self) -> bool:
        dimensions = zip(self.shape, self.strides, row_major(self.shape, self.size), strict=True)
        return self.count == 0 or all(n == 1 or own == wanted for n, own, wanted in dimensions)


def row_major(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(size * math.prod(shape[i + 1 :]) for i in range(len(shape)))


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


class ManagedTensor(ctypes.Structure):
    _fields_ = [("tensor", Tensor), ("manager", c_void_p), ("deleter", c_void_p)]


PLAIN_NAME = b"dltensor"
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


def view_of(value: Any, dtype: str) -> View:
    capsule = value.__dlpack__()
    tensor = Tensor.from_address(capsule_pointer(capsule, PLAIN_NAME))
    size = tensor.bits * tensor.lanes // 8
    shape = tuple(tensor.shape[: tensor.ndim])
    strides = tuple(size * each for each in tensor.strides[: tensor.ndim]) if tensor.strides else ()
    return View(
        address=(tensor.data or 0) + tensor.byte_offset,
        device=tensor.device_id if tensor.device_type in ON_DEVICE else None,
        dtype=dtype,
        size=size,
        shape=shape,
        strides=strides or row_major(shape, size),
        owner=capsule,
    )


# A framework reads these when it frees its tensor, which may be at any time.
exported: dict[View, ManagedTensor] = {}


class Export:
    """Memory that the library owns, for a framework's from_dlpack."""

    def __init__(self, view: View) -> None:
        self.view = view

    def __dlpack_device__(self) -> tuple[int, int]:
        return (CPU, 0) if self.view.device is None else (CUDA, self.view.device)

    def __dlpack__(self, **_options: Any) -> Any:
        view = self.view
        numbers = c_int64 * len(view.shape)
        tensor = Tensor(
            view.address,
            *self.__dlpack_device__(),
            len(view.shape),
            element_of(view.dtype, view.size).code,
            8 * view.size,
            1,
            numbers(*view.shape),
            numbers(*(stride // view.size for stride in view.strides)),
        )
        deleter = ctypes.cast(library().wm_script_keep, c_void_p)
        managed = exported.setdefault(view, ManagedTensor(tensor, None, deleter))
        return new_capsule(ctypes.addressof(managed), PLAIN_NAME, None)
