"""Each command on a script, except `ab` and `bisect`."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import warpmark
from conftest import QUICK, imports, python, require, run_info, write_paced, write_script


def test_a_run_of_another_method_is_not_resumed():
    write_paced("bench.py")
    python("bench.py", "run", *QUICK, "--out=r")
    assert run_info("r")["method"] == 7
    Path("r/run.json").write_text(json.dumps(run_info("r") | {"method": 3}))
    ended = python("bench.py", "run", "--resume", "--out=r", status=2)
    assert 'a different "method"' in ended.stderr


@pytest.mark.parametrize("workers", ["forked", "fresh"])
@pytest.mark.parametrize("calls_main", [True, False])
def test_the_command_takes_a_script(workers, calls_main):
    write_paced("my bench.py", main=calls_main)
    python("-m", "warpmark", "run", "my bench.py", *QUICK, "--out=r", WARPMARK_WORKERS=workers)
    assert warpmark.load("r")[0]["rounds"] == 2
    assert python("-m", "warpmark", "my bench.py", "list").stdout == "s/paced/n=9\n"


@pytest.mark.parametrize(
    "words",
    [
        ["bad.py", "run"],
        ["-m", "warpmark", "run", "bad.py"],
        ["-m", "warpmark", "ab", "good.py", "bad.py"],
    ],
)
def test_a_script_that_fails_to_import_exits_2(words):
    write_paced("good.py")
    write_script("bad.py", "import no_such_module")
    errors = python(*words, status=2).stderr
    assert 'bad.py", line 4' in errors and "No module named 'no_such_module'" in errors


def test_another_script_keeps_its_exit_status():
    write_script("other.py", "raise ValueError(os.environ.keys())", main=False)
    assert "TORCHINDUCTOR_COMPILE_THREADS" not in python("other.py", status=1).stderr


def test_pandas_takes_a_loaded_run():
    require("pandas")
    import pandas

    write_paced("bench.py")
    python("bench.py", "run", *QUICK, "--axis=n=3,4", "--out=r")
    frame = pandas.DataFrame(warpmark.load("r"))
    written = pandas.read_csv("r/timings.csv")
    assert list(frame.columns) == list(written.columns)
    for column in ("case", "median_ns", "axis.n"):
        assert list(frame[column]) == list(written[column])
    with pytest.raises(ValueError, match="cannot read nowhere"):
        warpmark.load("nowhere")


def test_a_changed_module_is_another_program():
    write_paced("bench.py", more="    import helper")
    checksums = set()
    for text in ("a = 1", "a = 22"):
        Path("helper.py").write_text(text)
        python("bench.py", "run", *QUICK, f"--out={text}")
        checksums.add(run_info(text)["program_checksum"])
    assert len(checksums) == 2


def test_tune_passes_parameters_by_name():
    write_paced(
        "bench.py",
        more="""
    @suite.variant(parameters={"pause": [0.05, 0.02, 0], "sign": [-1, 1], "loud": [False, True]},
                   defaults={"pause": 0.02}, constraints="loud == 'False' || sign < 0")
    def tunable(x, pause, sign, loud):
        assert loud is False, "too loud"
        time.sleep(pause)
        return sign * x
    """,
    )
    words = ["tune", "s/tunable/*", *QUICK, "--out=t", "--format=json"]
    summary = json.loads(python("bench.py", *words).stdout)
    assert (summary["trials"], summary["failed"]) == (9, 6)
    python("bench.py", "run", *QUICK, "--tuned=t/tuned.json", "--out=r")
    assert warpmark.load("r")[1]["parameters"] == "pause=0 sign=-1 loud=False"


def test_profile_makes_its_calls_in_one_process():
    write_paced("bench.py")
    ended = subprocess.run(
        [sys.executable, "bench.py", "profile", "--tool=none", "s"], capture_output=True, text=True
    )
    assert ended.returncode == 0 or "built without CUDA" in ended.stderr, ended.stderr
    assert imports() == 1


def test_ctrl_c_leaves_a_run_that_resumes():
    write_paced("bench.py", "0.2 if os.path.exists('slow') else 0")
    Path("slow").touch()
    words = [sys.executable, "bench.py", "run", "--no-charts", "--rounds=9", "--out=r"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        while not Path("r/run.json").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert f"python {Path.cwd()}/bench.py run --resume --out r" in process.communicate()[1]
    Path("slow").unlink()
    python("bench.py", "run", "--resume", "--no-charts", "--out=r")
    assert run_info("r")["complete"]


def test_new_writes_a_script_that_runs():
    require("torch")
    python("-m", "warpmark", "new", "--python", "project")
    python("project/bench.py", "run", *QUICK, "--axis=rows=8", "--out=r")
    assert [row["status"] for row in warpmark.load("r")] == ["ok"] * 4


def test_importing_warpmark_imports_no_framework():
    code = "import sys, warpmark; print({'numpy', 'torch', 'jax', 'cupy'} & set(sys.modules))"
    assert python("-c", code).stdout == "set()\n"
