"""The ways to make a tensor from another by an op of `nn` or `rnn`."""

from xdsl.dialects.builtin import f32

from rnnc.dialects import nn, rnn
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import is_narrow_float
from rnnc.dialects.nn.activation import ACTIVATIONS
from rnnc.dialects.symbolic import Size
from rnnc.tools.fuzz.steps import Steps

# It jumps, and so would make much of a rounding error.
_SMOOTH = sorted(ACTIVATIONS.keys() - {"thresholded_relu"})


class Layers(Steps):
    """Each method in `LAYERS` makes a tensor from `x`, or gives None if it cannot."""

    LAYERS = ("activation", "softmax", "norm", "pad", "convolution", "pooling", "recurrent")

    def floats(self, x: Tensor, rank: int | None = None) -> Tensor:
        """`x` as float32 in [-2, 2], with `rank` axes if that is given, of which none is empty."""
        is_coarse = is_narrow_float(x.element) and not self.is_exact(x)
        x = self.like(x.shape, f32) if is_coarse else x
        y = self.moved(self.b.clip(x.astype(f32), -2, 2), x)
        if rank is None:
            return y
        while y.rank > rank:
            y = self.moved(y.reshape(y.shape[0] * y.shape[1], *y.shape[2:]), y)
        y = self.moved(y.with_rank(rank), y)
        for axis in range(rank):
            y = self.not_empty(y, axis)
        return y

    def weights(self, *shape: Size) -> Tensor:
        return self.rounded(self.b.clip(self.like(shape, f32), -2, 2) * 0.125)

    def activation(self, x: Tensor) -> Tensor | None:
        kind = self.random.choice(_SMOOTH)
        parameters = dict(zip(("alpha", "beta")[: ACTIVATIONS[kind]], (0.75, 0.5), strict=False))
        return self.rounded(self.b.op(nn.ActivationOp, self.floats(x), kind=kind, **parameters))

    def softmax(self, x: Tensor) -> Tensor | None:
        x = self.floats(x, max(x.rank, 1))
        kind = self.random.choice([nn.SoftmaxOp, nn.LogSoftmaxOp])
        return self.rounded(self.b.op(kind, x, axes=[self.axis(x)]))

    def norm(self, x: Tensor) -> Tensor | None:
        x, kind = self.floats(x, max(x.rank, 1)), self.random.choice([nn.LayerNormOp, nn.RMSNormOp])
        axis = self.axis(x)
        scale = self.weights(*x.shape[axis:]) if self.chance(0.5) else None
        return self.rounded(self.b.op(kind, x, scale, axis=axis, epsilon=0.25))

    def pad(self, x: Tensor) -> Tensor | None:
        if not x.rank:
            return None
        axis, widths = self.axis(x), [[0] * x.rank, [0] * x.rank]
        x = self.not_empty(x, axis)
        widths[0][axis], widths[1][axis] = self.random.choices(range(4), k=2)
        mode = self.random.choice(["constant", "reflect", "edge", "wrap"])
        return self.moved(self.b.op(nn.PadOp, x, before=widths[0], after=widths[1], mode=mode), x)

    def windows(self) -> tuple[int, dict[str, list[int]]]:
        """The size of a window along one axis, and attributes with which it always fits."""
        size, stride = self.random.randint(1, 3), self.random.randint(1, 2)
        pads = [size // 2, (size - 1) // 2]
        return size, {"strides": [stride], "dilations": [1], "pads": pads}

    def convolution(self, x: Tensor) -> Tensor | None:
        x, (size, fields) = self.floats(x, 3), self.windows()
        outputs = self.random.choice([1, 3, 8])
        weight, bias = self.weights(outputs, x.shape[1], size), self.weights(outputs)
        if not self.is_modest(weight.shape):
            return None
        return self.rounded(self.b.op(nn.ConvOp, x, weight, bias, groups=1, **fields))

    def pooling(self, x: Tensor) -> Tensor | None:
        x, (size, fields) = self.floats(x, 3), self.windows()
        kind = self.random.choice([nn.MaxPoolOp, nn.AveragePoolOp])
        return self.rounded(self.b.op(kind, x, kernel=[size], **fields))

    def recurrent(self, x: Tensor) -> Tensor | None:
        x, width = self.floats(x, 3), self.random.choice([1, 3, 8, 9])
        if x.shape[0] == 1:  # One step shows nothing of the recurrence.
            x = self.moved(x.transpose(*((2, 0, 1) if x.shape[1] == 1 else (1, 0, 2))), x)
        kind, gates = self.random.choice([(rnn.SimpleOp, 1), (rnn.GruOp, 3), (rnn.LstmOp, 4)])
        direction = self.random.choice(["forward", "forward", "reverse", "bidirectional"])
        suffixes, rows = ("", "_back")[: 1 + (direction == "bidirectional")], gates * width
        if not isinstance(x.shape[2], int) or x.shape[2] > 40:
            return None
        shapes: dict[str, list[Size]] = {
            "weight_ih": [rows, x.shape[2]],
            "weight_hh": [rows, width],
        }
        shapes |= {name: [rows] for name in (("bias_ih", "bias_hh") if gates == 3 else ("bias",))}
        named = {name + end: self.weights(*shapes[name]) for name in shapes for end in suffixes}
        for name in ("initial_h", "initial_c")[: 1 + (gates == 4)]:
            named[name] = self.weights(x.shape[1], width * len(suffixes))
        results = self.b.ops(kind, x, regions=(), direction=direction, **named)
        return self.rounded(self.random.choice(results))
