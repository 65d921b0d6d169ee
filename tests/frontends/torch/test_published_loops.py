"""Recurrent models from PyPI, unmodified and with random weights, at lengths of all kinds."""

import numpy as np
import pytest
import torch
from mambapy import mamba
from ncps.torch import CfC
from transformers import MambaConfig, MambaModel, RwkvConfig, RwkvModel

import rnnc
from tests.frontends.torch.eager import DYNAMIC, Lambda, assert_close, normal

pytestmark = pytest.mark.full
WIDTH = 16


def hidden_states(x, model):
    return model(inputs_embeds=x, use_cache=False).last_hidden_state


def of_mambapy():
    return mamba.Mamba(mamba.MambaConfig(d_model=WIDTH, n_layers=1, pscan=False))


def of_transformers_mamba():
    config = MambaConfig(vocab_size=8, hidden_size=WIDTH, num_hidden_layers=1)
    return Lambda(hidden_states, MambaModel(config))


def of_transformers_rwkv():
    model = RwkvModel(RwkvConfig(vocab_size=8, hidden_size=WIDTH, num_hidden_layers=2))
    # Some start as zeros, which would hide the loop from the output.
    for weight in model.parameters():
        torch.nn.init.normal_(weight, 0, 0.3)
    # Its first call after .eval() rescales its weights in place.
    hidden_states(normal(1, 2, WIDTH), model.eval())
    return Lambda(hidden_states, model)


def of_ncps():
    return Lambda(lambda x, cell: cell(x)[0], CfC(WIDTH, 8, mixed_memory=True))


@pytest.fixture(
    scope="module", params=[of_mambapy, of_transformers_mamba, of_transformers_rwkv, of_ncps]
)
def traced(request):
    torch.manual_seed(0)
    net = request.param().eval()
    return net, rnnc.from_torch(net, (normal(2, 6, WIDTH),), dynamic_shapes=({1: DYNAMIC},))


@torch.no_grad()
def test_other_lengths(traced):
    net, module = traced
    model = rnnc.compile(module, cache=False)
    for x in (normal(2, steps, WIDTH) for steps in (2, 3, 150)):
        assert_close(*model(x.numpy()), net(x))


@torch.no_grad()
def test_token_by_token(traced):
    net, module = traced
    stream = rnnc.compile(module, time_axes={"x": 1}, chunk=1, cache=False).stream()
    x = normal(2, 20, WIDTH)
    pieces = [stream(token.numpy())[0] for token in x.split(1, 1)]
    assert_close(np.concatenate(pieces, 1), net(x))
