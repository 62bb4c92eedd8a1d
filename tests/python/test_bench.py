"""do_bench, which times in the calling process."""

import time
from types import SimpleNamespace

import pytest
import warpmark
from conftest import python, require, require_gpu


def test_times_are_in_milliseconds():
    times = warpmark.do_bench(lambda: time.sleep(0.002), 1, 20, return_mode="all")
    assert len(times) >= 3 and min(times) >= 2


def test_quantiles_come_in_the_order_asked():
    pauses = iter([0.001, 0.002, 0.003] * 999)
    middle, low, high = warpmark.do_bench(lambda: time.sleep(next(pauses)), quantiles=[0.5, 0, 1])
    assert low < middle < high
    assert isinstance(warpmark.do_bench(int, 0, 0, quantiles=[0.5]), float)


def test_gradients_are_cleared_before_each_call():
    leaf = SimpleNamespace(grad=1)

    def backward():
        assert leaf.grad is None
        leaf.grad = 1

    assert warpmark.do_bench(backward, 1, 1, grad_to_none=[leaf]) > 0


def test_an_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        warpmark.do_bench(lambda: 1 / 0)
    with pytest.raises(ValueError, match="return_mode"):
        warpmark.do_bench(int, return_mode="fastest")
    assert warpmark.do_bench(int, 0, 0) > 0


def test_it_says_once_what_it_gives_up():
    errors = python("-c", "import warpmark\nfor _ in 1, 2: warpmark.do_bench(int, 0, 0)").stderr
    assert errors.count("checks no result") == 1 and errors.count("host's clock") == 1


ON_GPU = """
import torch, warpmark
x = torch.rand(1024, device="cuda")
print(warpmark.do_bench(lambda: x + 1))
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    (x + 1).cpu()
assert any("elementwise" in event.name for event in profile.events())
print(warpmark.do_bench(lambda: (x + 1).sum().item()))
"""


def test_it_shares_cupti_with_the_profiler_of_torch():
    require("torch")
    require_gpu()
    ended = python("-c", ON_GPU)
    assert all(float(line) > 0 for line in ended.stdout.split())
    assert "host's clock" not in ended.stderr and "CUDA events" not in ended.stderr
    assert "host's gaps" in ended.stderr
