"""Steps that add arithmetic, views, pads, indexing and reductions to a graph."""

import math

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tests.differential.graph import FEEDS, require

_SMOOTH = "Tanh Sigmoid Exp Erf Sin Cos Softplus Softsign Elu Selu HardSigmoid LeakyRelu Atan"
_LATER = "Celu HardSwish Mish Gelu Swish Sinh Cosh Asinh"
_STEEP = "Sqrt Log Reciprocal ThresholdedRelu Tan Asin Acos Acosh Atanh Round Sign"


def _is_exact(value):
    return value.is_exact


def _is_filled(value):
    return not value.is_empty


def _partner(g, x):
    """A value that broadcasts with `x`."""
    if g.chance(0.4):
        return g.choice([v for v in g.pool if v.dtype == x.dtype and v.shapes == x.shapes])
    kept = [g.chance(0.7) for _ in range(g.randint(0, x.rank))]
    shapes = [
        [size if keep else 1 for size, keep in zip(shape[::-1], kept, strict=False)][::-1]
        for shape in x.shapes
    ]
    return g.operand(shapes, x.dtype, g.data)


def _with_axes(g, op, x, axes, since, **attributes):
    if axes is None:
        return g.add(op, x, **attributes)
    if g.opset >= since:
        return g.add(op, x, g.constant(axes, np.int64), **attributes)
    return g.add(op, x, axes=axes, **attributes)


def unary(g):
    if g.chance(0.7):
        g.add(g.choice(f"{_SMOOTH} {_LATER}".split()), g.pick("f"), rounds=True)
    else:
        g.add(g.choice(["Relu", "Abs", "Neg", "Identity", "Dropout"]), g.pick("fi"))


def steep(g):
    """Ops with a pole or a jump, which would magnify a rounding error."""
    op = g.choice(["Pow", "Div", *g.sample(_STEEP.split(), 4)])
    x = g.pick("fi" if op == "Pow" else "f", where=_is_exact)
    operands = [x, _partner(g, x)] if op in ("Pow", "Div") else [x]
    if op == "Pow" and g.chance():
        operands[1] = g.constant(g.choice([-1, 0, 0.5, 1, 2, 3]), g.choice([x.dtype, np.int64]))
    require(operands[-1].is_exact)
    g.add(op, *operands, rounds=True)


def binary(g):
    x = g.pick("fiu")
    operands = g.sample([x, _partner(g, x)], 2)
    op = g.choice(["Add", "Add", "Sub", "Mul", "Mul", "Min", "Max", "Sum", "Mean", "PRelu"])
    g.add(op, *operands, rounds=op in ("Mul", "Mean", "PRelu"))


def division(g):
    x = g.pick("fiu", where=_is_exact)
    numbers = [1, 2, 3, 7] if x.dtype.kind == "u" else [-4, -3, -1, 1, 2, 5]
    shape = [1] * g.randint(0, 1)
    y = g.integers(lambda: np.reshape(g.choice(numbers), shape), dtype=x.dtype)
    if g.chance():
        g.add("Div", x, y, rounds=True)
    else:
        g.add("Mod", x, y, fmod=int(x.dtype.kind == "f" or g.chance()))


def clip(g):
    x = g.pick("fi")
    if g.opset < 11:
        g.add("Clip", x, **g.maybe(min=-0.5, max=0.25))
    else:
        g.add("Clip", x, *(g.weight(x.dtype) if g.chance(0.7) else None for _ in range(2)))


def selection(g):
    x = g.pick("fiu", where=_is_exact)
    y = _partner(g, x)
    require(y.is_exact)
    mask = g.add(g.choice(["Less", "Greater", "Equal", "LessOrEqual", "GreaterOrEqual"]), x, y)
    if g.chance(0.3):
        mask = g.add(g.choice(["And", "Or", "Xor"]), g.add("Not", mask), _partner(g, mask))
    g.add("Where", mask, _partner(g, x), _partner(g, x))


def cast(g):
    x = g.pick(where=_is_exact)
    if x.dtype.kind == "f" and g.chance(0.3):
        x = g.add(g.choice(["Floor", "Ceil"]), x)
    types = ["float32", "float32", "float64", "int32", "int64", "bool"]
    dtype = np.dtype(g.choice(types + ["uint8", "int8", "int16"] * (x.dtype.kind != "f")))
    if g.opset >= 15 and g.chance(0.2):
        g.add("CastLike", x, g.constant(0, dtype))
    else:
        g.add("Cast", x, to=helper.np_dtype_to_tensor_dtype(dtype))


def transpose(g):
    x = g.pick(ranks=range(2, 6))
    g.add("Transpose", x, **({"perm": g.sample(range(x.rank), x.rank)} if g.chance(0.9) else {}))


def reshape(g):
    x = g.pick()
    if g.chance(0.2):
        g.add("Flatten", x, axis=g.randint(-x.rank * (g.opset >= 11), x.rank))
        return
    kept = g.randint(0, x.rank)
    rest = math.gcd(*(math.prod(shape[kept:]) for shape in x.shapes))
    sizes = [-1]
    for _ in range(g.randint(0, 2)):
        sizes.append(g.choice([d for d in range(1, 18) if rest % d == 0]))
        rest //= sizes[-1]
    g.shuffle(sizes)
    if g.opset >= 10 and g.chance(0.4) and not x.is_empty:
        bounds = (g.constant([bound], np.int64) for bound in (0, kept))
        leading = g.add("Slice", g.add("Shape", x), *bounds)
        if g.opset >= 15 and g.chance():
            leading = g.add("Shape", x, end=kept)
        g.add("Reshape", x, g.add("Concat", leading, g.constant(sizes, np.int64), axis=0))
    elif g.opset >= 14 and g.chance(0.2):
        g.add("Reshape", x, g.integers(lambda s: g.sample(s, len(s)), x), allowzero=1)
    else:
        g.add("Reshape", x, g.integers(lambda: [0] * kept + sizes))


def unit_axes(g):
    x = g.pick()
    units = [axis for axis in range(x.rank) if set(x.sizes(axis)) == {1}]
    if units and g.chance(0.7):
        _with_axes(g, "Squeeze", x, [g.choice(units)] if g.chance(0.8) else None, 13)
    else:
        _with_axes(g, "Unsqueeze", x, [g.axis(x.rank + 1)], 13)


def repeat(g):
    x = g.pick()
    if g.chance():
        g.add("Tile", x, g.integers(lambda: g.choices([0, 1, 2, 3], [1, 12, 5, 2], k=x.rank)))
        return
    lead = [g.randint(1, 3)] * g.randint(0, 1)
    sizes = g.integers(lambda s: lead + [g.choice([1, 3 if n == 1 else n]) for n in s], x)
    g.add("Expand", x, sizes)


def slices(g):
    x = g.pick(ranks=range(1, 6))
    axes = g.axes(x.rank)[:2]
    steps = [g.choice([1, 1, 1, 2, 3, -1, -2]) if g.opset >= 10 else 1 for _ in axes]

    def starts():
        return [g.choice([0, 0, 1, 2, -3, -99] if s > 0 else [-1, -2, 3, 99]) for s in steps]

    def ends():
        return [g.choice([-1, 3, 5, 2**63 - 1] if s > 0 else [0, -4, -(2**63)]) for s in steps]

    if g.opset < 10:
        g.add("Slice", x, starts=starts(), ends=ends(), axes=axes)
    else:
        rest = (g.constant(items, np.int64) for items in (axes, steps))
        g.add("Slice", x, g.integers(starts), g.integers(ends), *rest)


def concat(g):
    x = g.pick(ranks=range(1, 6))
    axis, pieces = g.axis(x.rank), [x]
    for _ in range(g.randint(0, 2)):
        shapes, size = [list(shape) for shape in x.shapes], g.randint(0, 4)
        for shape in shapes:
            shape[axis] = size
        alike = [v for v in g.pool if v.dtype == x.dtype and v.shapes == x.shapes]
        pieces.append(g.choice(alike) if g.chance() else g.operand(shapes, x.dtype))
    g.add("Concat", *g.sample(pieces, len(pieces)), axis=axis)


def split(g):
    x = g.pick(ranks=range(1, 6))
    axis, count = g.axis(x.rank), g.randint(2, 3)

    def sizes(total):
        return np.diff([0, *sorted(g.randint(0, total) for _ in range(count - 1)), total]).tolist()

    if g.chance(0.4):
        counted = {"num_outputs": count} if g.opset >= 18 else {}
        g.add("Split", x, outputs=count, axis=axis, **counted)
    elif g.opset < 13:
        g.add("Split", x, outputs=count, axis=axis, split=sizes(x.size(axis)))
    else:
        g.add("Split", x, g.integers(lambda s: sizes(s[axis]), x), outputs=count, axis=axis)


def pad(g):
    """ONNX Runtime is right while a pad is narrower than what is left of its axis."""
    mode = g.choice(["constant", "constant", "reflect", "edge", *["wrap"] * (g.opset >= 19)])
    x = g.pick("fiu", range(1, 5), lambda value: mode == "constant" or not value.is_empty)
    has_axes = g.opset >= 18 and g.chance()
    axes = g.axes(x.rank) if has_axes else range(x.rank)

    def pair(size):
        if g.chance(0.4):
            return 0, 0
        crop = g.randrange(min(size, 3)) if size and mode != "wrap" and g.chance(0.3) else 0
        widest = 3 if mode in ("constant", "edge") else min(3, size - crop - 1)
        return g.sample([-crop or g.randint(0, widest), g.randint(0, widest)], 2)

    def pads(shape):
        return np.transpose([pair(shape[axis]) for axis in axes]).ravel().tolist()

    smallest = np.min(x.shapes, axis=0).tolist()
    if g.opset < 11:
        g.add("Pad", x, mode=mode, pads=pads(smallest), **g.maybe(value=1.5))
        return
    amounts = g.constant(pads(smallest)) if g.chance(0.7) else g.integers(pads, x)
    fill = g.weight(x.dtype) if g.chance() else None
    g.add("Pad", x, amounts, fill, g.constant(axes) if has_axes else None, mode=mode)


def gather(g):
    x = g.pick(ranks=range(1, 5), where=_is_filled)
    axis, dtype = g.axis(x.rank), g.choice([np.int32, np.int64])
    op = g.choice(["Gather", "Gather", "GatherElements", "GatherND"])
    shape = [g.randint(0, 4) for _ in range(g.randint(0, 2))]

    def draw(size, shape):
        return g.numbers.integers(-size * (g.opset >= 11), size, shape)

    if op == "Gather":
        g.add(op, x, g.integers(lambda s: draw(s[axis], shape), x, dtype=dtype), axis=axis)
    elif op == "GatherElements":
        indices = g.integers(lambda s: draw(s[axis], [g.randint(1, n) for n in s]), x, dtype=dtype)
        g.add(op, x, indices, axis=axis)
    else:
        depth = g.randint(1, x.rank)
        g.add(op, x, g.integers(lambda s: np.stack([draw(n, shape) for n in s[:depth]], -1), x))


def scatter(g):
    x = g.pick("fi", range(1, 4), _is_filled)
    axis = g.axis(x.rank)
    reduction = g.maybe(reduction=g.choice(["add", "mul", "max", "min"])) if g.opset >= 18 else {}
    rounds = bool(reduction)
    if g.chance():
        indices = g.integers(lambda s: g.numbers.random(s).argsort(axis), x)
        updates = g.operand(x.shapes, x.dtype)
        op = "ScatterElements" if g.opset >= 11 else "Scatter"
        g.add(op, x, indices, updates, axis=axis, rounds=rounds, **reduction)
        return
    rows = g.integers(lambda s: g.numbers.permutation(s[0])[: g.randint(1, 3), None], x)
    shapes = [(rows.sizes(0)[feed], *x.shapes[feed][1:]) for feed in FEEDS]
    g.add("ScatterND", x, rows, g.operand(shapes, x.dtype), rounds=rounds, **reduction)


def cache_update(g):
    require(g.opset >= 24)
    x = g.pick("fi", range(2, 5), _is_filled)
    axis, mode = g.randrange(1, x.rank), g.choice(["linear", "circular"])
    count = g.randint(1, min(x.sizes(axis)))
    update = g.operand([(*s[:axis], count, *s[axis + 1 :]) for s in x.shapes], x.dtype)
    beyond = 1 - count if mode == "linear" else 3
    starts = g.integers(lambda s: g.numbers.integers(0, s[axis] + beyond, s[0]), x)
    g.add("TensorScatter", x, update, starts if g.chance(0.8) else None, axis=axis, mode=mode)


def reduction(g):
    """ONNX Runtime mistakes negative axes of an empty tensor, and has no mean of nothing."""
    kind = g.choice(
        ["Sum", "Sum", "Mean", "Max", "Min", "Prod", "L2", "L1", "SumSquare", "LogSumExp"]
    )
    x = g.pick("fi" if kind in ("Sum", "Max", "Min", "L1") else "f", range(1, 6))
    require(kind in ("Sum", "Prod") or not x.is_empty)
    axes = [a % x.rank if x.is_empty else a for a in g.axes(x.rank)] if g.chance(0.9) else None
    attributes = {"rounds": kind not in ("Max", "Min"), **g.maybe(keepdims=0)}
    since = 13 if kind == "Sum" else 18
    if g.opset >= since:
        attributes |= g.maybe(noop_with_empty_axes=1)
    _with_axes(g, f"Reduce{kind}", x, axes, since, **attributes)


def order(g):
    x = g.pick("fi", range(1, 5), lambda value: value.is_exact and not value.is_empty)
    axis = g.axis(x.rank)
    if g.chance(0.6):
        last = g.maybe(select_last_index=1) if g.opset >= 12 else {}
        g.add(g.choice(["ArgMax", "ArgMin"]), x, axis=axis, **last, **g.maybe(keepdims=0))
    else:
        k = g.integers(lambda s: [g.randint(1, s[axis])], x)
        g.add("TopK", x, k, outputs=2, axis=axis, **(g.maybe(largest=0) if g.opset >= 11 else {}))


def cumulative(g):
    x = g.pick("fi", range(1, 5))
    op = "CumProd" if g.opset >= 26 and x.is_exact and g.chance() else "CumSum"
    attributes = {"rounds": op == "CumProd", **g.maybe(exclusive=1, reverse=1)}
    g.add(op, x, g.constant(g.axis(x.rank)), **attributes)


def bits(g):
    x = g.pick("iu")
    op = g.choice(["BitwiseAnd", "BitwiseOr", "BitwiseXor", "BitwiseNot", "BitShift"])
    if op == "BitShift":
        places = g.integers(lambda: g.randint(0, 4), dtype=x.dtype)
        g.add(op, x, places, direction=g.choice(["LEFT", "RIGHT"]))
    else:
        g.add(op, x, *[_partner(g, x)] * (op != "BitwiseNot"))


def mask(g):
    x = g.pick(ranks=range(1, 5), where=_is_exact)
    axis = g.axis(x.rank)
    match op := g.choice(["NonZero", "Compress", "Trilu", "OneHot", "EyeLike", "Hardmax", "Is"]):
        case "NonZero":
            g.add(op, x)
        case "Compress":
            g.add(op, x, g.operand([(s[axis],) for s in x.shapes], bool), **g.maybe(axis=axis))
        case "Trilu":
            g.add(op, x, g.integers(lambda: g.randint(-3, 3)), **g.maybe(upper=0))
        case "OneHot":
            require(x.is_finite and not x.is_empty)
            depth, values = g.integers(lambda: g.randint(1, 4)), g.weight(np.float32, 2)
            g.add(op, g.add("Cast", x, to=TensorProto.INT64), depth, values, axis=axis)
        case "EyeLike":
            g.add(op, x, **g.maybe(k=g.randint(-2, 2), dtype=TensorProto.DOUBLE))
        case "Hardmax":
            g.add(op, x, axis=axis)
        case _:
            op, attributes = g.choice([("IsNaN", {}), ("IsInf", g.maybe(detect_negative=0))])
            g.add(op, x, **attributes)


def blocks(g):
    x = g.pick("f", [4], _is_filled)
    if g.chance():
        x = g.add("SpaceToDepth", g.add("Tile", x, g.constant([1, 1, 2, 2])), blocksize=2)
    g.add("DepthToSpace", x, blocksize=2, **(g.maybe(mode="CRD") if g.opset >= 11 else {}))


def from_sizes(g):
    x = g.pick(ranks=range(1, 5))
    shape = g.add("Shape", x)
    if g.chance():
        fill = numpy_helper.from_array(g.data([1], x.dtype))
        g.add("Add", x, g.add("ConstantOfShape", shape, value=fill))
        return
    size = g.add("Gather", shape, g.constant(g.axis(x.rank)))
    if g.chance(0.2):
        size = g.add("Size", x)
    if g.chance(0.3):
        size = g.add("Cast", size, to=g.choice([TensorProto.INT32, TensorProto.FLOAT]))
    other = g.add("Constant", value=numpy_helper.from_array(size.dtype.type(g.choice([2, -3]))))
    ops = ["Add", "Sub", "Mul"] + ["Div", "Mod"] * (size.dtype.kind == "i")
    size = g.add(g.choice(ops), size, other)
    ends = g.sample([size, g.constant(g.randint(-2, 3), size.dtype)], 2)
    g.add("Range", *ends, g.constant(g.choice([1, 2, -1, -3]), size.dtype))


STEPS = {
    unary: 4,
    steep: 1.5,
    binary: 6,
    division: 1,
    clip: 1,
    selection: 1,
    cast: 1,
    transpose: 4,
    reshape: 4,
    unit_axes: 2,
    repeat: 2,
    slices: 4,
    concat: 3,
    split: 2,
    pad: 4,
    gather: 2,
    scatter: 1,
    cache_update: 2,
    reduction: 3,
    order: 1,
    cumulative: 1,
    bits: 1,
    mask: 2,
    blocks: 0.5,
    from_sizes: 1,
}
