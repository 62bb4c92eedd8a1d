"""The kernel of scale.cu, launched from CuPy."""

from pathlib import Path

import cupy
import warpmark

kernel = cupy.RawKernel(Path(__file__).with_suffix(".cu").read_text(), "twice")
scale = warpmark.Suite("scale", n="2^10:2^26:x16")
scale.inputs(lambda n: cupy.random.rand(n, dtype=cupy.float32))
scale.reference(lambda x: 2 * x)


@scale.variant
def twice(x: cupy.ndarray) -> cupy.ndarray:
    y = cupy.empty_like(x)
    kernel((len(x) // 1024,), (256,), (x, y))
    return y


if __name__ == "__main__":
    warpmark.main()
