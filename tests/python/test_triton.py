"""Explaining and tuning a Triton kernel on a GPU."""

import csv
import json
from pathlib import Path

from conftest import SCRIPTS, python, require, require_gpu

SCRIPT = SCRIPTS / "on_triton.py"


def test_a_cause_has_its_line_of_python():
    require("torch", "triton")
    require_gpu()
    print(python(SCRIPT, "run", "--explain", "--rounds=2", "--no-charts", "--out=r").stdout)
    first = next(csv.DictReader(Path("r/causes.csv").read_text().splitlines()))
    assert (first["case"], first["cause"]) == ("negate/strided", "uncoalesced")
    assert "tl.load" in Path(first["file"]).read_text().splitlines()[int(first["line"]) - 1]


def test_each_specialization_has_its_own_code_hash():
    require("torch", "triton")
    require_gpu()
    python(SCRIPT, "run", "--rounds=1", "--no-charts", "--out=r")
    strided, adjacent = csv.DictReader(Path("r/kernels.csv").read_text().splitlines())
    assert strided["kernel"] == adjacent["kernel"]
    assert len({strided["code_hash"], adjacent["code_hash"], ""}) == 3


def test_a_block_that_does_not_compile_costs_its_trials():
    require("torch", "triton")
    require_gpu()
    words = ["tune", "negate/adjacent", "--rounds=2", "--no-charts", "--out=t", "--format=json"]
    summary = json.loads(python(SCRIPT, *words).stdout)
    assert (summary["trials"], summary["failed"]) == (6, 2)
    assert "CompilationError" in Path("t/failures.csv").read_text()
