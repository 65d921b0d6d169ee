"""Small ONNX models with the right outputs, or with the refusal that they must get.

The outputs in `cases/` come from a float64 implementation of the ONNX text.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest

import rnnc
from tests.engines import ENGINES, compiled, interpreted

CASES = Path(__file__).parent / "cases"
INDEX = json.loads((CASES / "index.json").read_text(encoding="utf-8"))


def arrays(name, prefix):
    with np.load(CASES / f"{name}.npz") as file:
        return {key.removeprefix(prefix): file[key] for key in file if key.startswith(prefix)}


def test_every_file_is_listed():
    assert {path.stem for path in CASES.glob("*.onnx")} == {*INDEX["good"], *INDEX["bad"]}


def good_cases():
    """`make test` interprets all of them, decomposes all but the longest, and compiles a third."""
    for position, name in enumerate(INDEX["good"]):
        for engine in ENGINES:
            quick = position % 3 == 1 if engine is compiled else name != "gru_2000_steps"
            marks = () if quick or engine is interpreted else pytest.mark.full
            yield pytest.param(name, engine, marks=marks)


@pytest.mark.parametrize(("name", "engine"), list(good_cases()))
def test_right_value(name, engine):
    path = CASES / f"{name}.onnx"
    outputs, expected = engine(path)(arrays(name, "in:")), arrays(name, "out:")
    for port, actual in zip(onnx.load(path).graph.output, outputs, strict=True):
        np.testing.assert_allclose(
            actual, expected[port.name], INDEX["rtol"], INDEX["atol"], err_msg=port.name
        )
        assert actual.shape == expected[port.name].shape
        assert actual.dtype == onnx.helper.tensor_dtype_to_np_dtype(port.type.tensor_type.elem_type)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", INDEX["bad"])
def test_refusal(name, engine):
    path, case = CASES / f"{name}.onnx", INDEX["bad"][name]
    if case["fails_at"] == "compile":
        with pytest.raises(rnnc.CompileError) as caught:
            engine(path)
    else:
        run = engine(path)
        with pytest.raises(rnnc.RunError) as caught:
            run(arrays(name, "in:"))
    # The path holds the case's name, which must not stand in for the message.
    message = str(caught.value).replace(name, "")
    assert any(word in message for word in case["message_has_one_of"]), message
