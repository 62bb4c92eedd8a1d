"""A global setting that a step changes must not reach other cases."""

from pathlib import Path

import pytest
from conftest import QUICK, python, require, require_on, write_script

# Each step logs the state that it meets. `rounding` makes the rounds run the reference between its
# calls.
LOGGED = """
    import {framework}

    def log(step):
        print(step, {read}, sep="|", file=open("log", "a"))

    def change():
        {change}

    log("script")
    suite = warpmark.Suite("s", point=["changes", "skips", "plain"])

    @suite.inputs
    def inputs(point):
        log("inputs")
        if point != "plain":
            change()
        if point == "skips":
            warpmark.skip("after its change")
        return np.random.rand(9), point

    @suite.reference(rtol=1e-6)
    def reference(x, point):
        log(f"reference at {{point}}")
        change()
        return -x

    def plain(x, point):
        log(f"plain at {{point}}")
        return -x

    def rounding(x, point):
        log("rounding")
        return -x * (1 + 1e-9 * np.random.default_rng().random())

    suite.variant(plain)
    suite.variant(rounding, prepare=lambda *_: change())
    suite.variant(plain, name="skips", prepare=lambda *_: (change(), warpmark.skip("not now")))
    suite.variant(plain, name="middle")
    suite.variant(lambda *_: (change(), warpmark.skip("not now")), name="skips_in_call")
    suite.variant(plain, name="last")
"""

TORCH_SETTINGS = {
    "torch.backends.cuda.matmul.allow_tf32": "torch.set_float32_matmul_precision('high')",
    "torch.backends.cudnn.allow_tf32": "torch.backends.cudnn.allow_tf32 = False",
    "torch.backends.cudnn.benchmark": "torch.backends.cudnn.benchmark = True",
    "torch.backends.cuda.flash_sdp_enabled()": "torch.backends.cuda.enable_flash_sdp(False)",
    "torch.is_grad_enabled()": "torch.set_grad_enabled(False)",
    "torch.get_num_threads()": "torch.set_num_threads(os.cpu_count() + 1)",
    "torch.ones(1).dtype": "torch.set_default_dtype(torch.float64)",
    "torch.ones(1).device": "torch.set_default_device('meta')",
    "torch.are_deterministic_algorithms_enabled()": "torch.use_deterministic_algorithms(True)",
    "torch._inductor.config.triton.cudagraphs": "torch._inductor.config.triton.cudagraphs = True",
}

JAX_SETTINGS = {
    "jax.config.jax_enable_x64": "jax.config.update('jax_enable_x64', True)",
    "jax.config.jax_default_matmul_precision": (
        "jax.config.update('jax_default_matmul_precision', 'tensorfloat32')"
    ),
}


def assert_isolated(framework, settings):
    read, change = ", ".join(settings), "; ".join(settings.values())
    write_script("bench.py", LOGGED.format(framework=framework, read=read, change=change))
    python("bench.py", "run", *QUICK, "--out=r")
    seen = {}
    for line in Path("log").read_text().splitlines():
        step, *values = line.split("|")
        seen.setdefault(step, set()).add(tuple(values))
    (original,), (changed,) = seen.pop("script"), seen.pop("rounding")
    assert all(a != b for a, b in zip(original, changed, strict=True))
    assert seen == {
        "inputs": {original},
        "reference at changes": {changed},
        "plain at changes": {changed},
        "reference at plain": {original},
        "plain at plain": {original},
    }


def test_torch_settings():
    require("torch")
    assert_isolated("torch, torch._inductor.config", TORCH_SETTINGS)


@pytest.mark.parametrize("backend", ["backends", "backends.cuda.matmul"])
def test_torch_fp32_precision(backend):
    require("torch")
    if "True" not in python("-c", "import torch; print(torch.__version__ >= (2, 9))").stdout:
        pytest.skip("fp32_precision needs PyTorch 2.9")
    change = f"torch.{backend}.fp32_precision = 'tf32'"
    assert_isolated("torch", {"torch.backends.cuda.matmul.fp32_precision": change})


@pytest.mark.parametrize(
    ("framework", "handle", "change"),
    [
        ("torch", "current_stream().cuda_stream", "set_stream(torch.cuda.Stream())"),
        ("cupy", "get_current_stream().ptr", "Stream(non_blocking=True).use()"),
    ],
)
def test_current_stream(framework, handle, change):
    require_on(framework, "cuda")
    assert_isolated(framework, {f"{framework}.cuda.{handle} != 0": f"{framework}.cuda.{change}"})


def test_jax_settings():
    require("jax")
    assert_isolated("jax", JAX_SETTINGS)
