"""Declaring a script's suites and axes."""

from pathlib import Path

import pytest
import warpmark
from conftest import QUICK, python, write_script


def test_an_interactive_session_may_declare_again():
    session = """import contextlib, warpmark
for name in "old", "new":
    suite = warpmark.Suite("s")
    for _ in 1, 2:
        _ = suite.inputs(tuple), suite.variant(int, name=name)
    with contextlib.suppress(SystemExit):
        warpmark.main(["list"])
"""
    assert python("-i", "-c", session).stdout == "s/old\ns/new\n"


@pytest.mark.parametrize(
    "body, message",
    [
        ("", "has declared no warpmark.Suite"),
        ("for _ in 1, 2: warpmark.Suite('s').variant(abs)", "declared twice"),
        ("warpmark.Suite('s')", "it has no variants"),
        ("warpmark.Suite('s', n=['a,b'])", "'a,b' cannot be part of a case's id"),
        ("warpmark.Suite('s', n=[]).variant(abs)", "n"),
        ("warpmark.Suite('s').variant(lambda: 0)", "with name="),
        ("warpmark.Suite('s').variant(abs, defaults={'a': 1})", "not a parameter"),
        ("warpmark.Suite('s').variant(abs, parameters={'a': [1]}, constraints='b > 0')", "'b'"),
        ("warpmark.Suite('s').reference(abs, rtol=-1)", "not negative"),
    ],
)
def test_a_bad_declaration_exits_2(body, message):
    write_script("bench.py", body)
    assert message in python("bench.py", "list", status=2).stderr


def test_axes_keep_their_python_values():
    write_script(
        "bench.py",
        """
        suite = warpmark.Suite(
            "s", "described", n="2^3", rate=[1e-5, 2], flag=[False], bias=[None], kind=["7"],
            shape=[(1, 1), (2, 3)], dtype=[np.float16], points=range(4, 5),
        ).point(rate=1e-5, shape=(2, 3))

        @suite.inputs
        def inputs(**axes):
            print(list(axes.values()))
            warpmark.work(items=axes["n"])
            return np.ones(1)

        suite.variant(np.negative)
        """,
    )
    ended = python("bench.py", "run", "--axis=points=5", *QUICK, "--out=r")
    assert "[8, 1e-05, False, None, '7', (2, 3), <class 'numpy.float16'>, 5]" in ended.stderr
    (row,) = warpmark.load(Path("r"))
    assert (row["axis.n"], row["axis.shape"], row["items"], row["checked"]) == (8, "2x3", 8, "no")
