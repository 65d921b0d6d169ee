"""Small ONNX models with the right outputs, or with the refusal that they must get."""

import numpy as np
import onnx
import pytest

import rnnc
from tests.helpers.engines import ENGINES, compiled, interpreted
from tests.helpers.reference_cases import CASES, INDEX, recorded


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
    inputs, expected = recorded(path.with_suffix(".npz"))
    outputs = engine(path)(inputs)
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
        run, (inputs, _) = engine(path), recorded(path.with_suffix(".npz"))
        with pytest.raises(rnnc.RunError) as caught:
            run(inputs)
    # The path holds the case's name, which must not stand in for the message.
    message = str(caught.value).replace(name, "")
    assert any(word in message for word in case["message_has_one_of"]), message
