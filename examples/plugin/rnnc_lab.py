"""A plug-in that uses every extension point.

pip install examples/plugin                                  # for every later command, or
rnnc run model.onnx --load examples/plugin/rnnc_lab.py       # for one
"""

import json
from dataclasses import dataclass

import numpy as np
from xdsl.dialects.builtin import TensorType, f32
from xdsl.ir import Dialect
from xdsl.irdl import irdl_op_definition, operand_def, result_def, traits_def
from xdsl.passes import ModulePass
from xdsl.traits import Pure

from rnnc import extend
from rnnc.dialects import prim
from rnnc.dialects.elements import element_type, is_float, tensor_type
from rnnc.dialects.shape_rules import Inferred
from rnnc.dialects.tensor_op import TensorOp
from rnnc.frontends.main import Main
from rnnc.rewrites.patterns import apply_patterns, rule

# A dialect, whose op has a shape rule, an axis map, a meaning and a decomposition


@irdl_op_definition
class CenterOp(TensorOp):
    """Subtract from each row its mean."""

    name = "lab.center"

    input = operand_def(TensorType)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context):
        element, shape = element_type(self.input), context.shape(self.input)
        context.expect(bool(shape) and is_float(element), "expected rows of floats")
        return [Inferred(element, shape)]

    def axis_map(self, context):
        rank = len(context.shape(self.input))
        last = rank - 1
        return extend.AxisMap.alike(
            rank,
            relations={last: extend.Relation.MIXED},
            properties=lambda new, shape: {} if new.results[0][-1] == last else None,
        )


Lab = Dialect("lab", [CenterOp], [])


@extend.meaning.register
def interpret_center(op: CenterOp, run):
    x = run[op.input]
    return [x - x.mean(-1, keepdims=True)]


@extend.decomposition
def decompose_center(op: CenterOp, b):
    x = b.tensor(op.input)
    return x - x.reduce("sum", [-1], keep=True) / x.shape[-1]


# An elementwise op, with the code for a vector of it


@extend.elementwise_op("lab.softsign", numpy=lambda x: x / (1 + abs(x)))
def SoftsignOp(e, x):
    return x / (1.0 + e.max(x, -x))


# Their imports from ONNX and from PyTorch


@extend.onnx_op("lab.ops", "Center")
def center_from_onnx(node, b):
    return b.op(CenterOp, node.input(0)) * node.number("gain", 1.0)


@extend.torch_op("lab", "center")
def center_from_torch(call, x):
    return call.b.op(CenterOp, x)


# A pass


@rule
def tanh_to_softsign(op: prim.TanhOp, b):
    """tanh(x) -> x / (1 + |x|)"""
    return b.elementwise(SoftsignOp, b.tensor(op.input))


@dataclass(frozen=True)
class SoftenPass(ModulePass):
    """Use softsign in place of tanh."""

    name = "lab-soften"
    contract = extend.Contract(extend.TENSORS, acts_on=(prim.TanhOp,))

    def apply(self, ctx, op):
        apply_patterns(op, [tanh_to_softsign])


# A claim


def center_of_pairs(call, b):
    """Each of two elements lies half their difference from their mean, so nothing is summed."""
    x = b.tensor(call.named_inputs["input"])
    return (x - x.flip(-1)) / 2 if x.shape[-1] == 2 else None


extend.register_claim(extend.Claim("center-of-pairs", "center", center_of_pairs))


# A search for `rnnc tune --search lab-unrolling`, and a cost model


@extend.schedule_search("lab-unrolling")
def unrolling(kernel, start, cost):
    """Unroll further for as long as that is no slower."""
    for unroll in (2, 4, 8) if start.groups else ():
        outcome = yield {"unroll": unroll}
        if outcome is None or outcome[1] > 1:
            break


@extend.cost_model("lab-small-code")
def small_code(kernel, schedule):
    """Each row or vector of a tile is code of its own."""
    return extend.predicted_cycles(kernel, schedule) * max(schedule.counts, default=1) ** 2


# A model format


@extend.model_format(".mlp")
def read_perceptron(path):
    """A list of matrices in JSON, each of which is a layer with tanh."""
    matrices = [np.array(rows, np.float32) for rows in json.loads(path.read_bytes())]
    main = Main(["x"], [tensor_type(f32, [None, len(matrices[0])])])
    b, (x,) = main.builder, main.arguments
    for matrix in matrices:
        x = b.tanh(x @ b.constant(matrix))
    return main.finish(["y"], [x])


# A target

extend.register_cpu("aarch64", "lab-board", extensions=["neon"], l1_kib=16, tune_for="cortex-a53")
