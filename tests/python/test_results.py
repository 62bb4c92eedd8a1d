"""Which results are overwritten. A suite shows that only where an allocator reuses their memory."""

import pytest
from conftest import python, require_on

COUNT_OVERWRITTEN = """
from types import SimpleNamespace
from warpmark import _results

def overwritten(call):
    sizes = []
    blocks = _results.blocks_of(call())
    _results.poison_unused(SimpleNamespace(call=lambda *words: sizes.append(words[2])), blocks)
    return sum(sizes)

def halves():
    whole = x + x
    return whole[:4], whole[4:]

print(*map(overwritten, (lambda: x + x, halves, lambda: x, lambda: x[:4])))
"""

ARRAYS = {
    "numpy": "numpy.ones(8, 'float32')",
    "torch": "torch.ones(8, requires_grad=True, device=DEVICE)",
    "cupy": "cupy.ones(8, 'float32')",
    "jax": "jax.numpy.ones(8)",
}


@pytest.mark.parametrize(
    "framework, device",
    [("numpy", "cpu"), ("torch", "cpu"), ("jax", "cpu"), ("torch", "cuda"), ("cupy", "cuda")],
)
def test_only_memory_that_is_freed_is_overwritten(framework, device):
    require_on(framework, device)
    if framework == "torch":
        has_count = "import torch; print(hasattr(torch._C, '_storage_Use_Count'))"
        if python("-c", has_count).stdout != "True\n":
            pytest.skip("this PyTorch cannot say whether a storage is in use")
    head = f"import {framework}\nDEVICE = {device!r}\nx = {ARRAYS[framework]}"
    printed = python("-c", head + COUNT_OVERWRITTEN, JAX_PLATFORMS="cpu").stdout
    # JAX's slices are copies.
    assert printed.split() == ["32", "32", "0", "16" if framework == "jax" else "0"]
