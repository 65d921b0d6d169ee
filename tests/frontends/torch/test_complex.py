"""Complex tensors as pairs, against PyTorch."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch._higher_order_ops import scan

import rnnc
from rnnc.frontends.torch import pairs
from rnnc.frontends.torch.table import ENTRIES
from tests.frontends.torch.eager import DYNAMIC, Lambda, check
from tests.helpers.engines import compiled, interpreted

pytestmark = pytest.mark.full


def noise(*shape, dtype=torch.complex64):
    return torch.randn(shape, dtype=dtype, generator=torch.Generator().manual_seed(sum(shape)))


W = noise(4, 4)


def assigned(z):
    y = torch.zeros_like(z)
    y[:, 1:3] = z[:, :2] * 1j
    y[0] += 2
    y.imag[1] = 5
    return y


FUNCTIONS = {
    "parts": lambda z: (z.real, z.imag, z.conj().imag, torch.complex(z.imag, z.real[:1])),
    "as_real": lambda z: torch.view_as_complex(torch.view_as_real(z).flip(-1)),
    "polar": lambda z: (z.abs(), z.angle(), z.real.angle(), z.sgn(), torch.polar(z.imag, z.real)),
    "sums": lambda z: (z + 2, 1j - z, z.real + 2j, z - z.real, z.add(W[0], alpha=3), -z),
    "products": lambda z: (z * z.conj(), z * 2j, z.real * 1j, z * z.imag, z.square(), z * W[0]),
    "quotients": lambda z: (z / 2, 2 / z, z / W[1], z.real / 3j, z / z.abs(), z / (z * 1e30)),
    "functions": lambda z: (z.exp(), z.log(), z.sqrt(), z.sin(), z.cos(), z**0.3, z**z, 2**z),
    "more_functions": lambda z: (z.tanh(), (z * 90).tanh(), z.rsqrt(), (z / 1e6).expm1() * 1e6),
    "hyperbolic": lambda z: (z.sinh(), z.cosh(), z.tan()),
    "logarithms": lambda z: (z.log2(), z.log10(), z.log1p(), (z / 1e6).log1p() * 1e6),
    "running_logarithms": lambda z: (
        (z * 60).logcumsumexp(-1),
        z.triu().log().logcumsumexp(1),
        z[0, 0].logcumsumexp(0),
    ),
    "spreads": lambda z: (z.var(), z.std(1, keepdim=True), z.var(0, correction=0), z.std(False)),
    "running_products": lambda z: (z.cumprod(-1), z.tril().cumprod(0), z.prod(1, True), z.prod()),
    "real_fills": lambda z: (z.new_ones(2, dtype=torch.float32), torch.zeros_like(z, dtype=int)),
    "powers_of_zero": lambda z: ((z * 0) ** 0.3, (z * 0) ** 0),
    "matrices": lambda z: (z @ W, z.mH @ z, F.linear(z, W, W[0]), torch.vdot(z[0], z[1])),
    "einsum": lambda z: torch.einsum("ti,ij,tj->t", z, W, z.conj()),
    "convolution": lambda z: F.conv1d(z.T[None], W[..., None].repeat(1, 1, 2), W[2], padding=1),
    "views": lambda z: (
        z.T.reshape(-1),
        z.unfold(1, 2, 1),
        z.roll(1, 1),
        z.movedim(1, 0),
        *z.chunk(2, 1),
        z[0, 1],
    ),
    "joins": lambda z: (torch.cat([z, z.real]), torch.stack([z, -z], 2), F.pad(z, (1, 2), value=3)),
    "choices": lambda z: (
        torch.where(z.real > 0, z, 1j),
        z.masked_fill(z.imag > 0, 2),
        z[:, [2, 0]],
    ),
    "reductions": lambda z: (z.sum(0), z.mean(), z.cumsum(1), torch.linalg.vector_norm(z, dim=1)),
    "tests": lambda z: (z == z.conj().conj(), z != z.real, (z / (z - z[0])).isfinite()),
    "casts": lambda z: (z.to(torch.cdouble), z.real.to(torch.cfloat), (z.real * 1j).bool()),
    "fills": lambda z: (torch.ones_like(z), z.new_zeros(2), torch.full_like(z, 2 - 1j)),
    "in_place": assigned,
    "by_decomposition": lambda z: (torch.addmm(W[0], z, W, alpha=2), torch.hstack([z, z])),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_ops(name):
    check(Lambda(FUNCTIONS[name]), [(noise(3, 4),)], engines=[interpreted])


def test_extreme_magnitudes():
    z = torch.tensor([3e30 + 4e30j, 3e-30 - 4e-30j, 0, complex("inf+nanj")])
    (found,) = compiled(rnnc.from_torch(Lambda(torch.abs), (z,)))({"x": torch.view_as_real(z)})
    np.testing.assert_allclose(found, [5e30, 5e-30, 0, np.inf], rtol=1e-6)


class Rotating(nn.Module):
    """A linear recurrence with a complex diagonal."""

    def __init__(self):
        super().__init__()
        self.angles = nn.Parameter(noise(4, dtype=torch.float32))
        self.weight = nn.Parameter(noise(3, 4))

    def forward(self, x):
        decay, inputs = torch.exp(-0.1 + 1j * self.angles), x.to(torch.cfloat) @ self.weight

        def step(h, row):
            h = decay * h + row
            return h, h.real.clone()

        return scan(step, torch.zeros(4, dtype=torch.cfloat), inputs)


def test_a_complex_state_in_a_scan():
    calls = [(noise(steps, 3, dtype=torch.float32),) for steps in (5, 9)]
    with torch.no_grad():
        check(Rotating(), calls, ({0: DYNAMIC},))


def test_one_error_lists_complex_ops_with_the_others():
    def function(x):
        return torch.linalg.eigvals(torch.fft.fft(x)).abs() + torch.linalg.matrix_exp(x)

    with pytest.raises(rnnc.CompileError) as error:
        rnnc.from_torch(Lambda(function), (W.real.clone(),))
    assert "aten.linalg_eigvals on complex numbers (in Lambda)" in str(error.value)
    assert "aten.linalg_matrix_exp (in Lambda)" in str(error.value)


def test_a_complex_setting_is_refused():
    with pytest.raises(rnnc.CompileError, match=r"aten\.add: alpha must be real"):
        rnnc.from_torch(Lambda(lambda z: z.add(z, alpha=1j)), (W,))


def test_each_rule_names_an_entry_and_its_factors():
    known = {op.partition(".")[2] for op in ENTRIES}
    assert set(pairs._LINEAR.split()) - known == set()
    for name, factors in pairs._FACTORS.items():
        assert set(factors) <= ENTRIES[f"aten.{name}"].parameters.keys()
