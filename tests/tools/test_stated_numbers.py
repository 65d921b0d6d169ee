import ml_dtypes
import numpy as np
import pytest

from rnnc.runtime.interface import Interface, TensorInfo
from rnnc.tools.stated_numbers import format_arrays, stated_cases
from tests.helpers.commands import command

FUNCTION = """
func.func @main(%x: tensor<?xi8>) -> tensor<?xi8> {
  return %x : tensor<?xi8>
}
"""


@pytest.mark.parametrize(
    ("comments", "message"),
    [
        ([], "states no numbers"),
        (["INPUT: input0 = [1]"], ":1:1: these inputs have no EXPECT"),
        (["INPUT: x = [1]"], "unknown name 'x'; the names are 'input0'"),
        (["INPUT: input0 = [1.5]"], "the values of 'input0' must be int8"),
        (["INPUT: input0 = [300]"], "out of bounds for int8"),
        (["INPUT: input0 = [1, 2] : 3"], "could not be broadcast"),
        (["INPUT: input0 = [1]", "INPUT: input0 = [1]"], ":2:1: INPUT: 'input0' is stated twice"),
        (["INPUT: input0 = [1]", "EXPECTED: output0 = [1]"], "expected INPUT, EXPECT or"),
        (["INPUT: input0 = [1]", "EXPECT: output0 = [2]"], "at [0] is 1, expected 2"),
        (["INPUT: input0 = [1]", "EXPECT: output0 = 1"], "is int8 [1], expected int8 []"),
        (["INPUT: input0 = [1]", "EXPECT-ERROR: no"], "the inputs are accepted"),
        (["EXPECT: output0 = [1]"], "the inputs are refused"),
    ],
)
def test_a_file_that_proves_nothing_fails(comments, message, tmp_path):
    path = tmp_path / "test.mlir"
    path.write_text("".join(f"// {comment}\n" for comment in comments) + FUNCTION)
    status, _, errors = command("check", path)
    assert status == 1
    assert message in errors


@pytest.mark.parametrize("dtype", [bool, np.uint64, np.float16, ml_dtypes.bfloat16, np.float32])
@pytest.mark.parametrize("shape", [(), (2, 0, 3), (4, 50)])
def test_arrays_read_back_exactly(dtype, shape):
    array = np.asarray(np.random.default_rng(0).exponential(3, shape)).astype(dtype)
    interface = Interface((TensorInfo("x", array.dtype.name, list(shape)),), ())
    (case,) = stated_cases("\n".join(format_arrays("INPUT", {"x": array})), "", interface)
    np.testing.assert_array_equal(case.inputs["x"], array, strict=True)
