import csv
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from xdsl.dialects.builtin import f32

from rnnc.frontends.mlir import write_mlir
from rnnc.tools.measuring.kernels import KernelProfile
from rnnc.tools.measuring.roofline import draw
from tests.helpers.arrays import normal
from tests.helpers.commands import command, printed
from tests.helpers.functions import by_position, function_of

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


PRODUCT = """
func.func @main(%x: tensor<?x6xf32>, %w: tensor<6x16xf32>) -> tensor<?x16xf32> {
  %y = prim.contract %x, %w, equation = "mk,kn->mn" : tensor<?x16xf32> loc("<proj>")
  %z = prim.tanh %y : tensor<?x16xf32>
  return %z : tensor<?x16xf32>
}
"""


def test_a_kernel_has_its_schedule_and_the_work_of_its_real_sizes(tmp_path):
    (path := tmp_path / "model.mlir").write_text(PRODUCT)
    (own := tmp_path / "own.mlir").write_text('schedule.kernel "proj/dot" <unroll = 2>')
    flags = ["profile", path, "--by", "kernel", "--shape", "input0=?x6", "--schedule", own]
    np.savez(inputs := tmp_path / "in.npz", **by_position(normal(5, 6), normal(6, 16)))
    (row,) = json.loads(printed(*flags, "--inputs", inputs, "--json"))
    assert (row["kernel"], row["runs"], row["schedule"]["unroll"]) == ("proj/dot", 1, 2)
    assert row["flops"] == 5 * 16 * (2 * 6 + 1)
    assert row["bytes"] == 4 * (5 * 6 + 6 * 16 + 5 * 16)
    assert row["predicted_seconds"] > 0
    (cells,) = csv.DictReader(printed(*flags, "--inputs", inputs, "--csv").splitlines())
    assert list(cells) == list(row)
    assert json.loads(cells["schedule"]) == row["schedule"]


def test_the_roofline_puts_a_kernel_at_its_intensity_and_speed():
    at_the_knee = KernelProfile("<a>&", 1e-3, None, 1, 10**8, 10**7, "", {})
    picture = ElementTree.fromstring(draw([at_the_knee], "t", 1e11, {"L1": 1e10}))
    (dot,) = picture.findall("{*}circle")
    (roof,) = (x for x in picture.findall("{*}path") if x.get("fill") == "none")
    assert f"L{dot.get('cx')} {dot.get('cy')}H" in roof.get("d")
    assert "<a>&" in [x.text for x in picture.findall("{*}text")]


def test_variants_are_timed_with_their_errors(tmp_path):
    w = normal(40, 256)
    model = function_of(lambda b, x: [x @ b.constant(w)], (f32, [1, 40]))
    write_mlir(model, path := tmp_path / "model.mlir")
    np.savez(inputs := tmp_path / "in.npz", **by_position(x := normal(1, 40)))
    flags = ["bench", path, "--inputs", inputs, "--rounds", 2, "--json"]
    own, half = json.loads(printed(*flags, "--variant", "half=--quantize float16"))
    assert (own["variant"], own["error"], own["speedup"]) == ("rnnc", 0, 1)
    assert len(half["rounds"]) == 2
    exact, rounded = (x.astype(float) @ weights for weights in (w, w.astype(np.float16)))
    assert half["error"] == pytest.approx(abs(rounded - exact).max() / abs(exact).max(), rel=0.01)
    assert command(*flags, "--variant", "half").status == 2
    assert command(*flags, "--variant", "half=--rounds 3").status == 2
