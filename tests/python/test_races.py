"""`ab` and `bisect` on scripts."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import warpmark
from conftest import QUICK, imports, python, run_info, write_paced, write_script


def test_ab_imports_each_script_once():
    write_paced("old.py", 0.001)
    write_paced("new.py", 0.02)
    words = ["ab", "old.py", "new.py", "--budget=0.002", "--out=race", "--format=json"]
    verdict = json.loads(python("-m", "warpmark", *words, status=1).stdout)["cases"][0]
    assert verdict["verdict"] == "slower"
    assert imports() == 2


SPINNING = """
    print("imported", file=open("imports", "a"))
    seconds = %s
    suite = warpmark.Suite("s")
    suite.inputs(lambda: np.random.rand(9))
    suite.reference(lambda x: -x)

    @suite.variant
    def spins(x):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            pass
        return -x
"""


@pytest.mark.parametrize(("first", "later"), [(1.25, 1), (0.8, 1), (1.25, 1.25)])
def test_ab_confirms_a_small_change_on_the_host_with_an_import_per_round(first, later):
    """The race's second import is the first of new.py."""
    write_script("old.py", SPINNING % "0.001")
    factor = f"{first} if len(open('imports').readlines()) == 2 else {later}"
    write_script("new.py", SPINNING % f"0.001 * ({factor})")
    words = ["ab", "old.py", "new.py", "--threshold=10", "--out=race"]
    output = python("-m", "warpmark", *words, status=int(later > 1)).stdout
    assert "imported the scripts anew" in output and "1 faster" not in output
    assert imports() == 2 + 2 * 20
    assert warpmark.load("race/new-confirming")[0]["rounds"] == 20


def test_ab_takes_an_interpreter_for_each_side():
    write_paced("bench.py", 'float(os.environ["PAUSE"])')
    for name, pause in (("old", 0.001), ("new", 0.02)):
        Path(name).write_text(f'#!/bin/sh\nPAUSE={pause} exec "{sys.executable}" "$@"\n')
        Path(name).chmod(0o755)
    words = ["ab", "bench.py", "bench.py", "--python=./old", "--python=./new", "--budget=0.002"]
    output = python("-m", "warpmark", *words, status=1).stdout
    assert "--python=./old --python=./new" in output
    assert "once for each" in python("-m", "warpmark", *words, "--python=x", status=2).stderr


def test_ab_names_a_script_that_never_calls_main():
    write_paced("old.py", main=False)
    errors = python("-m", "warpmark", "ab", "old.py", "old.py", status=2).stderr
    assert "did not reach warpmark.main()" in errors


def git(*words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *identity, *words], text=True).strip()


def test_bisect_steps_over_a_commit_that_does_not_import():
    git("init", "-q")
    write_paced("bench.py", "__import__('pause').SECONDS", "    import pause")
    commits = []
    for text in ["0.001", "0.001 + 0", "no_such_name", "0.001", "0.02", "0.02 + 0"]:
        Path("pause.py").write_text(f"SECONDS = {text}\n")
        git("add", "bench.py", "pause.py")
        git("commit", "-qm", text)
        commits.append(git("rev-parse", "HEAD"))
    words = ["bisect", commits[0], "HEAD", "--program=bench.py", "--budget=0.002", "--format=json"]
    found = json.loads(python("-m", "warpmark", *words, "--threshold=100", status=1).stdout)
    assert [each["commit"] for each in found["culprits"]] == [commits[4]]
    assert imports() > 2 * 20, "the culprit's pairs each import the script"
    Path("pause.py").write_text("SECONDS = 0\n")
    python("bench.py", "run", *QUICK, "--out=r")
    assert run_info("r")["commit"] == commits[-1] + "-dirty"
