"""Modules from PyPI, unmodified, with random weights. `make test-full` installs them."""

import pytest
import torch
from torch import nn

from tests.frontends.torch.eager import DYNAMIC, Lambda, check, normal
from tests.helpers.engines import compiled, interpreted

pytestmark = pytest.mark.full


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def test_demucs_with_its_resampling():
    from denoiser.demucs import Demucs

    calls = [(normal(1, 1, samples),) for samples in (400, 333, 1001, 5)]
    check(Demucs(hidden=4, depth=2).eval(), calls, [{2: DYNAMIC}], engines=[compiled])


def test_min_gru_on_a_sequence():
    from minGRU_pytorch import minGRU

    calls = [(normal(2, 9, 8),), (normal(1, 40, 8),)]
    check(minGRU(8, expansion_factor=1.5), calls, [{0: DYNAMIC, 1: DYNAMIC}], engines=[compiled])


def test_mamba():
    from transformers import MambaConfig, MambaForCausalLM

    config = MambaConfig(vocab_size=20, hidden_size=8, state_size=4, num_hidden_layers=2)
    model = Lambda(lambda ids, net: net(ids, use_cache=False).logits, MambaForCausalLM(config))
    calls = [(torch.randint(20, size),) for size in ((2, 6), (1, 11))]
    check(model.eval(), calls, [{0: DYNAMIC, 1: DYNAMIC}], engines=[compiled])


@pytest.mark.parametrize("norm", [nn.utils.spectral_norm, nn.utils.parametrizations.spectral_norm])
def test_spectral_norm(norm):
    model = nn.Sequential(norm(nn.ConvTranspose1d(2, 3, 2)), norm(nn.Linear(5, 3))).eval()
    check(model, [(normal(2, 2, 4),), (normal(3, 2, 4),)], [{0: DYNAMIC}], engines=[interpreted])
