"""Each op's axis map says what the interpreter computes, on random shapes and properties."""

import math

import numpy as np
import pytest
from xdsl.dialects.builtin import i8, i16, i32

from rnnc.dialects import nn, prim, quant, rnn
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.tensor_op import TensorOp
from rnnc.plugins.own import own_dialects
from rnnc.tools.axis_check import check_axis_maps
from tests.helpers.functions import function_of

MAPPED = [
    kind
    for load in own_dialects().values()
    for kind in load().operations
    if issubclass(kind, TensorOp) and kind.axis_map is not TensorOp.axis_map
]


class Examples:
    """Builds one op of a kind, in the method that has the name of the kind or of a base."""

    def __init__(self, b, kind, seed):
        self.b, self.kind, self.random = b, kind, np.random.default_rng(seed)
        self.x = self.floats(*self.sizes(self.number(2, 4)))
        self.axis = self.number(0, self.x.rank - 1)

    def build(self):
        names = [base.__name__ for base in self.kind.__mro__ if hasattr(self, base.__name__)]
        assert names, f"{self.kind.name} has an axis map, so it needs an example"
        return getattr(self, names[0])()

    def op(self, *operands, **named):
        return self.b.ops(self.kind, *operands, **named)

    def number(self, low, high):
        return int(self.random.integers(low, high + 1))

    def numbers(self, low, high, count):
        return [self.number(low, high) for _ in range(count)]

    def sizes(self, rank):
        return self.random.choice([1, 2, 3, 4, 6], rank).tolist()

    def floats(self, *shape, low=-1):
        return self.b.constant(self.random.uniform(low, 1, shape).astype(np.float32))

    def indices(self, limit, *shape):
        return self.b.constant(self.random.integers(limit, size=shape))

    def some_axes(self):
        return self.random.permutation(self.x.rank)[: self.number(1, 2)].tolist()

    def ElementwiseOp(self):
        count = len(self.kind.get_irdl_definition().operands)
        operands = [self.floats(*self.x.shape, low=0) for _ in range(count)]
        if self.kind is prim.SelectOp:
            operands[0] = self.x > 0
        elif issubclass(self.kind, prim.NotOp | prim.AndOp | prim.OrOp | prim.XorOp):
            operands = [x > 0.5 for x in operands]
        elif self.kind.DOMAIN == "integers":
            operands = [(x * 9).astype(i32) for x in operands]
        named = {prim.CompareOp: {"predicate": "lt"}, prim.ConvertOp: {"to": i32}}
        return self.op(*operands, **named.get(self.kind, {}))

    def ScaledOp(self):
        shape = [size if self.number(0, 1) else 1 for size in self.x.shape]
        named = {"axis": self.axis, "group": 2} if self.number(0, 1) else {}
        shape[self.axis] = (self.x.shape[self.axis] + 1) // 2 if named else shape[self.axis]
        scale, zero_point = self.floats(*shape, low=0.1) / 50, self.indices(9, *shape).astype(i32)
        x = self.x if self.kind is quant.QuantizeOp else self.indices(99, *self.x.shape).astype(i32)
        return self.op(x, scale, zero_point, **named)

    def RangeOp(self):
        return self.op(self.x, axes=self.some_axes(), to=quant.ui8)

    def RescaleOp(self):
        scales = self.random.uniform(0, 2, self.x.shape[-1] if self.number(0, 1) else 1).tolist()
        return self.op((self.x * 99).astype(i32), scales=scales)

    def integers(self, element, *shape):
        return (self.floats(*shape) * 99).astype(element)

    def IntegerLstmOp(self):
        shapes = [(i8, 4, 3, 5), (i8, 3, 2), (i16, 3, 2), (i8, 8, 5), (i8, 8, 2), (i32, 8)]
        scales = {"input_scales": [0.4] * 4, "state_scales": [0.3] * 4, "hidden_scale": 2.0**-23}
        return self.op(*(self.integers(*x) for x in shapes), cell_bits=11, **scales)

    def IntegerSvdfOp(self):
        shapes = [(i8, 4, 3, 5), (i16, 3, 4, 6), (i8, 4, 5), (i16, 4, 6), (i32, 2)]
        return self.op(*(self.integers(*x) for x in shapes), feature_scale=0.1, time_scale=0.001)

    def ReduceOp(self):
        return self.op(self.x, kind="sum", axes=self.some_axes())

    def ContractOp(self):
        sizes = dict(zip("bmnkl", self.sizes(5), strict=True))
        lhs, rhs, result = ("".join(self.random.permutation([*x])) for x in ("bmkl", "bnkl", "bmn"))
        operands = (self.floats(*map(sizes.get, labels)) for labels in (lhs, rhs))
        return self.op(*operands, equation=f"{lhs},{rhs}->{result}")

    def TransposeOp(self):
        kept = [axis for axis, size in enumerate(self.x.shape) if size != 1]
        return self.op(self.x, axes=self.random.permutation([*kept, prim.NEW_AXIS]).tolist())

    def SliceOp(self):
        ranges = [
            [(0, n, 1), (n - 1, n, -1), (n // 2, n - n // 2, 1), (0, n // 2, 2)][self.number(0, 3)]
            for n in self.x.shape
        ]
        starts, shape, steps = zip(*ranges, strict=True)
        return self.op(self.x, starts=starts, shape=shape, steps=steps)

    def BroadcastOp(self):
        return self.op(self.x[:, None], shape=[3 if n == 1 else n for n in self.x[:, None].shape])

    def ReshapeOp(self):
        factors = self.sizes(5)

        def grouped():
            cuts = sorted(self.numbers(0, 5, 2))
            return [math.prod(run.tolist()) for run in np.split(np.array(factors), cuts)]

        return self.op(self.floats(*grouped()), shape=grouped())

    def WindowOp(self):
        x = self.b.concat([self.x] * 2 + [self.floats(*self.x.shape) for _ in range(4)], self.axis)
        size, stride, dilation = self.numbers(1, 2, 3)
        count = (x.shape[self.axis] - (size - 1) * dilation - 1) // stride + 1
        return self.op(x, axis=self.axis, shape=[count, size], steps=[stride, dilation])

    def CastOp(self):
        return [self.b.cast(self.x, tensor_type(self.x.element, [None, *self.x.shape[1:]]))]

    def ConcatOp(self):
        return self.op([self.x, self.floats(*self.x.shape).narrow(self.axis, 0, 1)], axis=self.axis)

    def GatherOp(self):
        indices = self.indices(self.x.shape[self.axis], *self.sizes(self.number(0, 2)))
        return self.op(self.x, indices, axis=self.axis)

    def ScatterOp(self):
        rows, *row = self.x.shape
        return self.op(self.x, self.indices(rows, 3), self.floats(3, *row), kind="sum")

    def ArgsortOp(self):
        return self.op(self.x)

    def ActivationOp(self):
        return self.op(self.x, kind="gelu")

    def PReluOp(self):
        return self.op(self.x, self.floats(*self.x.shape))

    def ExponentialNormOp(self):
        return self.op(self.x, axes=self.some_axes())

    def BatchNormOp(self):
        mean, variance, scale = (self.floats(self.x.shape[1], low=0) for _ in range(3))
        return self.op(self.x, mean=mean, variance=variance, scale=scale, epsilon=0.1)

    def GroupNormOp(self):
        x, groups = self.floats(3, 4, *self.x.shape), [None, 1, 2][self.number(0, 2)]
        return self.op(x, scale=self.floats(4), groups=groups, epsilon=0.1)

    def TrailingNormOp(self):
        scale = self.floats(*self.x.shape[self.axis :])
        return self.op(self.x, scale=scale, axis=self.axis, epsilon=0.1)

    def PadOp(self):
        x, mode = self.floats(2, 4, 5), ["constant", "reflect", "edge", "wrap"][self.number(0, 3)]
        before, after = ([0, *self.numbers(-1, 2, 2)] for _ in range(2))
        if self.number(0, 1):
            return self.op(x, before=before, after=after, mode=mode, fill=self.floats())
        return self.op(x, pads=self.b.constant(before + after), mode=mode)

    def windows(self, channels):
        rank = self.number(1, 2)
        steps = {name: self.numbers(1, 2, rank) for name in ("strides", "dilations")}
        x = self.floats(self.number(1, 3), channels, *self.numbers(8, 10, rank))
        return x, self.numbers(1, 3, rank), {**steps, "pads": self.numbers(0, 1, 2 * rank)}

    def PoolOp(self):
        x, kernel, named = self.windows(3)
        return self.op(x, kernel=kernel, ceil_mode=bool(self.number(0, 1)), **named)

    def ConvolutionOp(self):
        (x, kernel, named), groups = self.windows(4), [1, 2, 4][self.number(0, 2)]
        written = 4 if groups == 4 else 6
        channels = (written, 4 // groups) if self.kind is nn.ConvOp else (4, written // groups)
        weight = self.floats(*channels, *kernel)
        return self.op(x, weight, bias=self.floats(written), groups=groups, **named)

    def DFTOp(self):
        length, inverse = self.x.shape[self.axis], bool(self.number(0, 1))
        imaginary = self.floats(*self.x.shape)
        return self.op(self.x, imaginary, axis=self.axis, length=[length], inverse=inverse)

    def OverlapAddOp(self):
        return self.op(self.x, axis=max(self.axis - 1, 0), stride=self.number(1, 3))

    def ShortTimeOp(self):
        shape, stride = (2, 12) if self.kind is nn.STFTOp else (2, 5, 4), self.number(1, 3)
        real, imaginary, window = self.floats(*shape), self.floats(*shape), self.floats(4, low=0.5)
        return self.op(real=real, imaginary=imaginary, window=window, stride=stride, onesided=False)

    def LayerOp(self):
        rows = 2 * {rnn.LstmOp: 4, rnn.GruOp: 3, rnn.SimpleOp: 1}[self.kind]
        states = [self.floats(3, 2) for _ in range(1 + (self.kind is rnn.LstmOp))]
        biases = [self.floats(rows) for _ in range(1 + (self.kind is rnn.GruOp))]
        return self.op(
            *(self.floats(4, 3, 5), *states, self.floats(rows, 5), self.floats(rows, 2), *biases),
            lengths=self.indices(5, 3) if self.number(0, 1) else None,
            output_sequence=bool(self.number(0, 1)),
        )


@pytest.mark.parametrize("kind", MAPPED, ids=lambda kind: kind.name)
def test_the_map_is_what_the_op_computes(kind):
    # The elementwise ops have one map between them.
    for seed in range(1 if issubclass(kind, prim.ElementwiseOp) else 6):
        module = function_of(lambda b, seed=seed: Examples(b, kind, seed).build())
        last = module.body.block.first_op.body.block.last_op.prev_op
        assert type(last) is kind
        assert check_axis_maps(module, {}, lambda op, last=last: op is last) == [last]


def test_only_ops_with_no_axes_to_map_lack_one():
    kinds = [*prim.Prim.operations, *nn.NN.operations, *rnn.Rnn.operations, *quant.Quant.operations]
    assert {kind.name for kind in kinds if kind not in MAPPED} == {
        *("prim.constant", "prim.iota", "prim.dim", "prim.item", "prim.sizes", "prim.check"),
        *("prim.scan", "prim.while", "prim.yield", "nn.shape"),
    }
