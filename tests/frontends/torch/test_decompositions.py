"""An op with no entry is imported from PyTorch's own decomposition of it."""

import pytest
import torch
import torch.nn.functional as F

import rnnc
from tests.frontends.torch.eager import DYNAMIC, Lambda, check, normal
from tests.helpers.engines import interpreted

pytestmark = pytest.mark.full
CALLS = [(normal(2, 4, 9),), (normal(3, 4, 13),), (normal(1, 4, 1),)]
SIZES = [{0: DYNAMIC, 2: DYNAMIC}]

_LIBRARY = torch.library.Library("my_composites", "DEF")
_LIBRARY.define("halves(Tensor x) -> Tensor[]")
_LIBRARY.impl(
    "halves",
    lambda x: [-x] * 2 if x.size(0) % 2 else [F.softshrink(x).add_(1), x[::2].exp()],
    "CompositeImplicitAutograd",
)


def several(x):
    return (
        F.hardshrink(x),
        torch.linspace(-1, 1, 5),
        torch.broadcast_tensors(x[:, :1], x[0]),
        F.pixel_shuffle(x[..., None], 2),
        torch.var_mean(x, 1),
        F.cosine_similarity(x, x.exp()),
        torch.vdot(x[0, 0], x[0, 1]),
        F.elu(F.hardshrink(x, 1.0)),
    )


def test_decompositions_keep_sizes_dynamic():
    check(Lambda(several), CALLS, SIZES)


def test_what_a_decomposition_assumes_is_checked():
    model = Lambda(lambda x: torch.ops.my_composites.halves(x))
    module = rnnc.from_torch(model, normal(4, 4, 9), [{0: DYNAMIC}])
    check(model, [(normal(6, 4, 9),)], source=module, engines=[interpreted])
    with pytest.raises(rnnc.RunError, match=r"holds only where .* % 2"):
        rnnc.interpret(module, {"x": normal(3, 4, 9)})


def test_a_file_is_decomposed_too(tmp_path):
    model = Lambda(lambda x: F.softshrink(x).diff(dim=1))
    torch.export.save(
        torch.export.export(model, CALLS[0], dynamic_shapes=SIZES), tmp_path / "m.pt2"
    )
    check(model, CALLS, source=tmp_path / "m.pt2", engines=[interpreted])
