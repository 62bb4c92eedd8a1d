"""A variant's name starts with the outcome that it must get."""

import cupy
import warpmark

SOURCE = """extern "C" __global__ void twice(const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = 2 * x[i];
}"""
twice = cupy.RawKernel(SOURCE, "twice")
kept = {}


def launch(x, blocks):
    y = cupy.empty_like(x)
    twice((blocks,), (256,), (x, y, cupy.int32(len(x))))
    return y


scale = warpmark.Suite("scale", n=[100000])
scale.inputs(lambda n: cupy.random.rand(n, dtype=cupy.float32))
scale.reference(lambda x: 2 * x)
scale.variant(lambda x: x + x, name="ok_sum")
scale.variant(lambda x: launch(x, (len(x) + 255) // 256), name="ok_raw")
scale.variant(lambda x: launch(x, len(x) // 256), name="wrong_partly_written")
scale.variant(lambda x: kept.setdefault("first", 2 * x).copy(), name="wrong_stale")

if __name__ == "__main__":
    warpmark.main()
