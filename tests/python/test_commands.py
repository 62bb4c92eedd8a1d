"""Each command on a script."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import warpmark
from conftest import python, require, write_script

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


def write_paced(name, seconds=0.001, more="", main=True):
    write_script(name, PACED % (os.path.abspath("imports"), seconds) + more, main)


def imports():
    return len(Path("imports").read_text().split())


def run_info(folder):
    return json.loads(Path(folder, "run.json").read_text())


def test_rounds_are_forked_from_one_import():
    write_paced("bench.py", more="    suite.variant(lambda x: print(os.getpid()) or -x, name='p')")
    ended = python("bench.py", "run", *QUICK, "--out=r")
    assert imports() == 1
    assert len({line for line in ended.stderr.split("\n") if line.isdigit()}) == 3
    assert run_info("r")["workers"] == "forked"
    assert run_info("r")["frameworks"].startswith("python 3.")
    assert ", numpy " in run_info("r")["frameworks"]


SLOW_EXIT = """
import sys
def log(event):
    with open("events", "a") as events:
        print(event, file=events)

def forks():
    return open("events").read().count("fork")

class Stream:
    def __init__(self):
        self.worker = forks()

    def flush(self):  # as its worker exits
        end = time.monotonic() + 1.5
        while forks() == self.worker < 3 and time.monotonic() < end:
            time.sleep(0.01)
        time.sleep(0.1)
        log("exit")

def inputs():
    if not isinstance(sys.stdout, Stream):
        sys.stdout = Stream()
        log("inputs")

os.register_at_fork(after_in_child=lambda: log("fork"))
suite = warpmark.Suite("s")
suite.inputs(inputs)
suite.variant(lambda: None, name="v", host=True)
"""


def test_a_worker_is_forked_while_the_last_one_exits_and_then_waits_for_it():
    write_script("bench.py", SLOW_EXIT)
    python("bench.py", "run", *QUICK, "--out=r")
    events = Path("events").read_text().split()
    assert events == ["fork", *["inputs", "fork", "exit"] * 2, "inputs", "exit"]


def test_a_run_of_another_method_is_not_resumed():
    write_paced("bench.py")
    python("bench.py", "run", *QUICK, "--out=r")
    assert run_info("r")["method"] == 4
    Path("r/run.json").write_text(json.dumps(run_info("r") | {"method": 3}))
    ended = python("bench.py", "run", "--resume", "--out=r", status=2)
    assert 'a different "method"' in ended.stderr


def test_a_script_with_threads_gets_fresh_interpreters():
    thread = (
        "    import threading; threading.Thread(target=time.sleep, args=[99], daemon=1).start()"
    )
    write_paced("bench.py", more=thread)
    ended = python("bench.py", "run", *QUICK, "--out=r")
    assert ended.stderr.count("has started threads before warpmark.main()") == 1
    assert imports() == 4
    assert run_info("r")["workers"] == "fresh"


def test_the_thread_of_nvml_does_not_prevent_forking():
    thread = (
        "    import threading\n"
        "    other = threading.Thread(target=time.sleep, args=[99], daemon=1); other.start()\n"
        "    os.write(os.open(f'/proc/self/task/{other.native_id}/comm', os.O_WRONLY), b'cuda0001')"
    )
    write_paced("bench.py", more=thread)
    python("bench.py", "run", *QUICK, "--out=r")
    assert run_info("r")["workers"] == "forked"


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


WITH_OPTIONS = """
import argparse, sys
parser = argparse.ArgumentParser()
parser.add_argument("--size", default="small")
options, rest = parser.parse_known_args()
warpmark.Suite("s").variant(lambda: print("size", options.size), name="v", host=True)
"""


@pytest.mark.parametrize("call", ["warpmark.main(rest)", "sys.argv[1:] = rest; warpmark.main()"])
def test_fresh_workers_get_the_options_of_the_script(call):
    write_script("bench.py", WITH_OPTIONS + call, main=False)
    ended = python("bench.py", "run", "--size", "large", *QUICK, WARPMARK_WORKERS="fresh")
    assert "size large" in ended.stderr and "size small" not in ended.stderr


def test_a_run_resumes_only_with_the_same_options_of_the_script():
    write_script("bench.py", WITH_OPTIONS + "warpmark.main(rest)", main=False)
    run = ["bench.py", "run", "--no-charts", "--out=r"]
    python(*run, "--size=large", "--rounds=1")
    ended = python(*run, "--size=small", "--rounds=2", "--resume", status=2)
    assert "other options of the script" in ended.stderr
    assert run_info("r")["rounds"] == 1
    python(*run, "--resume", "--rounds=2", "--size=large")
    assert run_info("r")["rounds"] == 2


@pytest.mark.parametrize("workers", ["forked", "fresh"])
def test_a_script_may_change_its_folder(workers):
    Path("data").mkdir()
    Path("data/values").write_text("1 2 3")
    body = """
        os.chdir("data")
        suite = warpmark.Suite("s")
        suite.inputs(lambda: np.loadtxt("values"))
        suite.variant(np.negative)
    """
    write_script("bench.py", body)
    python("-m", "warpmark", "run", "bench.py", *QUICK, "--out=r", WARPMARK_WORKERS=workers)
    assert warpmark.load("r")[0]["status"] == "ok"
    words = ["ab", "bench.py", "bench.py", "--budget=0.002", "--threshold=900", "--out=race"]
    python("-m", "warpmark", *words, WARPMARK_WORKERS=workers)
    assert warpmark.load("race/base")[0]["status"] == "ok"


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


def test_another_script_keeps_its_exit_status():
    write_script("other.py", "raise ValueError(os.environ.keys())", main=False)
    assert "TORCHINDUCTOR_COMPILE_THREADS" not in python("other.py", status=1).stderr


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


@pytest.mark.parametrize("workers", ["forked", "fresh"])
def test_a_subprocess_ends_with_its_worker(workers):
    """Reading the output takes until the last process that holds the pipe has ended."""
    spawning = """
    @suite.variant
    def builds(x):
        import subprocess
        subprocess.Popen("sleep 20; mkdir outlived", shell=True)
        raise RuntimeError("it does not build")
    """
    write_paced("bench.py", more=spawning)
    python("bench.py", "run", *QUICK, "--out=r", status=1, WARPMARK_WORKERS=workers)
    assert [row["status"] for row in warpmark.load("r")] == ["ok", "error"]
    assert not Path("outlived").exists()


def test_multiprocessing_can_release_what_a_variant_left():
    sharing = """
    @suite.variant
    def shares(x):
        from multiprocessing.shared_memory import SharedMemory
        Path("name").write_text(SharedMemory(create=True, size=9).name)
        raise RuntimeError("it stops early")
    """
    write_paced("bench.py", more="    from pathlib import Path" + sharing)
    python("bench.py", "run", *QUICK, "--out=r", status=1)
    assert not Path("/dev/shm", Path("name").read_text()).exists()


def test_new_writes_a_script_that_runs():
    require("torch")
    python("-m", "warpmark", "new", "--python", "project")
    python("project/bench.py", "run", *QUICK, "--axis=rows=8", "--out=r")
    assert [row["status"] for row in warpmark.load("r")] == ["ok"] * 4


def test_importing_warpmark_imports_no_framework():
    code = "import sys, warpmark; print({'numpy', 'torch', 'jax', 'cupy'} & set(sys.modules))"
    assert python("-c", code).stdout == "set()\n"
