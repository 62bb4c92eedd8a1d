"""What the interpreter has imported: the user's own files, the frameworks, and their CUPTI."""

import importlib.metadata
import importlib.util
import os
import platform
import re
import sys
import sysconfig
from pathlib import Path

FRAMEWORKS = ("torch", "triton", "cupy", "jax", "numpy")
LIBRARY_FOLDERS = (sysconfig.get_path("stdlib") + os.sep, os.path.dirname(__file__) + os.sep)


def is_users_file(path: str) -> bool:
    return (
        not path.startswith(LIBRARY_FOLDERS)
        and re.search(r"/(site|dist)-packages/", path) is None
        and os.path.isfile(path)
    )


def users_files() -> set[str]:
    # A lazy module would import itself to answer for an attribute.
    files = [
        object.__getattribute__(module, "__dict__").get("__file__")
        for module in list(sys.modules.values())
        if issubclass(type(module), type(sys))
    ]
    return {os.path.realpath(f) for f in files if isinstance(f, str) and is_users_file(f)}


def framework_versions() -> str:
    versions = {name: getattr(sys.modules.get(name), "__version__", None) for name in FRAMEWORKS}
    # torch.compile imports it only later.
    if versions["torch"] and not versions["triton"]:
        found = importlib.metadata.distributions(name="triton")
        versions["triton"] = next((each.version for each in found), None)
    known = [f"{name} {version}" for name, version in versions.items() if version]
    return ", ".join([f"python {platform.python_version()}", *known])


def find_cupti() -> bytes | None:
    """One that is loaded already, since a process can use only one; or else NVIDIA's wheel."""
    loaded = re.search(rb"/.*/libcupti[^/\n]*$", Path("/proc/self/maps").read_bytes(), re.M)
    if loaded is not None:
        return loaded[0]
    package = importlib.util.find_spec("nvidia")
    folders = package.submodule_search_locations if package is not None else None
    files = [file for each in folders or [] for file in Path(each).glob("*/lib/libcupti.so.*")]
    return bytes(max(files, key=lambda file: file.name)) if files else None
