"""The tests run scripts as a user does, with warpmark on PYTHONPATH or installed."""

import ctypes
import importlib.util
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent / "scripts"

QUICK = ["--rounds=2", "--budget=0.002", "--no-charts"]

PACED = """
    print("imported", file=open(%r, "a"))
    suite = warpmark.Suite("s", n=[9])
    suite.inputs(lambda n: np.random.rand(n))
    suite.reference(lambda x: -x)

    @suite.variant
    def paced(x):
        time.sleep(%s)
        return -x
"""


def require(*modules):
    for module in modules:
        if importlib.util.find_spec(module) is None:
            pytest.skip(f"{module} is not installed")


def has_gpu():
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


def require_gpu():
    if not has_gpu():
        assert not os.environ.get("WARPMARK_REQUIRE_GPU"), "there is no GPU"
        pytest.skip("there is no GPU")


def require_on(framework, device):
    require(framework)
    if device == "cuda":
        require_gpu()


def python(*words, status=0, **variables):
    ended = subprocess.run(
        [sys.executable, *map(str, words)],
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended


def write_script(name, body, main=True):
    ending = "\nwarpmark.main()\n" if main else "\n"
    head = "import os, time\nimport numpy as np\nimport warpmark\n"
    Path(name).write_text(head + textwrap.dedent(body) + ending)


def write_paced(name, seconds=0.001, more="", main=True):
    write_script(name, PACED % (os.path.abspath("imports"), seconds) + more, main)


def imports():
    return len(Path("imports").read_text().split())


def run_info(folder):
    return json.loads(Path(folder, "run.json").read_text())


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
