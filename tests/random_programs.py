"""Seeded programs in `prim`, with inputs on which they do not fail.

    program = random_program(seed)
    inputs = program.inputs(0)                  # other seeds give other dynamic sizes
    expected = run_module(program.module, inputs)
    assert_same(run_another_way(program.module.clone(), inputs), expected)

The programs are well conditioned: nothing that jumps, such as a comparison, reads a float that two
correct implementations may round differently.
"""

import math
import random
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, bf16, f16, f32, f64, i1, i32, i64
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import dtype_of, element_of, is_bool, is_float, tensor_type
from rnnc.dialects.symbolic import (
    at_least,
    ceildiv,
    clamp,
    maximum,
    minimum,
    product,
    substitute,
    symbols_in,
)

ELEMENTS = [
    *(i1, f16, bf16, f32, f64),
    *(element_of(f"{kind}{bits}") for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
]
STATIC_SIZES = [0, *[1, 2, 3] * 4, 4, 4, 5, 7, 8, 8, 17, 33]
DYNAMIC_SIZES = [0, 1, 1, 2, 3, 4, 5, 9]
TOLERANCES = {"float16": 1e-2, "bfloat16": 8e-2, "float32": 1e-4, "float64": 1e-9}


def assert_same(actual, expected):
    """Equal types and shapes; equal integers; floats within rounding of the largest value."""
    for position, (a, b) in enumerate(zip(actual, expected, strict=True)):
        assert (a.dtype, a.shape) == (b.dtype, b.shape), f"result {position}"
        tolerance = TOLERANCES.get(b.dtype.name)
        if tolerance is None:
            np.testing.assert_array_equal(a, b, f"result {position}")
            continue
        a, b = a.astype(np.float64), b.astype(np.float64)
        scale = abs(b[np.isfinite(b)]).max(initial=1)
        np.testing.assert_allclose(a, b, 0, tolerance * scale, err_msg=f"result {position}")


def random_array(rng, shape, element):
    dtype = dtype_of(element)
    if is_bool(element):
        return np.asarray(rng.random(shape) < 0.5)
    values = rng.integers(0 if dtype.kind == "u" else -8, 9, shape)
    return np.asarray(values / 4 if is_float(element) else values).astype(dtype)


@dataclass
class Program:
    module: ModuleOp
    arguments: list
    """Of each: the element type, its sizes, and what they must equal (None if they are free)."""

    def inputs(self, seed, mistakes=0.0):
        """Each dynamic size breaks the program's rules with the probability `mistakes`."""
        rng, values, arrays = np.random.default_rng(seed), {}, []
        for element, sizes, rules in self.arguments:
            shape = []
            for size, rule in zip(sizes, rules, strict=True):
                free = not isinstance(size, int) and (rule is None or rng.random() < mistakes)
                shape.append(int(rng.choice(DYNAMIC_SIZES)) if free else substitute(rule, values))
                values.update(dict.fromkeys(symbols_in(size), shape[-1]))
            arrays.append(random_array(rng, shape, element))
        return arrays


def random_program(seed, length=12, dynamic=True, control_flow=True):
    return _Generator(seed, dynamic, control_flow).program(length)


class _Generator:
    """Each method in `STEPS` makes a tensor from `x`, or gives None if it cannot."""

    STEPS = (
        *["unary", "binary", "binary", "binary", "compare", "select", "convert"],
        *["transpose", "slice", "slice", "reshape", "broadcast", "window", "rejoin"],
        *["reduce", "contract", "concat", "gather", "scatter", "argsort", "sizes"],
    )
    CONTROL_FLOW = ("scan", "loop", "branch")

    def __init__(self, seed, dynamic, control_flow):
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        self.dynamic = dynamic and self.chance(0.7)
        self.depth_left = 2 if control_flow else 0
        self.block = Block()
        self.function = func.FuncOp("main", ([], []), Region(self.block))
        self.b = Builder(InsertPoint.at_end(self.block))
        self.arguments, self.input_symbols, self.pool, self.inexact = [], set(), [], set()

    def program(self, length):
        for _ in range(2):
            rank = self.random.choice([0, 1, 1, 2, 2, 2, 3, 3])
            free = [self.dynamic and self.chance(0.4) for _ in range(rank)]
            shape = [None if is_free else self.size() for is_free in free]
            self.pool.append(self.argument(shape, self.element()))
        self.grow(length)
        unused = [x for x in self.pool[2:] if not x.value.first_use]
        results = [*unused[-4:], self.pick()]
        self.b.insert(func.ReturnOp(*(x.value for x in results)))
        self.function.update_function_type()
        return Program(ModuleOp([self.function]), self.arguments)

    def grow(self, length):
        wanted = len(self.pool) + length
        while len(self.pool) < wanted:
            steps = self.STEPS + (self.CONTROL_FLOW if self.depth_left else ())
            x = self.pick()
            if (y := getattr(self, self.random.choice(steps))(x)) is not None:
                self.pool.append(y if self.is_modest(y.shape) else x)

    # Choices

    def chance(self, probability):
        return self.random.random() < probability

    def size(self):
        return self.random.choice(STATIC_SIZES)

    def element(self):
        return self.random.choice([f32, f32, i64, *self.random.choices(ELEMENTS, k=2)])

    def pick(self):
        return self.random.choice(self.pool[-2:] if self.chance(0.6) else self.pool)

    def axis(self, x):
        return self.random.randrange(x.rank)

    def is_modest(self, shape):
        values = dict.fromkeys(symbols_in(*shape), 6)
        count = math.prod(max(substitute(size, values), 1) for size in shape)
        return len(shape) <= 4 and count <= 3000 and len(str(shape)) < 120

    def is_exact(self, *tensors):
        return not any(x.value in self.inexact for x in tensors)

    def rounded(self, y):
        if is_float(y.element):
            self.inexact.add(y.value)
        return y

    def moved(self, y, *sources):
        return y if self.is_exact(*sources) else self.rounded(y)

    # Sources

    def argument(self, shape, element):
        type = tensor_type(element, shape)
        x = self.b.tensor(self.block.insert_arg(type, len(self.block.args)))
        self.arguments.append((element, x.named(f"x{len(self.arguments)}").shape, shape))
        self.input_symbols.update(symbols_in(*x.shape))
        return x

    def like(self, shape, element, exact=False):
        """A tensor of this shape, though it may take a check to tell."""
        known = [x for x in self.pool if (x.shape, x.element) == (tuple(shape), element)]
        known = [x for x in known if not exact or self.is_exact(x)]
        if known and self.chance(0.5):
            return self.random.choice(known)
        if self.input_symbols.issuperset(symbols_in(*shape)) and self.chance(0.5):
            return self.argument(shape, element)
        if self.chance(0.3):
            value = self.random.choice([0, 1, 2, -0.0])
            return self.b.full(shape, np.array(value).astype(dtype_of(element)), element)
        small = [size if isinstance(size, int) and self.chance(0.8) else 1 for size in shape]
        return self.b.constant(random_array(self.rng, small, element)).broadcast_to(shape)

    def amount(self, limit):
        """A size in `[0, limit]`, which may depend on the value of an input."""
        if self.dynamic and self.chance(0.2):
            return clamp(self.argument([], i64).items()[0], 0, limit)
        return minimum(self.random.randint(0, limit if isinstance(limit, int) else 3), limit)

    def indices(self, shape, size):
        """In `[-size, size)`, for a positive `size`."""
        element = self.random.choice([i32, i64])
        if all(isinstance(s, int) for s in shape) and self.chance(0.6):
            low = size if isinstance(size, int) else 1
            ramp = self.random.randrange(low) + self.random.randint(-1, 2) * np.arange(
                product(shape)
            )
            values = ramp % low - low * self.chance(0.3)
            return self.b.constant(values.reshape(shape), element)
        return self.b.elementwise(prim.RemOp, self.like(shape, element), size)

    # Elementwise

    def unary(self, x):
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

    def binary(self, x):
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

    def compare(self, x):
        if not self.is_exact(x):
            return None
        predicate = self.random.choice(["eq", "ne", "lt", "le", "gt", "ge"])
        return self.b.compare(predicate, x, self.like(x.shape, x.element, exact=True))

    def select(self, x):
        y = self.like(x.shape, x.element)
        return self.moved(self.b.op(prim.SelectOp, self.like(x.shape, i1), x, y), x, y)

    def convert(self, x):
        to = self.random.choice([f32, *ELEMENTS])
        if not self.is_exact(x):
            return None
        if is_float(to) and not is_float(x.element) and not is_bool(x.element):
            x = self.b.elementwise(prim.RemOp, x, 5)
        return self.b.op(prim.ConvertOp, x, to=to)

    def sizes(self, x):
        sizes = self.b.sizes([*x.shape, self.random.randint(-3, 3)])
        return sizes if self.chance(0.7) else self.b.iota(product(x.shape[:1]))

    # Views

    def transpose(self, x):
        axes = [axis for axis, size in enumerate(x.shape) if size != 1 or self.chance(0.5)]
        axes += [prim.NEW_AXIS] * self.chance(0.3)
        self.random.shuffle(axes)
        return self.moved(self.b.op(prim.TransposeOp, x, axes=axes), x)

    def slice(self, x):
        ranges = []
        for size in x.shape:
            start, step = self.amount(size // 2), self.random.choice([1, 1, 1, 2, 3])
            count = ceildiv(size - start, step)
            count = count if self.chance(0.5) else maximum(count - 1, minimum(count, 1))
            taken = (start, count, step) if self.chance(0.8) else (size - 1 - start, count, -step)
            ranges.append(taken if self.chance(0.6) else (0, size, 1))
        return self.moved(x.slice(ranges), x)

    def reshape(self, x):
        factors = []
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

    def broadcast(self, x):
        wide = x.with_rank(x.rank + self.chance(0.6))
        choices = [self.size(), *self.pick().shape]
        shape = [self.random.choice(choices) if size == 1 else size for size in wide.shape]
        if self.dynamic and wide.rank and self.chance(0.3):
            # Whether this axis is repeated is known only at run time.
            count = minimum(wide.shape[0], 1 + self.amount(1) * (wide.shape[0] - 1))
            wide = wide.narrow(0, 0, count)
        return self.moved(self.b.op(prim.BroadcastOp, wide, shape=shape), x)

    def window(self, x):
        if not x.rank:
            return None
        axis, (size, stride, dilation) = self.axis(x), self.random.choices([1, 2, 2, 3], k=3)
        count = maximum((x.shape[axis] - (size - 1) * dilation - 1) // stride + 1, 0)
        return self.moved(x.window(axis, count, size, stride, dilation), x)

    def rejoin(self, x):
        if not x.rank:
            return None
        axis = self.axis(x)
        cut = self.amount(x.shape[axis])
        parts = [x.narrow(axis, 0, cut), x.narrow(axis, cut, x.shape[axis] - cut)]
        return self.moved(self.b.concat(parts[:: self.random.choice([1, -1])], axis), x)

    # Several elements

    def reduce(self, x):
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

    def contract(self, x):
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

    def concat(self, x):
        if not x.rank:
            return None
        axis, pieces = self.axis(x), [x]
        for _ in range(self.random.randint(0, 2)):
            count = self.random.choice([0, 1, 2, 3, x.shape[axis], x.shape[axis]])
            pieces.append(self.like([*x.shape[:axis], count, *x.shape[axis + 1 :]], x.element))
        self.random.shuffle(pieces)
        return self.moved(self.b.op(prim.ConcatOp, pieces, axis=axis), *pieces)

    def not_empty(self, x, axis):
        if at_least(x.shape[axis], 1):
            return x
        row = self.like([*x.shape[:axis], 1, *x.shape[axis + 1 :]], x.element)
        return self.moved(self.b.concat([x, row], axis), x, row)

    def gather(self, x):
        if not x.rank:
            return None
        axis = self.axis(x)
        x = self.not_empty(x, axis)
        shape = self.random.choice([[], [self.size()], [self.size()], [2, 3], x.shape[:1]])
        return self.moved(x.take(self.indices(shape, x.shape[axis]), axis), x)

    def scatter(self, x):
        if not x.rank:
            return None
        x, count = self.not_empty(x, 0), self.random.choice([0, 1, 2, 3, x.shape[0]])
        updates = self.like([count, *x.shape[1:]], x.element)
        kinds = ["replace", "replace", "max", "min"] + ([] if is_bool(x.element) else ["sum"])
        kind = self.random.choice(kinds)
        y = self.b.op(prim.ScatterOp, x, self.indices([count], x.shape[0]), updates, kind=kind)
        return self.rounded(y) if kind == "sum" else self.moved(y, x, updates)

    def argsort(self, x):
        if not x.rank or not self.is_exact(x):
            return None
        return self.b.op(prim.ArgsortOp, x, descending=self.chance(0.5))

    # Control flow

    def inside(self, arguments):
        """Some tensors of a new region, which may read `arguments` and all that is outside."""
        outer, self.pool = self.pool, [*self.pool, *arguments]
        self.depth_left -= 1
        self.grow(self.random.randint(1, 4))
        self.depth_left += 1
        inner, self.pool = self.pool[len(outer) :], outer
        return inner

    def next_state(self, state, inner):
        """A function of `state` that neither amplifies rounding errors nor changes its shape."""
        if self.chance(0.15):
            return state
        fitting = [x for x in inner if (x.shape, x.element) == (state.shape, state.element)]
        other = fitting[-1] if self.chance(0.7) else self.like(state.shape, state.element)
        if is_float(state.element):
            return self.b.tanh(state * 0.25 + self.b.clip(other, -4, 4) * 0.0625)
        return self.b.op(prim.XorOp if is_bool(state.element) else prim.AddOp, state, other)

    def rows_of(self, inner):
        """Outputs for a loop, whose shapes do not depend on the step."""
        steady = [x for x in inner if self.input_symbols.issuperset(symbols_in(*x.shape))]
        return steady[-self.random.randint(1, 2) :]

    def scan(self, x):
        if not x.rank:
            return None

        def body(states, rows):
            inner = self.inside([*map(self.rounded, states), self.moved(rows[0], x)])
            return [self.next_state(state, inner) for state in states], self.rows_of(inner)

        states = [self.like(x.shape[1:], x.element), self.pick()][: self.random.randint(0, 2)]
        return self.one_of(*self.b.scan(body, states, [x], reverse=self.chance(0.3)))

    def loop(self, x):
        limit, grows = self.like([], i64), x.rank and self.chance(0.3)
        limit = self.b.clip(limit, 0, 4)

        def body(states):
            count, state = states
            self.rounded(state)
            if grows:
                # The builder makes this body again for a longer state, so it adds no argument.
                following = self.b.concat(
                    [state, state.narrow(0, 0, minimum(state.shape[0], 1))], 0
                )
                return count + 1 < limit, [count + 1, following], [count]
            inner = self.inside([count, state])
            following = self.next_state(state, inner)
            # Under another symbol, the size of the state would seem to change.
            following = following.slice([(0, size, 1) for size in state.shape])
            return count + 1 < limit, [count + 1, following], self.rows_of(inner)

        return self.one_of(*self.b.while_loop(limit > 0, body, [self.b.constant(0), x]))

    def branch(self, x):
        def build():
            inner = self.inside([x])
            fitting = [y for y in inner if (y.rank, y.element) == (x.rank, x.element)]
            return [fitting[-1], fitting[0]]

        if x.rank and self.chance(0.5):
            condition = self.b.sizes([x.shape[0]])[0] > 2
        else:
            condition = self.like([], i1)
        return self.one_of(self.b.choose(condition, self.b.branch(build), self.b.branch(build)))

    def one_of(self, *groups):
        results = [self.rounded(x) for group in groups for x in group]
        self.random.shuffle(results)
        self.pool += [x for x in results[1:] if self.is_modest(x.shape) and self.chance(0.6)]
        return results[0] if results else None
