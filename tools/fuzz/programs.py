"""Seeded programs on tensors, with inputs on which they do not fail.

    program = random_program(seed)
    inputs = program.inputs(0)  # other seeds give other dynamic sizes

The programs are well conditioned: nothing that jumps, such as a comparison, reads a float that two
correct implementations may round differently.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, i1, i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.elements import is_bool, is_float
from rnnc.dialects.symbolic import minimum, symbols_in
from rnnc.plugins.tables import GENERATORS
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.tools.fuzz.layers import Layers
from rnnc.tools.fuzz.pool import Argument, evaluated, random_array

DYNAMIC_SIZES = [0, 1, 1, 2, 3, 4, 5, 9]


@dataclass(frozen=True)
class Program:
    module: ModuleOp
    arguments: Sequence[Argument]

    def inputs(self, seed: int, mistakes: float = 0.0) -> list[Array]:
        """Each dynamic size breaks the program's rules with the probability `mistakes`."""
        rng, values, arrays = np.random.default_rng(seed), dict[str, int](), list[Array]()
        for element, sizes, rules in self.arguments:
            shape: list[int] = []
            for size, rule in zip(sizes, rules, strict=True):
                free = not isinstance(size, int) and (rule is None or rng.random() < mistakes)
                chosen = int(rng.choice(DYNAMIC_SIZES)) if free or rule is None else rule
                shape.append(evaluated(chosen, values))
                values.update(dict.fromkeys(symbols_in(size), shape[-1]))
            arrays.append(random_array(rng, shape, element))
        return arrays


def random_program(
    seed: int,
    length: int = 12,
    dynamic: bool = True,
    control_flow: bool = True,
    layers: bool = False,
) -> Program:
    """In `prim`. With `layers` also in `nn` and `rnn`, and in what plug-ins' generators make."""
    return _Generator(seed, dynamic, control_flow, layers).program(length)


class _Generator(Layers):
    CONTROL_FLOW = ("scan", "loop", "branch")

    def __init__(self, seed: int, dynamic: bool, control_flow: bool, layers: bool):
        super().__init__(seed, dynamic)
        self.depth_left = 2 if control_flow else 0
        self.steps = self.STEPS + (self.LAYERS if layers else ())
        if layers and GENERATORS:
            self.steps += ("generated",) * (len(self.steps) // 3)

    def generated(self, x: Tensor) -> Tensor | None:
        name = self.random.choice(sorted(GENERATORS))
        y = GENERATORS[name](self, x)
        if not isinstance(y, Tensor | None):
            raise CompileError(f"{name} must return a Tensor or None, found {type(y).__name__}")
        return None if y is None else self.rounded(y)

    def program(self, length: int) -> Program:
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

    def grow(self, length: int) -> None:
        wanted = len(self.pool) + length
        while len(self.pool) < wanted:
            steps = self.steps + (self.CONTROL_FLOW if self.depth_left else ())
            x = self.pick()
            if (y := getattr(self, self.random.choice(steps))(x)) is not None:
                self.pool.append(y if self.is_modest(y.shape) else x)

    # Control flow

    def inside(self, arguments: Tensors) -> list[Tensor]:
        """Some tensors of a new region, which may read `arguments` and all that is outside."""
        outer, self.pool = self.pool, [*self.pool, *arguments]
        self.depth_left -= 1
        self.grow(self.random.randint(1, 4))
        self.depth_left += 1
        inner, self.pool = self.pool[len(outer) :], outer
        return inner

    def next_state(self, state: Tensor, inner: Tensors) -> Tensor:
        """A function of `state` that neither amplifies rounding errors nor changes its shape."""
        if self.chance(0.15):
            return state
        fitting = [x for x in inner if (x.shape, x.element) == (state.shape, state.element)]
        other = fitting[-1] if self.chance(0.7) else self.like(state.shape, state.element)
        if is_float(state.element):
            return self.b.tanh(state * 0.25 + self.b.clip(other, -4, 4) * 0.0625)
        return self.b.op(prim.XorOp if is_bool(state.element) else prim.AddOp, state, other)

    def rows_of(self, inner: Tensors) -> Tensors:
        """Outputs for a loop, whose shapes do not depend on the step."""
        steady = [x for x in inner if self.input_symbols.issuperset(symbols_in(*x.shape))]
        return steady[-self.random.randint(1, 2) :]

    def scan(self, x: Tensor) -> Tensor | None:
        if not x.rank:
            return None

        def body(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            inner = self.inside([*map(self.rounded, states), self.moved(rows[0], x)])
            return [self.next_state(state, inner) for state in states], self.rows_of(inner)

        states = [self.like(x.shape[1:], x.element), self.pick()][: self.random.randint(0, 2)]
        return self.one_of(*self.b.scan(body, states, [x], reverse=self.chance(0.3)))

    def loop(self, x: Tensor) -> Tensor | None:
        limit, grows = self.like([], i64), x.rank and self.chance(0.3)
        limit = self.b.clip(limit, 0, 4)

        def body(states: Tensors) -> tuple[Tensor, Tensors, Tensors]:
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

    def branch(self, x: Tensor) -> Tensor | None:
        def build() -> Tensors:
            inner = self.inside([x])
            fitting = [y for y in inner if (y.rank, y.element) == (x.rank, x.element)]
            return [fitting[-1], fitting[0]]

        if x.rank and self.chance(0.5):
            condition = self.b.sizes([x.shape[0]])[0] > 2
        else:
            condition = self.like([], i1)
        return self.one_of(self.b.choose(condition, self.b.branch(build), self.b.branch(build)))

    def one_of(self, *groups: Tensors) -> Tensor | None:
        results = [self.rounded(x) for group in groups for x in group]
        self.random.shuffle(results)
        self.pool += [x for x in results[1:] if self.is_modest(x.shape) and self.chance(0.6)]
        return results[0] if results else None
