"""NumPy variants that spend different shares of their time in the interpreter."""

import numpy as np
import warpmark
from numpy.typing import NDArray

Floats = NDArray[np.float64]

double = warpmark.Suite("double")
double.inputs(lambda: np.random.rand(1000))
double.reference(lambda x: 2 * x)
double.variant(lambda x: x + x, name="one_call")


@double.variant
def many_calls(x: Floats) -> Floats:
    return [2 * np.abs(x) for _ in range(50)][-1]


@double.variant
def sorts_too(x: Floats) -> Floats:
    np.sort(np.tile(x, 20))
    return 2 * x


if __name__ == "__main__":
    warpmark.main()
