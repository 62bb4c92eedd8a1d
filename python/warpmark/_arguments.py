"""The variants' arguments. Their tensors move into the library's buffers, which have guards and
whose values it changes between calls."""

import ctypes
import hashlib
import re
from dataclasses import dataclass, field, replace
from types import GeneratorType
from typing import Any, TypeVar, cast

from . import _engine
from ._case import Case, Outcome
from ._dlpack import View, element_of
from ._frameworks import FRAMEWORKS, Framework, framework_of
from ._tree import Leaf, leaves, map_leaves

T = TypeVar("T")

# A view keeps its offset from such a boundary, which decides how it can be loaded.
DEVICE_ALIGNMENT = 256


@dataclass
class Marked(Leaf):
    value: Any
    role: str


def constant(value: T) -> T:
    """In what `inputs` returns: it keeps its values, so that `prepare` may work on it."""
    return cast(T, Marked(value, "constant"))


def in_place(value: T) -> T:
    """In what `inputs` returns: calls may change it, and it is restored before each."""
    return cast(T, Marked(value, "in_place"))


def output(value: T) -> T:
    """In what `inputs` returns: calls write it, and it is poisoned before each."""
    return cast(T, Marked(value, "output"))


def buffer_name(path: str, taken: set[str]) -> str:
    name = re.sub(r"[^\w.+-]", "_", path, flags=re.ASCII)[:56]
    name = f"{name}-{len(taken)}" if name in taken else name
    taken.add(name)
    return name


@dataclass
class Argument(Leaf):
    """A tensor that `inputs` made."""

    path: str
    role: str
    value: Any
    framework: Framework
    view: View
    buffer: "Buffer" = field(init=False)

    def view_in(self, buffer_address: int, on_device: bool) -> View:
        return replace(
            self.view,
            address=buffer_address + self.buffer.lead + self.view.address - self.buffer.low,
            device=self.view.device if on_device else None,
            owner=None,
        )


@dataclass
class Buffer:
    """The memory of one tensor, or of several that overlap."""

    members: list[Argument]
    low: int
    high: int
    name: str = ""

    @property
    def on_device(self) -> bool:
        return self.members[0].view.device is not None

    @property
    def role(self) -> str:
        roles = {each.role for each in self.members}
        return next((r for r in ("output", "in_place", "constant") if r in roles), "input")

    @property
    def lead(self) -> int:
        return self.low % DEVICE_ALIGNMENT if self.on_device and self.role != "output" else 0

    def declare(self, case: Case) -> None:
        first = self.members[0].view
        if self.role == "output" and not (len(self.members) == 1 and first.is_dense):
            reason = f"{self.name} has gaps or overlaps another argument; mark it in_place"
            raise Outcome(_engine.ERROR, reason)
        is_mixed = any(each.view.dtype != first.dtype for each in self.members)
        dtype, size = ("uint8", 1) if is_mixed else (first.dtype, first.size)
        element = element_of(dtype, size)
        count = -(-(self.lead + self.high - self.low) * element.values // size)
        function = "wm_output" if self.role == "output" else "wm_input"
        case.call(function, self.name, element.type, count)
        if self.role in ("in_place", "constant"):
            case.call(f"wm_{self.role}", self.name)
        if not self.on_device:
            case.call("wm_keep_on_host", self.name)

    def fill(self, case: Case) -> None:
        target = case.address(self.name, self.on_device) + self.lead
        if self.role == "output":
            case.call("wm_script_poison", target, self.high - self.low, self.on_device)
        else:
            case.call("wm_script_copy", target, self.low, self.high - self.low, self.on_device)


def join_overlapping(arguments: list[Argument]) -> list[Buffer]:
    """In the order of the arguments, whatever their addresses."""
    latest: Buffer | None = None
    for each in sorted(arguments, key=lambda a: (a.view.device is None, a.view.extent)):
        low, high = each.view.extent
        if (
            latest is None
            or low >= latest.high
            or latest.on_device != (each.view.device is not None)
        ):
            latest = Buffer([], low, high)
        latest.members.append(each)
        latest.high = max(latest.high, high)
        each.buffer = latest
    return list({id(each.buffer): each.buffer for each in arguments}.values())


class Arguments:
    def __init__(self, made: Any, names: list[str]) -> None:
        """`made` is what `inputs` returned, and `names` are those of the positional arguments."""
        made = tuple(made) if isinstance(made, GeneratorType | map) else made
        is_sequence = isinstance(made, tuple | list)
        positional = made if is_sequence else () if made is None or type(made) is dict else (made,)
        names = names + [f"argument{i}" for i in range(len(names), len(positional))]
        self.positional_count = len(positional)
        given = [
            *zip(names, positional, strict=False),
            *(made.items() if type(made) is dict else ()),
        ]
        self.tensors: list[Argument] = []
        self.others: list[tuple[str, Any]] = []  # with their paths
        # Autograd knows the leaves of a graph by their identity.
        self.has_graph = any(
            getattr(leaf, "grad_fn", None) is not None
            for _, outer in leaves([value for _, value in given], "")
            for _, leaf in leaves(outer.value if isinstance(outer, Marked) else outer, "")
        )
        self.values = [(name, self.take(value, name, "input")) for name, value in given]
        self.buffers = join_overlapping(self.tensors)
        self.buffer_names: set[str] = set()
        for each in self.tensors:
            each.buffer.name = each.buffer.name or buffer_name(each.path, self.buffer_names)

    def take(self, value: Any, name: str, role: str) -> Any:
        def take_leaf(leaf: Any, path: str) -> Any:
            if isinstance(leaf, Marked):
                return self.take(leaf.value, path, leaf.role)
            framework = framework_of(leaf)
            in_graph = self.has_graph and getattr(leaf, "requires_grad", False)
            if framework is not None and framework.can_replace(leaf) and not in_graph:
                view = framework.view(leaf)
                if view.count > 0:
                    self.tensors.append(Argument(path, role, leaf, framework, view))
                    return self.tensors[-1]
            elif role in ("in_place", "output"):
                raise Outcome(_engine.ERROR, f"{path} is no plain tensor, and cannot be {role}")
            self.others.append((path, leaf))
            return leaf

        return map_leaves(value, name, take_leaf)

    def places(self) -> set[bool]:
        """For each tensor, whether it is on the device."""
        others = [(framework_of(each), each) for _, each in self.others]
        return {each.on_device for each in self.buffers} | {
            framework.on_device(value) for framework, value in others if framework is not None
        }

    def declare(self, case: Case) -> None:
        for each in self.tensors:
            if each.view.device not in (None, case.device):
                reason = f"{each.path} is on GPU {each.view.device}, and --device is {case.device}"
                raise Outcome(_engine.ERROR, reason)
        for buffer in self.buffers:
            buffer.declare(case)
        for buffer in self.buffers:
            buffer.fill(case)
        # The library uses the values from another seed only if the rest is the same.
        plain = [each for _, each in self.others if isinstance(each, int | float | str | bytes)]
        layouts = [
            (each.view.shape, each.view.strides, each.view.address - each.buffer.low)
            for each in self.tensors
        ]
        digest = hashlib.blake2b(repr((plain, layouts)).encode(), digest_size=16).digest()
        ctypes.memmove(case.call("wm_point_state", len(digest)), digest, len(digest))

    def drop_originals(self) -> None:
        for each in self.tensors:
            each.view = replace(each.view, owner=None)
            each.value = each.framework.emptied(each.value)

    def bind(
        self, case: Case, on_host: bool, framework: str | None = None
    ) -> tuple[list[Any], dict[str, Any]]:
        """The positional and keyword arguments, on the buffers as this step has them."""
        made: dict[tuple[View, Framework, bool], Any] = {}

        def wrap(leaf: Any, _path: str) -> Any:
            if not isinstance(leaf, Argument):
                return leaf
            on_device = leaf.buffer.on_device and not on_host
            view = leaf.view_in(case.address(leaf.buffer.name, on_device), on_device)
            wrapper = FRAMEWORKS[framework] if framework is not None else leaf.framework
            # A tensor that is passed twice stays one object.
            key = (view, wrapper, getattr(leaf.value, "requires_grad", False))
            if key not in made:
                made[key] = wrapper.wrap(view, leaf.value)
            return made[key]

        bound = [(name, map_leaves(value, name, wrap)) for name, value in self.values]
        count = self.positional_count
        return [value for _, value in bound[:count]], dict(bound[count:])
