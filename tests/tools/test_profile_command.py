import re

from tests.helpers.commands import printed

PROGRAM = """
func.func @main(%x: tensor<7x4xf32>, %h: tensor<4xf32>) -> tensor<4xf32> {
  %start = prim.tanh %h : tensor<4xf32> loc("squash")
  %last = prim.scan (%start), inputs = (%x), steps = [7] {
  ^bb0(%state: tensor<4xf32>, %row: tensor<4xf32>):
    %next = prim.mul %state, %row : tensor<4xf32> loc("step\\0A")
    prim.yield %next : tensor<4xf32>
  } : tensor<4xf32> loc("loop")
  return %last : tensor<4xf32>
}
"""


def test_kernels_are_counted_by_source_op(tmp_path):
    path = tmp_path / "model.mlir"
    path.write_text(PROGRAM)
    rows = re.findall(r"µs +[\d.]+% +(\d+)  (.*)", printed("profile", path))
    counts = {name: int(count) for count, name in rows}
    assert counts == {"squash": 1, "loop": 1, r"'step\n'": 7, "in all": 9}
