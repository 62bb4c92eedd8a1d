"""Modules among the arguments. A variant's name starts with the outcome that it must get.
DEVICE is cpu or cuda."""

import argparse
import copy
import os
import random

import torch
import warpmark
from torch import nn

DEVICE = os.environ["DEVICE"]


def describe(model):
    return (
        [(type(each), each.training, len(each._forward_hooks)) for each in model.modules()],
        [(k, v.dtype, v.stride(), v.data_ptr()) for k, v in model.state_dict().items()],
        [each.requires_grad for each in model.parameters()],
        model._compiled_call_impl,
        repr(model.config),
    )


def forward(model, x, _description):
    return model(x)


def untouched(model, x, description):
    assert describe(model) == description()
    return model(x)


def rounding(model, x, _description):
    """Its results differ from call to call, so the rounds run the reference between its calls."""
    assert model[0].weight.dtype == torch.float64
    return (model(x.double()) * (1 + 1e-6 * random.random())).float()


def folded(model):
    model[0].weight.data *= model[1].weight.data[:, None, None, None]
    model[1].weight.data.fill_(1)
    return model


shared = warpmark.Suite("shared")


@shared.inputs
def inputs():
    model = nn.Sequential(nn.Conv2d(3, 4, 3, bias=False), nn.BatchNorm2d(4), nn.Dropout(0))
    nn.init.uniform_(model[1].weight)
    model.config = argparse.Namespace(attention="fused", skipped=[])
    description = describe(model.to(DEVICE).eval())
    return model, torch.randn(2, 3, 8, 8, device=DEVICE), lambda: description


@shared.reference(rtol=1e-2, atol=1e-2)
def reference(model, x, description):
    assert describe(model) == description()
    return model.double()(x.double()).float()


def add(name, change, function=forward):
    def prepare(model, *_):
        change(model)

    shared.variant(function, name=name, prepare=prepare)
    shared.variant(untouched, name=f"ok_after_{name}")


add("ok_double", nn.Module.double, rounding)
add("ok_channels_last", lambda model: model.to(memory_format=torch.channels_last))
add("ok_frozen", lambda model: model.requires_grad_(False))
add("ok_training", lambda model: model[2].train())
add("ok_replaced", lambda model: model.add_module("2", nn.Identity()))
add("ok_hooked", lambda model: model.register_forward_hook(lambda *_: None))
add("ok_parametrized", lambda model: nn.utils.parametrizations.weight_norm(model[0]))
add("ok_compiled", lambda model: model.compile(backend="eager"))
add("ok_configured", lambda model: setattr(model.config, "attention", "eager"))
add("ok_appended", lambda model: model.config.skipped.append(1))
add("wrong_folded", folded)
shared.variant(
    forward, name="ok_folded_copy", prepare=lambda m, *rest: (folded(copy.deepcopy(m)), *rest)
)


scripted = warpmark.Suite("scripted", frozen=[False, True])


@scripted.inputs
def scripted_inputs(frozen):
    model = torch.jit.script(nn.BatchNorm1d(8, device=DEVICE).eval())
    return torch.jit.freeze(model) if frozen else model, torch.randn(16, 8, device=DEVICE)


scripted.reference(lambda model, x: model(x))
scripted.variant(
    lambda model, x: model(x),
    name="skipped_after_changes",
    prepare=lambda model, x: (model.double().train(), warpmark.skip("done")),
)
scripted.variant(nn.Module.__call__, name="ok_after")


def unaligned():
    layer = nn.Linear(8, 8, device=DEVICE)
    layer.bias.data = torch.randn(9, device=DEVICE)[1:]
    return layer


def train(model, x):
    loss = model(x).square().sum()
    loss.backward()
    torch.optim.SGD(model.parameters(), 0.01).step()
    return loss


def recur(model, x):
    model.flatten_parameters()
    return model(x)


for name, make, function, outcome in [
    ("statistics", lambda: nn.BatchNorm1d(8), nn.Module.__call__, "ok"),
    ("lazy", lambda: nn.LazyLinear(8), nn.Module.__call__, "ok"),
    ("unaligned", unaligned, nn.Module.__call__, "ok"),
    ("recurrent", lambda: nn.LSTM(8, 8), recur, "ok"),
    ("training", lambda: nn.Linear(8, 8), train, "error"),
]:
    suite = warpmark.Suite(name)
    suite.inputs(lambda make=make: (make().to(DEVICE), torch.randn(16, 8, device=DEVICE)))
    suite.reference(function, rtol=1e-3, atol=1e-4)
    suite.variant(function, name=outcome)

if __name__ == "__main__":
    warpmark.main()
