"""The layers of `quantize_dynamic`, against PyTorch's own kernels for them."""

import pytest
import torch
from torch import nn
from torch.ao import quantization
from torch.utils._pytree import tree_leaves

import rnnc
from rnnc.tools.comparison import decibels
from tests.frontends.torch.eager import DYNAMIC, Lambda, normal

pytestmark = [pytest.mark.full, pytest.mark.filterwarnings("ignore")]

PER_CHANNEL = {nn.Linear: quantization.per_channel_dynamic_qconfig}


def quantized(layer, **options):
    torch.manual_seed(0)
    module = Lambda(lambda x, layer: layer(x), layer()).eval()
    return quantization.quantize_dynamic(module, **options)


@pytest.mark.parametrize(
    ("layer", "shape", "options", "least"),
    [
        (lambda: nn.Linear(24, 20), (3, 2, 24), {}, 80),
        (lambda: nn.Linear(24, 20, bias=False), (3, 24), {"qconfig_spec": PER_CHANNEL}, 80),
        (lambda: nn.Linear(24, 20), (3, 24), {"dtype": torch.float16}, 100),
        (lambda: nn.LSTM(24, 16, 2, bidirectional=True), (5, 1, 24), {}, 55),
        (lambda: nn.LSTM(24, 16), (5, 2, 24), {"dtype": torch.float16}, 100),
        # PyTorch has one range for the state of the whole batch, and rnnc one for each row.
        (lambda: nn.GRU(24, 16, batch_first=True), (3, 5, 24), {}, 40),
        (lambda: nn.LSTMCell(24, 16), (2, 24), {}, 35),
        (lambda: nn.GRUCell(24, 16), (2, 24), {}, 35),
        (lambda: nn.RNNCell(24, 16, nonlinearity="relu"), (2, 24), {}, 35),
    ],
)
def test_layer(layer, shape, options, least):
    module, x = quantized(layer, **options), normal(*shape)
    before = module.layers[0]
    model = rnnc.compile(rnnc.from_torch(module, (x,), [{0: DYNAMIC}]))
    assert module.layers[0] is before
    longer = normal(shape[0] + 2, *shape[1:])
    for found, expected in zip(model(longer), tree_leaves(module(longer)), strict=True):
        assert decibels(found, expected.detach().numpy()) > least


def test_the_products_are_of_integers():
    layer = quantized(lambda: nn.LSTM(24, 16)).layers[0]
    module = rnnc.from_torch(layer, (normal(5, 1, 24),))
    rnnc.Pipeline.default("prim").for_target("cortex-a76").run(module)
    kinds = {kind for op in module.walk() for kind in getattr(op, "term_kinds", ())}
    assert {kind for kind in kinds if "dot" in kind} == {"dot.i8"}


def test_other_quantized_layers_are_refused_by_name():
    module = Lambda(lambda x, layer: layer(x), torch.ao.nn.quantized.Linear(4, 4))
    with pytest.raises(rnnc.CompileError, match=r"the layer 'layers\.0' is a .*quantize_dynamic"):
        rnnc.from_torch(module, (normal(2, 4),))
