"""Holds an imported module to what PyTorch computes."""

import numpy as np
import torch
from torch.utils._pytree import tree_leaves

import rnnc
from rnnc.sources import source_of
from tests.helpers.engines import compiled, interpreted

DYNAMIC = torch.export.Dim.DYNAMIC


class Lambda(torch.nn.Module):
    """`function(x, *layers)`"""

    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, torch.nn.ModuleList(layers)

    def forward(self, x):
        return self.function(x, *self.layers)


def normal(*shape, dtype=torch.float32):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape))).to(dtype)


def as_real(x):
    """A complex input or output has its parts along a last axis."""
    if not torch.is_tensor(x):
        return x
    return torch.view_as_real(x.resolve_conj()) if x.is_complex() else x.resolve_neg()


def check(module, calls, dynamic_shapes=None, source=None, engines=(interpreted, compiled)):
    """Import once, with the first call as the example, and make every call."""
    source = source or rnnc.from_torch(module, calls[0], dynamic_shapes)
    names = [info.name for info in source_of(source).interface({}).inputs]
    for run in (engine(source) for engine in engines):
        for args in calls:
            inputs = dict(zip(names, map(as_real, tree_leaves(args)), strict=True))
            outputs = [y for y in tree_leaves(module(*args)) if y is not None]
            for found, expected in zip(run(inputs), outputs, strict=True):
                assert_close(found, as_real(torch.as_tensor(expected).detach()))


def assert_close(found, expected):
    assert f"torch.{found.dtype}" == str(expected.dtype)
    if expected.dtype in (torch.float16, torch.bfloat16):
        # PyTorch rounds after each step of a recurrence, and rnnc only its results.
        bound = 4 * torch.finfo(expected.dtype).eps
        found, expected = found.astype(np.float32), expected.float()
        np.testing.assert_allclose(found, expected.numpy(), bound, bound, strict=True)
    elif not expected.is_floating_point():
        np.testing.assert_array_equal(found, expected.numpy(), strict=True)
    else:
        np.testing.assert_allclose(found, expected.numpy(), 1e-4, 2e-5, strict=True)
