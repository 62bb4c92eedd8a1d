"""A variant's name starts with the outcome that it must get. DEVICE is cpu or cuda."""

import os

import torch
import warpmark

DEVICE = os.environ["DEVICE"]
gelu = warpmark.Suite("gelu", n=[1000, 1001])
gelu.inputs(lambda n: torch.randn(n, device=DEVICE))


@gelu.reference
@gelu.variant
def ok_eager(x):
    return x * torch.sigmoid(1.702 * x)


# On the CPU, Inductor would need a C++ compiler and many seconds.
backend = "inductor" if DEVICE == "cuda" else "aot_eager"
gelu.variant(torch.compile(ok_eager, backend=backend), name="ok_compiled")

if __name__ == "__main__":
    warpmark.main()
