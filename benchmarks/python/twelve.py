"""Twelve cases. `twelve.py timed DIR` prints the seconds that a run takes after the imports, and
`twelve.py coverage DIR...` how many of those runs' intervals hold the median of all."""

import fcntl
import statistics
import sys
import time

import torch
import warpmark

rows = warpmark.Suite("rows", n="2^8:2^13:x2")
rows.inputs(lambda n: torch.rand(n, 1024, device="cuda"))
rows.reference(lambda x: x.double().softmax(-1).float())
rows.variant(lambda x: x.softmax(-1), name="softmax")
rows.variant(lambda x: x.log_softmax(-1).exp(), name="by_logarithm")


def run_timed(folder: str) -> None:
    """Several processes may import at once, and then take turns."""
    with open("turn", "w") as turn:
        fcntl.lockf(turn, fcntl.LOCK_EX)
        start = time.monotonic()
        try:
            warpmark.main(["run", "--require-gpu", "--no-charts", "--out", folder])
        finally:
            print(f"{folder}: {time.monotonic() - start:.2f} s after the imports")


def print_coverage(folders: list[str]) -> None:
    held = []
    for runs in zip(*map(warpmark.load, folders), strict=True):
        middle = statistics.median(row["median_ns"] for row in runs)
        held += [row["ci_low_ns"] <= middle <= row["ci_high_ns"] for row in runs]
    print(f"{sum(held)} of {len(held)} intervals hold the median of the runs")


if sys.argv[1:2] == ["timed"]:
    run_timed(sys.argv[2])
elif sys.argv[1:2] == ["coverage"]:
    print_coverage(sys.argv[2:])
else:
    warpmark.main()
