"""Five calls as suites. `timers.py do_bench` times them with both functions of that name."""

import functools
import sys
from collections.abc import Callable

import torch
import triton
import triton.language as tl
import warpmark


@triton.jit
def softmax_rows(x, y, COLUMNS: tl.constexpr):  # Triton evaluates annotations, and refuses Any.
    at = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    row = tl.load(x + at)
    powers = tl.exp(row - tl.max(row))
    tl.store(y + at, powers / tl.sum(powers))


def softmax(x: torch.Tensor) -> torch.Tensor:
    y = torch.empty_like(x)
    softmax_rows[(len(x),)](x, y, x.shape[1])
    return y


def eight(x: torch.Tensor) -> torch.Tensor:
    for _ in range(4):
        x = x.cos().neg()
    return x


Call = Callable[[torch.Tensor], torch.Tensor]

# The shape and type of the input, the call, and its reference in double precision.
CALLS: dict[str, tuple[tuple[int, ...], torch.dtype, Call, Call]] = {
    "add": ((1024,), torch.float32, lambda x: x + x, lambda x: 2 * x),
    "softmax": ((1024, 1024), torch.float32, softmax, lambda x: x.softmax(-1)),
    "sum": ((1 << 22,), torch.float32, torch.sum, torch.sum),
    "eight": ((1024,), torch.float32, eight, eight),
    "product": ((4096, 4096), torch.bfloat16, lambda x: x @ x, lambda x: x @ x),
}

for name, (shape, dtype, call, exact) in CALLS.items():
    suite = warpmark.Suite(name)
    suite.inputs(lambda shape=shape, dtype=dtype: torch.rand(shape, dtype=dtype, device="cuda"))
    suite.reference(lambda x, exact=exact: exact(x.double()).to(x.dtype))
    suite.variant(call, name="call")

if sys.argv[1:] == ["do_bench"]:
    for name, (shape, dtype, call, _) in CALLS.items():
        bound = functools.partial(call, torch.rand(shape, dtype=dtype, device="cuda"))
        for timer in (triton.testing, warpmark):
            print(name, timer.__name__, f"{1e3 * timer.do_bench(bound, return_mode='median'):.2f}")
elif __name__ == "__main__":
    warpmark.main()
