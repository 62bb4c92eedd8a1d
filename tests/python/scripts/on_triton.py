"""A Triton kernel with a stride that breaks coalescing, and with parameters."""

import torch
import triton
import triton.language as tl
import warpmark


@triton.jit
def negate(x, y, n, STRIDE: tl.constexpr, BLOCK: tl.constexpr):
    at = (tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)) * STRIDE % n
    tl.store(y + at, -tl.load(x + at))


def launch(x, stride, block=1024, num_warps=4):
    y = torch.empty_like(x)
    negate[(len(x) // block,)](x, y, len(x), stride, block, num_warps=num_warps)
    return y


suite = warpmark.Suite("negate")
suite.inputs(lambda: torch.rand(1 << 22, device="cuda"))
suite.reference(lambda x: -x)
suite.variant(lambda x: launch(x, 33), name="strided")


@suite.variant(parameters={"block": [1024, 1000, 64], "num_warps": [4, 1]})
def adjacent(x, block, num_warps):
    return launch(x, 1, block, num_warps)


if __name__ == "__main__":
    warpmark.main()
