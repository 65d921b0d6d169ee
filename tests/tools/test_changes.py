"""What counts as a change of the IR."""

from rnnc.frontends.mlir import parse_mlir
from rnnc.plugins.tables import new_context
from rnnc.tools.workbench.changes import is_same

ROUNDED = """
func.func @f(%x: f32) -> f32 {
  cf.br ^first
^last:
  return %wide : f32
^first:
  %narrow = arith.truncf %x : f32 to f16
  %wide = arith.extf %narrow : f16 to f32
  cf.br ^last
}
"""


def parsed(text):
    return parse_mlir(new_context(), text, "")


def test_a_copy_is_the_same_whatever_the_order_of_its_blocks():
    module = parsed(ROUNDED)
    assert is_same(module.clone(), module)


def test_another_type_of_a_result_is_a_change():
    assert not is_same(parsed(ROUNDED), parsed(ROUNDED.replace("f16", "bf16")))


def test_another_operand_is_a_change():
    assert not is_same(parsed(ROUNDED), parsed(ROUNDED.replace("return %wide", "return %x")))
