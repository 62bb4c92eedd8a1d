"""A variant's name starts with the outcome that it must get. DEVICE is cpu or cuda."""

import os

import torch
import warpmark

DEVICE = os.environ["DEVICE"]
TYPES = [torch.float32, torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2]
kept = {}

double = warpmark.Suite("double", dtype=TYPES)
double.inputs(lambda dtype: (torch.randn(300, 200, device=DEVICE).to(dtype).t()[1:], dtype))
double.reference(lambda x, dtype: (2 * x.float()).to(dtype))


@double.variant
def ok_sum(x, dtype):
    assert x.dtype == dtype and x.stride() == (1, 200)
    return (x.float() + x.float()).to(dtype)


@double.variant
def wrong_sign(x, dtype):
    return (-2 * x.float()).to(dtype)


add = warpmark.Suite("add", n=[100000])
add.inputs(lambda n: (torch.rand(n, device=DEVICE), torch.rand(n, device=DEVICE)))
add.reference(lambda x, y: x + y)
add.variant(torch.add, name="ok_builtin")
add.variant(lambda x, y: x + y, name="ok_numpy", framework="numpy")
add.variant(lambda x, y: y.add_(x), name="wrong_changes_input")
add.variant(lambda x, y: kept.setdefault("first", x + y).clone(), name="wrong_stale")
add.variant(lambda x, y: x + y[1:], name="error_shapes")


@add.variant
def wrong_partly_written(x, y):
    out = torch.empty_like(x)
    torch.add(x[:-9], y[:-9], out=out[:-9])
    return out


gradient = warpmark.Suite("gradient")


@gradient.inputs
def gradient_inputs():
    x = torch.randn(64, 32, device=DEVICE, requires_grad=True)
    return torch.nn.Linear(32, 16, device=DEVICE), x, torch.randn(64, 16, device=DEVICE)


@gradient.reference(rtol=1e-4)
def gradient_reference(layer, x, upstream):
    return upstream @ layer.weight, upstream.t() @ x


@gradient.variant
def ok_backward(layer, x, upstream):
    layer(x).backward(upstream)
    return x.grad, layer.weight.grad


@gradient.variant
def ok_grad(layer, x, upstream):
    return torch.autograd.grad(layer(x), (x, layer.weight), upstream)


backward = warpmark.Suite("backward")


@backward.inputs
def backward_inputs():
    x = torch.randn(999, device=DEVICE, requires_grad=True)
    return x.sin(), x, torch.randn(999, device=DEVICE)


backward.reference(lambda y, x, upstream: upstream * x.cos())
backward.variant(lambda y, x, g: torch.autograd.grad(y, x, g, retain_graph=True), name="ok_alone")


def weight_gradient(layer, x):
    layer(x).square().sum().backward()
    return layer.weight.grad


def asks_for_gradient(layer, x):
    layer(x.requires_grad_()).sum().backward()
    return x.grad


def layer_inputs():
    return torch.nn.Linear(32, 16, device=DEVICE), torch.randn(64, 32, device=DEVICE)


def twin_inputs():
    x = torch.randn(99, device=DEVICE, requires_grad=True)
    return x.detach(), x, x


def twin_gradient(plain, x, same):
    assert x is same and not plain.requires_grad
    return torch.autograd.grad(plain @ x, x)


def stepped_inputs():
    x = torch.randn(99, device=DEVICE, requires_grad=True)
    x.grad = torch.randn(99, device=DEVICE)
    return x, torch.randn(99, device=DEVICE)


for inputs, function, name in [
    (layer_inputs, weight_gradient, "weight_gradient"),
    (layer_inputs, asks_for_gradient, "asks_for_gradient"),
    (layer_inputs, lambda layer, x: (layer(x), layer.weight.t(), layer.bias), "weights"),
    (twin_inputs, twin_gradient, "twins"),
    (stepped_inputs, lambda x, y: y - x.grad, "given_gradient"),
]:
    suite = warpmark.Suite(name)
    suite.inputs(inputs)
    suite.reference(function, rtol=1e-4)
    suite.variant(function, name="ok_reference")


def check_by_gradient(result, expected, x):
    """On a GPU, autograd launches from a thread of its own."""
    x = x.to(DEVICE).requires_grad_()
    return torch.allclose(result, torch.autograd.grad(x.sin().sum(), x)[0].cpu(), atol=1e-6)


cosine = warpmark.Suite("cosine")
cosine.inputs(lambda: torch.randn(999, device=DEVICE))
cosine.reference(lambda x: x.cos())
cosine.check(check_by_gradient)
cosine.variant(lambda x: x.cos(), name="ok_checked_by_autograd")

recycled = warpmark.Suite("recycled")
recycled.inputs(lambda: tuple(map(warpmark.constant, torch.rand(2, 200, device=DEVICE))))
recycled.reference(lambda x, y: x + y)
recycled.variant(wrong_partly_written)

if DEVICE == "cuda":
    import triton
    import triton.language as tl

    @triton.jit
    def add_blocks(x, y, out, n, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(out + at, tl.load(x + at, at < n) + tl.load(y + at, at < n), at < n)

    def launch(x, y, blocks):
        out = torch.empty_like(x)
        add_blocks[(blocks,)](x, y, out, len(x), 1024)
        return out

    add.variant(lambda x, y: launch(x, y, triton.cdiv(len(x), 1024)), name="ok_triton")
    add.variant(lambda x, y: launch(x, y, len(x) // 1024), name="wrong_triton_grid")

    @add.variant
    def ok_side_stream(x, y):
        side = kept.setdefault("stream", torch.cuda.Stream())
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            out = x + y
        torch.cuda.current_stream().wait_stream(side)
        return out

    @add.variant
    def error_bad_index(x, y):
        return x[torch.full((len(x),), 1 << 40, device=DEVICE)]

    upload = warpmark.Suite("upload")
    upload.inputs(lambda: torch.rand(9999))
    upload.reference(lambda x: x)
    upload.variant(lambda x: x.cuda(), name="ok_says_so", host=False)
    upload.variant(lambda x: x.cuda(), name="error_taken_for_host")

if __name__ == "__main__":
    warpmark.main()
