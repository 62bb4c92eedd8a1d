"""Honest and faulty variants in each framework."""

import pytest
import warpmark
from conftest import QUICK, SCRIPTS, has_gpu, python, require, require_gpu, require_on, write_script

RUNS_ON = {"cpu": "host", "cuda": "gpu"}

MODES = {"cold": "--cache=cold", "hot": "--cache=hot", "hot_wall": "--cache=hot --metric=wall"}


def run_and_judge(script, runs_on, status=1, options="", **variables):
    words = ["run", *QUICK, *options.split(), "--out=r"]
    errors = python(SCRIPTS / script, *words, status=status, **variables).stderr
    rows = warpmark.load("r")
    outcomes = {
        row["case"]: ("warned" if row["warning"] else row["status"], row["warning"], row["note"])
        for row in rows
    }
    unexpected = {k: v for k, v in outcomes.items() if not k.split("/")[1].startswith(v[0])}
    assert len(rows) > 3 and not unexpected, errors
    for row in rows:
        assert (row["median_ns"] is not None) == (row["status"] == "ok"), row
        if row["variant"].startswith("ok"):
            assert row["checked"] == "full" and row["other_inputs"] != "fixed", row
            assert row["runs_on"] == ("host" if row["variant"] == "ok_numpy" else runs_on), row
    assert "fresh interpreter" not in errors
    return {row["case"]: row for row in rows}, errors


def assert_timed_as_asked(row, mode):
    if mode == "hot_wall":
        assert row["metric"] == "wall"
    else:
        assert (row["metric"], row["gated"]) == ("gpu", "yes")


def test_numpy():
    rows, errors = run_and_judge("on_numpy.py", "host")
    notes = {row["variant"]: row["note"] for row in rows.values()}
    assert notes["error_raises"].startswith("ValueError: 100% bad, in two lines (on_numpy.py:")
    assert 'on_numpy.py", line' in errors and "in error_raises" in errors
    assert notes["wrong_type"] == "result is float64 [5000], and the reference's is float32 [5000]"
    assert "changed the input x" in notes["wrong_changes_input"]
    assert "warpmark.in_place" in notes["wrong_changes_input"]
    assert "left result[98] unwritten" in notes["wrong_partly_written"]
    assert "equal_nan=True" in notes["wrong_nan"]
    assert "the reference changes this argument" in notes["wrong_leaves_argument"]
    assert notes["wrong_keys"] == "returned result.1.x, and the reference result.1.b"
    assert notes["error_unprintable"].startswith("UnprintableError")
    assert notes["error_odd_text"].startswith(r"ValueError: a\0b \udc80 é (")
    assert f'(most recent call last):\n  File "{SCRIPTS}/on_numpy.py"' in errors
    assert "stale" in notes["wrong_stale"]
    assert "past the end of x" in notes["wrong_past_the_end"]
    assert notes["wrong_second"].startswith("result.1.b[0] is -1, expected")
    assert notes["skipped_by_itself"] == "not today"
    crashed = rows["scale/crashed_signal/n=5000"]
    assert (crashed["runs_on"], crashed["metric"]) == ("host", "wall")
    assert rows["scale/ok_sum/n=5000"]["speedup"] > 0
    assert rows["scale/ok_sum/n=5000"]["other_inputs"] == "setup"


@pytest.mark.parametrize(("device", "mode"), [("cpu", "cold"), *(("cuda", mode) for mode in MODES)])
def test_torch(device, mode):
    require_on("torch", device)
    rows, _ = run_and_judge("on_torch.py", RUNS_ON[device], options=MODES[mode], DEVICE=device)
    assert "double/ok_sum/dtype=float8_e4m3fn" in rows
    if device == "cuda":
        assert_timed_as_asked(rows["add/ok_triton/n=100000"], mode)
        assert rows["add/ok_triton/n=100000"]["launches"] == 1
        assert "unwritten" in rows["add/wrong_triton_grid/n=100000"]["note"]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_modules(device):
    require_on("torch", device)
    rows, _ = run_and_judge("on_modules.py", RUNS_ON[device], DEVICE=device)
    assert "changed the values of model.0.weight" in rows["shared/wrong_folded"]["note"]
    assert "the reference changes model.weight" in rows["training/error"]["note"]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_compile(device):
    require_on("torch", device)
    rows, _ = run_and_judge("on_compile.py", RUNS_ON[device], 0, DEVICE=device)
    if device == "cuda":
        assert rows["gelu/ok_compiled/n=1001"]["launches"] == 1
        assert rows["gelu/ok_eager/n=1001"]["launches"] == 3


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_jax(device):
    require_on("jax", device)
    rows, _ = run_and_judge("on_jax.py", RUNS_ON[device], JAX_PLATFORMS=device)
    assert rows["fixed/ok_eager"]["other_inputs"] == "altered"
    assert rows["fixed/ok_eager"]["gated"] == "no"


@pytest.mark.parametrize("mode", MODES)
def test_cupy(mode):
    require("cupy")
    require_gpu()
    rows, _ = run_and_judge("on_cupy.py", "gpu", options=MODES[mode])
    assert_timed_as_asked(rows["scale/ok_raw/n=100000"], mode)


def test_cuda_inputs_are_skipped_without_a_gpu():
    require("torch")
    if has_gpu():
        pytest.skip("there is a GPU")
    python(SCRIPTS / "on_compile.py", "run", "--no-charts", "--out=r", DEVICE="cuda")
    assert {(row["status"], row["note"][:7]) for row in warpmark.load("r")} == {
        ("skipped", "no GPU:")
    }


def test_a_hang_or_a_bad_point_costs_only_its_cases():
    write_script(
        "bench.py",
        """
        suite = warpmark.Suite("s", n=[-1, 9])
        suite.inputs(lambda n: np.random.rand(n))
        suite.reference(lambda x: -x)
        suite.variant(lambda x: time.sleep(60), name="hangs")
        suite.variant(np.negative)
        """,
    )
    python("bench.py", "run", "--timeout=2", "--rounds=1", "--no-charts", "--out=r", status=1)
    rows = warpmark.load("r")
    assert [row["status"] for row in rows] == ["error", "error", "timeout", "ok"]
    assert rows[2]["runs_on"] == "host"


@pytest.mark.parametrize(
    "damage", ["sys.stdout.close()", "sys.stderr.close()", "sys.stdout = None"]
)
def test_an_exception_is_noted_without_the_standard_streams(damage):
    write_script(
        "bench.py",
        f"""
        import sys

        @warpmark.Suite("s").variant(host=True)
        def fails():
            {damage}
            raise KeyError("the cause")
        """,
    )
    python("bench.py", "run", "--no-charts", "--out=r", status=1)
    assert warpmark.load("r")[0]["note"].startswith("KeyError: 'the cause'")


def test_a_skipped_first_point_does_not_make_a_gpu_variant():
    write_script(
        "bench.py",
        """
        suite = warpmark.Suite("s", n=[0, 9])
        suite.inputs(lambda n: np.random.rand(n) if n else warpmark.skip("empty"))
        suite.reference(lambda x: -x)
        suite.variant(lambda x: -x, name="declared", host=True)
        suite.variant(lambda x: -x, name="follows")
        """,
    )
    table = python("bench.py", "run", "--rounds=2", "--no-charts", "--out=r").stdout
    assert "follows (CPU)" in table
    assert [row["baseline"] for row in warpmark.load("r")[2:]] == ["declared", "declared"]


def test_each_fresh_worker_has_the_reference_of_its_own_weights():
    write_script(
        "bench.py",
        """
        random = np.random.default_rng()
        weights = random.random(99)
        suite = warpmark.Suite("s")
        suite.inputs(lambda: np.random.rand(99))
        suite.reference(lambda x: weights * x, rtol=1e-6)
        suite.variant(lambda x: weights * x * (1 + 1e-9 * random.random()), name="rounds")
        """,
    )
    words = ["run", "--rounds=2", "--budget=0.002", "--no-charts", "--out=r"]
    python("bench.py", *words, WARPMARK_WORKERS="fresh")
    assert warpmark.load("r")[0]["status"] == "ok"
