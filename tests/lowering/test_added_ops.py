"""A plug-in's elementwise op is treated as one of `prim`."""

from pathlib import Path

import numpy as np
import pytest
from xdsl.dialects.builtin import f64

import rnnc
from rnnc.dialects.elements import element_of
from rnnc.dialects.shape_rules import ShapeError
from rnnc.extend import elementwise_op
from rnnc.plugins.tables import new_context
from tests.helpers.arrays import normal
from tests.helpers.commands import command, printed
from tests.helpers.functions import function_of
from tests.helpers.packages import with_installed

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

PLUGIN = """
from rnnc.extend import elementwise_op

@elementwise_op("lab.softsign", numpy=lambda x: x / (1 + abs(x)))
def SoftsignOp(e, x):
    return x / (1.0 + e.max(x, -x))
"""
MODEL = """
func.func @main(%x: tensor<19xf32>) -> tensor<19xf32> {
  %three = prim.constant dense<3.0> : tensor<19xf32>
  %folded = lab.softsign %three : tensor<19xf32>
  %scaled = prim.mul %x, %folded : tensor<19xf32>
  %soft = lab.softsign %scaled : tensor<19xf32>
  %y = prim.tanh %soft : tensor<19xf32>
  return %y : tensor<19xf32>
}
"""
X = normal(19)
Y = np.tanh(0.75 * X / (1 + abs(0.75 * X)))
LOAD = ["--load", "lab.py"]


@pytest.fixture(autouse=True)
def _files(_in_empty_folder):
    Path("lab.py").write_text(PLUGIN)
    Path("model.mlir").write_text(MODEL)
    np.savez("in.npz", input0=X)


def assert_ran():
    with np.load("out.npz") as outputs:
        np.testing.assert_allclose(*outputs.values(), Y, atol=1e-6)


@pytest.mark.full
def test_it_folds_fuses_prints_and_parses():
    printed("compile", "model.mlir", *LOAD, "--emit", "prim", "-o", "prim.mlir")
    before, body = Path("prim.mlir").read_text().split("kernel.fused")
    assert "lab.softsign" not in before
    assert body.index("prim.mul") < body.index("lab.softsign") < body.index("prim.tanh")
    printed("run", "prim.mlir", *LOAD, "--inputs", "in.npz", "-o", "out.npz", "--check-each")
    assert_ran()


def test_an_allow_list_names_it():
    assert "lab.softsign" in printed("kernels", "model.mlir", *LOAD).split()
    build = ["compile", "model.mlir", *LOAD, "--emit", "prim", "--kernels", "list.txt"]
    Path("list.txt").write_text("mul\ntanh\n")
    assert "add the line `lab.softsign`" in command(*build).errors
    Path("list.txt").write_text("mul\ntanh\nlab.softsign\n")
    assert "lab.softsign" in printed(*build)


@pytest.mark.full
def test_an_installed_package_adds_it():
    with_installed("lab", "run", "model.mlir", "--inputs", "in.npz", "-o", "out.npz")
    assert_ran()


def bounded_op(elements="signed numbers"):
    @elementwise_op("lab.bounded", numpy=np.clip, elements=elements)
    def BoundedOp(e, x, low, high):
        return e.min(e.max(x, low), high)

    return BoundedOp


@pytest.mark.parametrize("dtype", ["float16", "float64", "int8"])
def test_three_operands_of_any_type_broadcast(dtype):
    kind, x = bounded_op(), (5 * normal(3, 11)).astype(dtype)
    high = np.array([[1], [2], [4]], dtype)
    module = function_of(
        lambda b, x, high: [b.elementwise(kind, x, -2, high)],
        *((element_of(dtype), array.shape) for array in (x, high)),
    )
    expected = np.clip(x, -2, high)
    np.testing.assert_array_equal(rnnc.interpret(module, {"input0": x, "input1": high}), [expected])
    np.testing.assert_array_equal(rnnc.compile(module)(x, high), [expected])


@pytest.mark.parametrize(
    ("elements", "dtype"), [("signed numbers", "uint8"), ("signed integers", "float32")]
)
def test_other_elements_are_refused(elements, dtype):
    kind = bounded_op(elements)
    with pytest.raises(ShapeError, match=f"operands must be {elements}"):
        function_of(lambda b, x: [b.elementwise(kind, x, x, x)], (element_of(dtype), [2]))


@pytest.mark.parametrize(
    ("name", "elements", "function", "message"),
    [
        ("softsign", "floats", lambda e, x: x, "is as 'dialect.op'"),
        ("lab.op", "numbers", lambda e, x: x, "elements must be one of"),
        ("lab.op", "floats", lambda x: x, "must take an Emitter, and then each operand"),
        ("lab.op", "floats", lambda e, *x: x[0], "must take an Emitter, and then each operand"),
        ("math.exp", "floats", lambda e, x: x, "there is an op 'math.exp' already"),
        ("lab.op", "floats", lambda e, x: x > 0, "must expand to f64, found i1"),
        ("lab.op", "floats", lambda e, x: None, "must expand to f64, found NoneType"),
    ],
)
def test_mistakes_in_a_definition(name, elements, function, message):
    def define_and_compile():
        kind = elementwise_op(name, numpy=abs, elements=elements)(function)
        new_context()
        rnnc.compile(function_of(lambda b, x: [b.op(kind, x)], (f64, [2])))

    with pytest.raises(rnnc.CompileError, match=message):
        define_and_compile()
