"""PyTorch's modules among the arguments, which the reference and all variants share."""

import sys
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from ._case import Case
from ._frameworks import FRAMEWORKS

TORCH = FRAMEWORKS["torch"]


def modules_in(named: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """With their submodules. A lazy one must keep the parameters that its first call makes."""
    torch = sys.modules.get("torch")
    if torch is None:
        return []
    return [
        (path, module)
        for name, value in named
        if isinstance(value, torch.nn.Module)
        for path, module in value.named_modules(prefix=name)
        if not isinstance(module, torch.nn.modules.lazy.LazyModuleMixin)
    ]


def torchscript_attributes(module: Any) -> list[tuple[str, Any]]:
    """TorchScript keeps them outside the module's dictionaries. A frozen one has no mode."""
    if not isinstance(module, TORCH.module.jit.ScriptModule):
        return []
    mode = [("training", module.training)] if hasattr(module, "training") else []
    return [*mode, *module.named_buffers(recurse=False)]


def layout_of(tensor: Any) -> tuple[Any, ...]:
    return tensor.data_ptr(), tensor.dtype, tensor.shape, tensor.stride()


def is_plain_object(value: Any) -> bool:
    """Such as a model's configuration."""
    is_other = callable(value) or isinstance(value, ModuleType) or TORCH.owns(value)
    return hasattr(value, "__dict__") and not is_other


def containers_of(module: Any) -> Iterator[Any]:
    """The attributes of the module and of its plain objects, and the containers among those."""
    for owner in (module, *filter(is_plain_object, vars(module).values())):
        for each in (vars(owner), *vars(owner).values()):
            if type(each) in (dict, OrderedDict, defaultdict, list, set):
                yield each


def identities(container: Any) -> list[int]:
    values = container.values() if isinstance(container, dict) else ()
    return [*map(id, container), *map(id, values)]


class SavedContainer:
    def __init__(self, container: Any) -> None:
        self.container = container
        self.items = container.copy()

    def restore(self) -> None:
        """One that is unchanged is not written, since torch.compile may guard on its version."""
        if identities(self.container) != identities(self.items):
            self.container.clear()
            fill = self.container.extend if type(self.items) is list else self.container.update
            fill(self.items)


class SavedParameter:
    """It copies no values, since a conversion such as half() gives a parameter new memory."""

    def __init__(self, path: str, parameter: Any) -> None:
        self.path = path
        self.parameter = parameter
        self.data = parameter.data
        self.requires_grad = parameter.requires_grad

    def restore(self) -> None:
        if layout_of(self.parameter) != layout_of(self.data):
            self.parameter.data = self.data
        if self.parameter.requires_grad != self.requires_grad:
            self.parameter.requires_grad = self.requires_grad

    def checksum(self, case: Case) -> int:
        if self.data.numel() == 0 or self.data.device.index not in (None, case.device):
            return 0
        low, high = TORCH.view(self.data).extent
        return int(case.call("wm_script_checksum_memory", low, high - low, self.data.is_cuda))


class SavedModules:
    """All but their tensors' values: attributes, submodules, hooks, and the parameters' memory."""

    def __init__(self, named: list[tuple[str, Any]]) -> None:
        modules = modules_in(named)
        self.attributes = [
            (module, name, value)
            for _, module in modules
            for name, value in (("__class__", type(module)), *torchscript_attributes(module))
        ]
        containers = {id(each): each for _, module in modules for each in containers_of(module)}
        self.containers = [SavedContainer(each) for each in containers.values()]
        self.parameters = [
            SavedParameter(path, parameter)
            for name, module in modules
            for path, parameter in module.named_parameters(name, recurse=False)
            if TORCH.can_replace(parameter.data)
        ]

    def restore(self) -> None:
        for module, name, value in self.attributes:
            if getattr(module, name) is not value:
                setattr(module, name, value)
        for container in self.containers:
            container.restore()
        for parameter in self.parameters:
            parameter.restore()

    def checksums(self, case: Case) -> dict[str, int]:
        return {each.path: each.checksum(case) for each in self.parameters}
