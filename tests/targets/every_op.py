"""A model with every elementwise op, conversion and reduction, on every kind of element."""

from contextlib import suppress

from xdsl.dialects.builtin import f16, f32, f64, i8

from rnnc.dialects import prim
from rnnc.dialects.elements import ELEMENTS, is_float
from rnnc.dialects.shape_rules import ShapeError
from tests.helpers.functions import function_of


def every_op(elements=(f32, f64, f16, i8)):
    def build(b, *tensors):
        results = []
        for x in tensors:
            y = x.flip(0)
            for kind in prim.Prim.operations:
                if issubclass(kind, prim.elementwise.UnaryOp | prim.elementwise.BinaryOp):
                    definition = kind.get_irdl_definition()
                    with suppress(ShapeError):
                        if not definition.properties:
                            results.append(b.op(kind, *[x, y][: len(definition.operands)]))
            results += [b.where(x < y, x, y), b.contract("ik,jk->ij", x, y), x.transpose(1, 0) + 1]
            results += [x.reduce(kind, [1]) for kind in ("sum", "max")]
            results += [x.astype(to) for to in ELEMENTS if is_float(to) or is_float(x.element)]
        return results

    return function_of(build, *((element, [3, 19]) for element in elements))
