"""Checks, times, explains and tunes GPU kernels from PyTorch, Triton, CuPy and JAX."""

from ._arguments import constant, in_place, output
from ._bench import do_bench
from ._case import phase, skip, work
from ._program import load, main
from ._startup import prepare_script
from ._suite import Suite

__all__ = [
    "Suite",
    "constant",
    "do_bench",
    "in_place",
    "load",
    "main",
    "output",
    "phase",
    "skip",
    "work",
]

prepare_script()
