"""The ways to make a tensor from another, without loops or branches."""

from collections.abc import Sequence
from string import ascii_lowercase

from xdsl.dialects.builtin import f32, i1

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import ELEMENTS, is_bool, is_float
from rnnc.dialects.symbolic import Size, at_least, ceildiv, maximum, minimum, product
from rnnc.tools.fuzz.pool import Pool


class Steps(Pool):
    """Each method in `STEPS` makes a tensor from `x`, or gives None if it cannot."""

    STEPS = (
        *["unary", "binary", "binary", "binary", "compare", "select", "convert"],
        *["transpose", "slice", "slice", "reshape", "broadcast", "window", "rejoin"],
        *["reduce", "contract", "concat", "gather", "scatter", "argsort", "sizes"],
    )

    # Elementwise

    def unary(self, x: Tensor) -> Tensor | None:
        b = self.b
        if is_bool(x.element):
            return ~x
        exact = [prim.NegOp, prim.AbsOp]
        if is_float(x.element) and self.is_exact(x):
            exact += [prim.FloorOp, prim.CeilOp]
        if not is_float(x.element) or self.chance(0.3):
            return self.moved(b.op(self.random.choice(exact), x), x)
        if self.chance(0.5):
            return self.rounded(
                b.op(self.random.choice([prim.TanhOp, prim.SigmoidOp, prim.ErfOp]), x)
            )
        kinds = [prim.SqrtOp, prim.LogOp, prim.Log1pOp, prim.ExpOp, prim.Expm1Op, prim.SinOp]
        inside = b.clip(x, 0.5, 2)
        if self.chance(0.2):
            return self.rounded(b.elementwise(prim.PowOp, inside, self.random.choice([1, 2, -1.5])))
        return self.rounded(b.op(self.random.choice([*kinds, prim.CosOp]), inside))

    def binary(self, x: Tensor) -> Tensor | None:
        y = self.like(x.shape, x.element)
        x, y = (x, y) if self.chance(0.7) else (y, x)
        if is_bool(x.element):
            return self.b.op(self.random.choice([prim.AndOp, prim.OrOp, prim.XorOp]), x, y)
        if self.chance(0.2):
            return self.moved(self.b.op(self.random.choice([prim.MaxOp, prim.MinOp]), x, y), x, y)
        kinds = [prim.AddOp, prim.AddOp, prim.SubOp, prim.MulOp, prim.DivOp]
        kind = self.random.choice(kinds if is_float(x.element) else [*kinds, prim.RemOp])
        if kind is prim.DivOp and is_float(x.element):
            y = abs(y) + 1
        return self.rounded(self.b.op(kind, x, y))

    def compare(self, x: Tensor) -> Tensor | None:
        if not self.is_exact(x):
            return None
        predicate = self.random.choice(["eq", "ne", "lt", "le", "gt", "ge"])
        return self.b.compare(predicate, x, self.like(x.shape, x.element, exact=True))

    def select(self, x: Tensor) -> Tensor | None:
        y = self.like(x.shape, x.element)
        return self.moved(self.b.op(prim.SelectOp, self.like(x.shape, i1), x, y), x, y)

    def convert(self, x: Tensor) -> Tensor | None:
        to = self.random.choice([f32, *ELEMENTS])
        if not self.is_exact(x):
            return None
        if is_float(to) and not is_float(x.element) and not is_bool(x.element):
            x = self.b.elementwise(prim.RemOp, x, 5)
        return self.b.op(prim.ConvertOp, x, to=to)

    def sizes(self, x: Tensor) -> Tensor | None:
        sizes = self.b.sizes([*x.shape, self.random.randint(-3, 3)])
        return sizes if self.chance(0.7) else self.b.iota(product(x.shape[:1]))

    # Views

    def transpose(self, x: Tensor) -> Tensor | None:
        axes = [axis for axis, size in enumerate(x.shape) if size != 1 or self.chance(0.5)]
        axes += [prim.NEW_AXIS] * self.chance(0.3)
        self.random.shuffle(axes)
        return self.moved(self.b.op(prim.TransposeOp, x, axes=axes), x)

    def slice(self, x: Tensor) -> Tensor | None:
        ranges: list[Sequence[Size]] = []
        for size in x.shape:
            start, step = self.amount(size // 2), self.random.choice([1, 1, 1, 2, 3])
            count = ceildiv(size - start, step)
            count = count if self.chance(0.5) else maximum(count - 1, minimum(count, 1))
            taken = (start, count, step) if self.chance(0.8) else (size - 1 - start, count, -step)
            ranges.append(taken if self.chance(0.6) else (0, size, 1))
        return self.moved(x.slice(ranges), x)

    def reshape(self, x: Tensor) -> Tensor | None:
        factors: list[Size] = []
        for size in x.shape:
            part = next((d for d in (2, 3) if isinstance(size, int) and size % d == 0), 1)
            factors += [part, size // part]
        if self.chance(0.3):
            self.random.shuffle(factors)
        cuts = sorted(
            self.random.randint(0, len(factors)) for _ in range(self.random.randint(0, 2))
        )
        spans = zip([0, *cuts], [*cuts, len(factors)], strict=True)
        return self.moved(
            self.b.op(prim.ReshapeOp, x, shape=[product(factors[i:j]) for i, j in spans]), x
        )

    def broadcast(self, x: Tensor) -> Tensor | None:
        wide = x.with_rank(x.rank + self.chance(0.6))
        choices = [self.size(), *self.pick().shape]
        shape = [self.random.choice(choices) if size == 1 else size for size in wide.shape]
        if self.dynamic and wide.rank and self.chance(0.3):
            # Whether this axis is repeated is known only at run time.
            count = minimum(wide.shape[0], 1 + self.amount(1) * (wide.shape[0] - 1))
            wide = wide.narrow(0, 0, count)
        return self.moved(self.b.op(prim.BroadcastOp, wide, shape=shape), x)

    def window(self, x: Tensor) -> Tensor | None:
        if not x.rank:
            return None
        axis, (size, stride, dilation) = self.axis(x), self.random.choices([1, 2, 2, 3], k=3)
        count = maximum((x.shape[axis] - (size - 1) * dilation - 1) // stride + 1, 0)
        return self.moved(x.window(axis, count, size, stride, dilation), x)

    def rejoin(self, x: Tensor) -> Tensor | None:
        if not x.rank:
            return None
        axis = self.axis(x)
        cut = self.amount(x.shape[axis])
        parts = [x.narrow(axis, 0, cut), x.narrow(axis, cut, x.shape[axis] - cut)]
        return self.moved(self.b.concat(parts[:: self.random.choice([1, -1])], axis), x)

    # Several elements

    def reduce(self, x: Tensor) -> Tensor | None:
        axes = [axis for axis in range(x.rank) if self.chance(0.5)]
        kinds = ["max", "min"] + ([] if is_bool(x.element) else ["sum", "sum", "product"])
        kind = self.random.choice(kinds)
        if kind in ("max", "min"):
            y = self.moved(self.b.op(prim.ReduceOp, x, kind=kind, axes=axes), x)
            # An empty axis gives an infinity, which later arithmetic might make a NaN of.
            return self.moved(self.b.clip(y, -9, 9), y) if is_float(y.element) else y
        if kind == "product" and is_float(x.element):
            x = self.b.clip(x, -1, 1)
        return self.rounded(self.b.op(prim.ReduceOp, x, kind=kind, axes=axes))

    def contract(self, x: Tensor) -> Tensor | None:
        if is_bool(x.element):
            return None
        sizes = dict(zip(ascii_lowercase, x.shape, strict=False))
        left = list(sizes)
        shared = [letter for letter in left if self.chance(0.6)]
        sizes |= {letter: self.size() for letter in "XY"[: self.random.choice([0, 1, 1, 1, 2])]}
        right = shared + [letter for letter in sizes if letter not in left]
        result = [letter for letter in sizes if letter not in shared or self.chance(0.25)]
        for letters in (right, result):
            if self.chance(0.5):
                self.random.shuffle(letters)
        if not all(self.is_modest([sizes[letter] for letter in part]) for part in (right, result)):
            return None
        y = self.like([sizes[letter] for letter in right], x.element)
        equation = f"{''.join(left)},{''.join(right)}->{''.join(result)}"
        product = self.b.contract(equation, x, y)
        return self.rounded(product * 0.125 if is_float(x.element) else product)

    def concat(self, x: Tensor) -> Tensor | None:
        if not x.rank:
            return None
        axis, pieces = self.axis(x), [x]
        for _ in range(self.random.randint(0, 2)):
            count = self.random.choice([0, 1, 2, 3, x.shape[axis], x.shape[axis]])
            pieces.append(self.like([*x.shape[:axis], count, *x.shape[axis + 1 :]], x.element))
        self.random.shuffle(pieces)
        return self.moved(self.b.op(prim.ConcatOp, pieces, axis=axis), *pieces)

    def not_empty(self, x: Tensor, axis: int) -> Tensor:
        if at_least(x.shape[axis], 1):
            return x
        row = self.like([*x.shape[:axis], 1, *x.shape[axis + 1 :]], x.element)
        return self.moved(self.b.concat([x, row], axis), x, row)

    def gather(self, x: Tensor) -> Tensor | None:
        if not x.rank:
            return None
        axis = self.axis(x)
        x = self.not_empty(x, axis)
        shape = self.random.choice([[], [self.size()], [self.size()], [2, 3], x.shape[:1]])
        return self.moved(x.take(self.indices(shape, x.shape[axis]), axis), x)

    def scatter(self, x: Tensor) -> Tensor | None:
        if not x.rank:
            return None
        x, count = self.not_empty(x, 0), self.random.choice([0, 1, 2, 3, x.shape[0]])
        updates = self.like([count, *x.shape[1:]], x.element)
        kinds = ["replace", "replace", "max", "min"] + ([] if is_bool(x.element) else ["sum"])
        kind = self.random.choice(kinds)
        y = self.b.op(prim.ScatterOp, x, self.indices([count], x.shape[0]), updates, kind=kind)
        return self.rounded(y) if kind == "sum" else self.moved(y, x, updates)

    def argsort(self, x: Tensor) -> Tensor | None:
        if not x.rank or not self.is_exact(x):
            return None
        return self.b.op(prim.ArgsortOp, x, descending=self.chance(0.5))
