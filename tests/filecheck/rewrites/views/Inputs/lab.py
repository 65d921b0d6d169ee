"""Ops of a user's, of which the passes know nothing but their axis maps."""

import numpy as np
from xdsl.dialects.builtin import TensorType
from xdsl.ir import Dialect
from xdsl.irdl import irdl_op_definition, operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from rnnc.dialects import prim
from rnnc.dialects.elements import element_type
from rnnc.dialects.properties import Integer
from rnnc.dialects.shape_rules import Inferred
from rnnc.dialects.tensor_op import TensorOp
from rnnc.extend import AxisMap, Relation, Windowed, decomposition, meaning


@irdl_op_definition
class DistanceOp(TensorOp):
    """The Manhattan distance between each row of `x` and each row of `w`."""

    name = "lab.distance"

    x = operand_def(TensorType)
    w = operand_def(TensorType)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context):
        (m, k), (n, other) = context.shape(self.x), context.shape(self.w)
        context.same(k, other, "the rows have {} and {} elements")
        return [Inferred(element_type(self.x), [m, n])]

    def axis_map(self, context):
        return AxisMap(["mk", "nk"], ["mn"])


@meaning.register
def interpret_distance(op: DistanceOp, run):
    return [abs(run[op.x][:, None] - run[op.w]).sum(2)]


@decomposition
def distance(op: DistanceOp, b):
    return abs(b.tensor(op.x)[:, None] - b.tensor(op.w)).reduce("sum", [2])


@irdl_op_definition
class CenterOp(TensorOp):
    """`input` less its mean along `axis`."""

    name = "lab.center"

    input = operand_def(TensorType)
    axis = prop_def(Integer)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def infer(self, context):
        return [Inferred(element_type(self.input), context.shape(self.input))]

    def axis_map(self, context):
        axis, rank = self.axis.value.data, len(context.shape(self.input))
        mixed = {axis: Relation.MIXED}
        return AxisMap.alike(rank, 1, mixed, lambda new, _: {"axis": new.position(axis)})


@meaning.register
def interpret_center(op: CenterOp, run):
    return [run[op.input] - run[op.input].mean(op.axis.value.data, keepdims=True)]


@decomposition
def center(op: CenterOp, b):
    x, axis = b.tensor(op.input), op.axis.value.data
    return x - x.reduce("sum", [axis], keep=True) / x.shape[axis]


@irdl_op_definition
class QuarterOp(prim.ViewOp):
    """One of four equal runs of columns."""

    name = "lab.quarter"

    which = prop_def(Integer)

    def result_shape(self, context, shape):
        return shape[0], shape[1] // 4

    def rearrange(self, context, array):
        return np.split(array, 4, 1)[self.which.value.data]

    def axis_map(self, context):
        start = self.which.value.data * (context.shape(self.input)[1] // 4)
        return AxisMap(["rc"], ["rc"], {"c": Windowed(offset=start)})


@decomposition
def quarter(op: QuarterOp, b):
    return b.tensor(op.input).split(4, 1)[op.which.value.data]


Lab = Dialect("lab", [DistanceOp, CenterOp, QuarterOp], [])
