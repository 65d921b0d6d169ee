from pathlib import Path

import numpy as np
import pytest

from tests.helpers.commands import command
from tests.tools.workbench import CELL

pytestmark = pytest.mark.usefixtures("_in_empty_folder")

NESTED = """
func.func @main(%xs: tensor<?x2xf32>, %flag: tensor<i1>) -> tensor<2xf32> {
  %steps = prim.dim %xs, axis = 0 : index
  %zeros = prim.constant dense<0.0> : tensor<2xf32>
  %condition = prim.item %flag : i1
  %result = scf.if %condition -> (tensor<2xf32>) {
    %last = prim.scan (%zeros), inputs = (%xs), steps = [%steps] {
    ^step(%sum: tensor<2xf32>, %x: tensor<2xf32>):
      %square = prim.mul %x, %x : tensor<2xf32> loc("/net/Mul")
      %next = prim.add %sum, %square : tensor<2xf32>
      prim.yield %next : tensor<2xf32>
    } : tensor<2xf32>
    scf.yield %last : tensor<2xf32>
  } else {
    scf.yield %zeros : tensor<2xf32>
  }
  return %result : tensor<2xf32>
}
"""


@pytest.mark.parametrize("engine", [(), ("--interpret",)], ids=["compiled", "interpreted"])
def test_dump_from_a_loop_in_a_branch(engine):
    Path("nested.mlir").write_text(NESTED)
    xs = np.arange(6, dtype=np.float32).reshape(3, 2)
    flags = ("--dump", "/net/Mul", "--dump", "%sum", "--inputs", "in.npz", "-o", "out.npz")
    for taken in (True, False):
        np.savez("in.npz", input0=xs, input1=taken)
        assert command("run", "nested.mlir", *flags, *engine) == (0, "", "")
        with np.load("out.npz") as dumped:
            assert dumped["/net/Mul"].tolist() == ((xs * xs).tolist() if taken else [])
            assert dumped["%sum"].tolist() == ([[0, 0], [0, 1], [4, 10]] if taken else [])


def test_dump_refuses_an_unknown_name():
    message = "error: no value or node is called 'gat'; did you mean 'gate'?\n"
    assert command("run", CELL, "--dump", "gat") == (1, "", message)
