"""The kernel of scale.cu, launched from CuPy."""

import statistics
import sys
from pathlib import Path

import cupy
import warpmark

kernel = cupy.RawKernel(Path(__file__).with_suffix(".cu").read_text(), "twice")
scale = warpmark.Suite("scale", n="2^10:2^26:x16", placement="1:8")
scale.reference(lambda x: 2 * x)
padding: list[cupy.cuda.Memory] = []


@scale.inputs
def inputs(n: int, placement: int) -> cupy.ndarray:
    cupy.get_default_memory_pool().free_all_blocks()
    padding.clear()
    padding.extend(cupy.cuda.Memory(placement << bits) for bits in (12, 21))
    return cupy.random.rand(n, dtype=cupy.float32)


@scale.variant
def twice(x: cupy.ndarray) -> cupy.ndarray:
    y = cupy.empty_like(x)
    kernel((len(x) // 1024,), (256,), (x, y))
    return y


def print_means(folder: str) -> None:
    by_size: dict[str, list[float]] = {}
    for row in warpmark.load(folder):
        size = row["case"].split("/")[2]
        by_size.setdefault(size, []).append(row["median_ns"] / 1e3)
    for size, times in by_size.items():
        print(
            f"{folder} {size}: {statistics.mean(times):.3f} ({min(times):.3f} to {max(times):.3f})"
        )


if sys.argv[1:2] == ["means"]:
    for folder in sys.argv[2:]:
        print_means(folder)
elif __name__ == "__main__":
    warpmark.main()
