"""What a call returns. After the timed part, it is copied into outputs that the library checks."""

import ctypes
import sys
from dataclasses import dataclass
from typing import Any

from . import _engine
from ._case import Case, Outcome
from ._dlpack import View, element_of, row_major
from ._frameworks import FRAMEWORKS, Framework, framework_of
from ._tree import leaves

NUMBERS: dict[str, Any] = {
    "bool": ctypes.c_bool,
    "int32": ctypes.c_int32,
    "int64": ctypes.c_int64,
    "float32": ctypes.c_float,
    "float64": ctypes.c_double,
}


@dataclass
class Output:
    """One tensor or number that the reference returns."""

    name: str
    path: str
    framework: str
    dtype: str
    size: int
    shape: list[int]

    def view_at(self, address: int) -> View:
        shape = tuple(self.shape)
        return View(address, None, self.dtype, self.size, shape, row_major(shape, self.size))

    def declare(self, case: Case) -> None:
        element = element_of(self.dtype, self.size)
        case.call("wm_output", self.name, element.type, self.view_at(0).count * element.values)

    def on_host(self, address: int) -> Any:
        view = self.view_at(address)
        if not self.framework:
            return NUMBERS[self.dtype].from_address(address).value
        return FRAMEWORKS[self.framework].wrap(view, None)


def view_of_number(value: float, wanted: str | None) -> View:
    own = "bool" if isinstance(value, bool) else "int64" if isinstance(value, int) else "float64"
    dtype = wanted if wanted in NUMBERS and wanted[0] == own[0] else own
    number = NUMBERS[dtype](value)
    if isinstance(value, int) and number.value != value:
        raise Outcome(_engine.WRONG, f"returned {value}, which does not fit in {dtype}")
    return View(ctypes.addressof(number), None, dtype, ctypes.sizeof(number), (), (), owner=number)


def view_of_result(path: str, value: Any, wanted: str | None = None) -> View:
    framework = framework_of(value)
    if framework is not None:
        return framework.view(value)
    if isinstance(value, int | float):
        return view_of_number(value, wanted)
    raise Outcome(_engine.ERROR, f"{path} is a {type(value).__name__}, not a tensor or a number")


def parts_of(result: Any) -> list[tuple[str, Any]]:
    return [(path, value) for path, value in leaves(result, "result") if value is not None]


def describe(name: str, path: str, value: Any) -> Output:
    view = view_of_result(name, value)
    framework = framework_of(value)
    owner = "" if framework is None else framework.name or "numpy"
    return Output(name, path, owner, view.dtype, view.size, list(view.shape))


def store_part(case: Case, value: Any, output: Output, on_device: bool) -> None:
    view = view_of_result(output.name, value, output.dtype)
    if (view.dtype, list(view.shape)) != (output.dtype, output.shape):
        own, wanted = f"{view.dtype} {list(view.shape)}", f"{output.dtype} {output.shape}"
        raise Outcome(_engine.WRONG, f"{output.name} is {own}, and the reference's is {wanted}")
    framework = framework_of(value)
    if framework is not None and not view.is_contiguous:
        case.call("wm_script_wait")
        view = framework.view(framework.contiguous(value))
    target = case.address(output.name, on_device)
    uses_device = on_device or view.device is not None
    case.call("wm_script_copy", target, view.address, view.count * view.size, uses_device)


def keys_in(path: str) -> list[str]:
    return [each for each in path.split(".")[1:] if not each.isdigit()]


def store(case: Case, result: Any, outputs: list[Output], on_device: bool) -> None:
    """Where the reference returns nothing, only the arguments count."""
    parts = parts_of(result) if outputs else []
    if len(parts) != len(outputs):
        reason = f"returned {len(parts)} tensors or numbers, and the reference {len(outputs)}"
        raise Outcome(_engine.WRONG, reason)
    for (path, value), output in zip(parts, outputs, strict=True):
        own, wanted = keys_in(path), keys_in(output.path)
        if own and wanted and own != wanted:
            raise Outcome(_engine.WRONG, f"returned {path}, and the reference {output.path}")
        store_part(case, value, output, on_device)


@dataclass
class Block:
    """The memory of returned tensors, which its owner keeps from the allocator."""

    owner: Any
    framework: Framework
    on_device: bool
    extents: list[tuple[int, int]]


def blocks_of(result: Any) -> list[Block]:
    found: dict[int, Block] = {}
    for _, value in parts_of(result):
        framework = framework_of(value)
        if framework is None:
            continue
        view, owner = framework.view(value), framework.owner(value)
        if owner is not None and view.is_dense and view.writable:
            block = Block(owner, framework, view.device is not None, [])
            found.setdefault(id(owner), block).extents.append(view.extent)
    return list(found.values())


def poison_unused(case: Case, blocks: list[Block]) -> None:
    """Once the result is dropped. Memory that is still in use, as that of a module's weights is,
    does not go back to the allocator, and must keep its values."""
    unused = Block(object(), Framework(), False, [])
    for each in blocks:
        is_shared = sys.getrefcount(each.owner) > sys.getrefcount(unused.owner)
        if not (is_shared or each.framework.is_used(each.owner)):
            for low, high in each.extents:
                case.call("wm_script_poison", low, high - low, each.on_device)
