"""A sample of the random models. `tests.differential.campaign` runs any number."""

import pytest

from tests.differential.campaign import check
from tests.differential.models import random_case
from tests.frontends.onnx.graphs import interpreted
from tests.helpers.engines import compiled, sanitized


@pytest.mark.parametrize(
    ("engine", "seeds"),
    [
        (interpreted, range(40)),
        (compiled, range(6)),
        pytest.param(compiled, range(6, 45), marks=pytest.mark.full),
        pytest.param(sanitized, range(45, 60), marks=pytest.mark.full),
    ],
)
def test_random_models_agree_with_onnxruntime(engine, seeds):
    for seed in seeds:
        print("seed", seed)
        check(random_case(seed), engine)
