"""How a script's workers start and end, forked or fresh."""

from pathlib import Path

import pytest
import warpmark
from conftest import QUICK, imports, python, run_info, write_paced, write_script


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
    ended = python("bench.py", "run", *QUICK, "--out=r")
    events = Path("events").read_text().split()
    # Rounds that another process disturbs are repeated, by further workers.
    workers = 3 + ended.stderr.count("is taken again")
    assert events.count("fork") == workers
    assert events[:8] == ["fork", *["inputs", "fork", "exit"] * 2, "inputs"]
    assert [each for each in events if each != "fork"] == ["inputs", "exit"] * workers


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
