"""The half of the emitter that has effects: memory, control flow and functions."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from typing import cast

from xdsl.dialects import func, memref, scf, vector
from xdsl.dialects.builtin import LocationAttr, MemRefType, SymbolRefAttr, i1
from xdsl.ir import Attribute, Block, Operation, Region
from xdsl.rewriter import InsertPoint

from rnnc.dialects import buffer as buffer_ops
from rnnc.dialects import vec
from rnnc.dialects.buffer import buffer_type
from rnnc.dialects.upstream.missing import PrefetchOp
from rnnc.dialects.vec import vector_type
from rnnc.lowering.emitter.expressions import ExpressionEmitter
from rnnc.lowering.emitter.value import INDEX, Operand, Value

Body = Callable[..., Sequence[Operand] | None]
"""Emits a region from its arguments, and returns the values that it yields."""


class Emitter(ExpressionEmitter):
    """Emits ops at an insertion point, which moves into a region while its body is built."""

    @staticmethod
    def function(
        name: str, arguments: Mapping[str, Attribute], location: LocationAttr | None = None
    ) -> Emitter:
        """An emitter inside a new private function. `finish` returns that function."""
        function = func.FuncOp(name, (list(arguments.values()), ()), visibility="private")
        if location is not None:
            function.location = location
        for argument, hint in zip(function.args, arguments, strict=True):
            argument.name_hint = hint
        return Emitter(InsertPoint.at_end(function.body.block), location)

    @property
    def arguments(self) -> list[Value]:
        """Those of the enclosing function."""
        return [self.value(argument) for argument in self._entry.args]

    @property
    def last_argument(self) -> Value:
        return self.value(self._entry.args[-1])

    def finish(self, *results: Operand) -> func.FuncOp:
        """Return `results` from the enclosing function, whose type follows."""
        self.create(func.ReturnOp, [self.value(result) for result in results])
        function = self._entry.parent_op()
        assert isinstance(function, func.FuncOp)
        function.update_function_type()
        return function

    def call(
        self, name: str, arguments: Sequence[Operand], result_types: Sequence[Attribute] = ()
    ) -> list[Value]:
        values = [self.value(argument) for argument in arguments]
        return self.create(func.CallOp, values, result_types, {"callee": SymbolRefAttr(name)})

    def exit(self, status: int) -> None:
        self.insert(buffer_ops.ExitOp(status))

    # Memory. Offsets, strides and counts are in elements.

    def advance(self, buffer: Operand, offset: Operand) -> Value:
        """The buffer that starts `offset` elements into `buffer`."""
        source, distance = self.value(buffer), self.value(offset)
        if distance.constant == 0:
            return source
        return self.create(buffer_ops.AdvanceOp, (source, distance), [source.type])[0]

    def view(
        self, bytes: Operand, byte_offset: Operand, element: Attribute, size: Operand
    ) -> Value:
        """`size` elements that start `byte_offset` into a buffer of `i8`."""
        operands = [self.value(x) for x in (bytes, byte_offset, size)]
        return self.create(memref.ViewOp, operands, [buffer_type(element)])[0]

    def get_global(self, op: memref.GlobalOp) -> Value:
        static = self.create(
            memref.GetGlobalOp, (), [op.type], {"name": SymbolRefAttr(op.sym_name)}
        )
        return self.create(memref.CastOp, static, [buffer_type(op.type.element_type)])[0]

    def load(
        self,
        buffer: Operand,
        offset: Operand,
        lanes: int | None = None,
        stride: Operand = 1,
        count: Operand | None = None,
    ) -> Value:
        """A scalar, or `lanes` elements `stride` apart.

        Lanes from `count` on are zero and touch no memory; with `stride` 0 they repeat the one
        element as the others do.
        """
        source, start, step = self.value(buffer), self.value(offset), self.value(stride)
        element = _element_of(source)
        if lanes is None or step.constant == 0:
            return self.broadcast(self.create(memref.LoadOp, (source, start), [element])[0], lanes)
        type, active = vector_type(element, lanes), self._active(count, lanes)
        if step.constant != 1:
            return self.create(vec.LoadStridedOp, (source, start, step, *active), [type])[0]
        if not active:
            return self.create(vector.LoadOp, (source, start), [type])[0]
        operands = (source, start, self.mask(*active, lanes), self.constant(0, element, lanes))
        return self.create(vector.MaskedLoadOp, operands, [type])[0]

    def store(
        self,
        value: Operand,
        buffer: Operand,
        offset: Operand,
        stride: Operand = 1,
        count: Operand | None = None,
    ) -> None:
        """Store a scalar, or the first `count` lanes of a vector, `stride` apart."""
        target, start, step = self.value(buffer), self.value(offset), self.value(stride)
        x = self.value(value, _element_of(target))
        if x.lanes is None:
            self.create(memref.StoreOp, (x, target, start))
            return
        active = self._active(count, x.lanes)
        if step.constant != 1:
            self.create(vec.StoreStridedOp, (x, target, start, step, *active))
        elif active:
            self.create(vector.MaskedStoreOp, (target, start, self.mask(*active, x.lanes), x))
        else:
            self.create(vector.StoreOp, (x, target, start))

    def prefetch(self, buffer: Operand, offset: Operand) -> None:
        """Ask for the cache line of an element, which need not exist."""
        self.insert(PrefetchOp(self.value(buffer).ssa, self.value(offset).ssa))

    def mask(self, count: Operand, lanes: int) -> Value:
        """True in the lanes below `count`, which may be negative or exceed `lanes`."""
        active = self._active(count, lanes)
        if not active:
            return self.constant(True, i1, lanes)
        return self.create(vector.CreateMaskOp, active, [vector_type(i1, lanes)])[0]

    def _active(self, count: Operand | None, lanes: int) -> tuple[()] | tuple[Value]:
        """`count` as an optional operand, left out if every lane is known to be active."""
        if count is None:
            return ()
        value = self.value(count)
        return () if value.constant is not None and value.constant >= lanes else (value,)

    # Control flow.

    @contextmanager
    def each(
        self, stop: Operand, *, start: Operand = 0, step: Operand = 1, name: str = "i"
    ) -> Generator[Value]:
        """`for i in range(start, stop, step)`, with a positive step and nothing carried."""
        bounds = [self.value(x) for x in (start, stop, step)]
        if _trip_count(*bounds) == 1:
            yield bounds[0]
            return
        block = Block(arg_types=[INDEX])
        self.create(scf.ForOp, bounds, regions=[Region(block)])
        with self.inside(block) as (index,):
            yield index.named(name)
            self.create(scf.YieldOp)

    def loop(
        self,
        stop: Operand,
        body: Body,
        carried: Sequence[Operand] = (),
        *,
        start: Operand = 0,
        step: Operand = 1,
        name: str = "i",
    ) -> list[Value]:
        """`for i in range(start, stop, step): carried = body(i, *carried)`; returns `carried`."""
        bounds = [self.value(x) for x in (start, stop, step)]
        initial = [self.value(x) for x in carried]
        trips = _trip_count(*bounds)
        if trips in (0, 1):
            return self._values(body(bounds[0], *initial)) if trips else initial
        types = [x.type for x in initial]
        block = Block(arg_types=[INDEX, *types])
        block.args[0].name_hint = name
        results = self.create(scf.ForOp, bounds + initial, types, regions=[Region(block)])
        self._fill(block, body)
        return results

    def loop_while(
        self, condition: Callable[..., Operand], body: Body, carried: Sequence[Operand]
    ) -> list[Value]:
        """`while condition(*carried): carried = body(*carried)`; returns `carried`."""
        initial = [self.value(x) for x in carried]
        types = [x.type for x in initial]
        before, after = Block(arg_types=types), Block(arg_types=types)
        results = self.create(scf.WhileOp, initial, types, regions=[Region(before), Region(after)])
        self._fill(before, lambda *x: (self.value(condition(*x), i1), *x), scf.ConditionOp)
        self._fill(after, body)
        return results

    @contextmanager
    def when(self, condition: Operand) -> Generator[None]:
        """`if condition`, with no results."""
        block = Block()
        self.create(scf.IfOp, [self.value(condition, i1)], regions=[Region(block), Region()])
        with self.inside(block):
            yield
            self.create(scf.YieldOp)

    def branch(self, condition: Operand, if_true: Body, if_false: Body) -> list[Value]:
        """`if_true() if condition else if_false()`"""
        flag = self.value(condition, i1)
        if flag.constant is not None:
            return self._values(if_true() if flag.constant else if_false())
        blocks = Block(), Block()
        types = [x.type for x in self._fill(blocks[0], if_true)]
        self._fill(blocks[1], if_false)
        return self.create(scf.IfOp, [flag], types, regions=[Region(block) for block in blocks])

    @contextmanager
    def inside(self, block: Block) -> Generator[list[Value]]:
        """Emit at the end of `block`, whose arguments these are."""
        outside = self.builder.insertion_point
        self.builder.insertion_point = InsertPoint.at_end(block)
        try:
            yield [self.value(argument) for argument in block.args]
        finally:
            self.builder.insertion_point = outside

    def _fill(
        self, block: Block, body: Body, terminator: type[Operation] = scf.YieldOp
    ) -> list[Value]:
        with self.inside(block) as arguments:
            yielded = self._values(body(*arguments))
            self.create(terminator, yielded)
        return yielded

    def _values(self, operands: Sequence[Operand] | None) -> list[Value]:
        return [self.value(operand) for operand in operands or ()]


def _element_of(buffer: Value) -> Attribute:
    return cast(MemRefType[Attribute], buffer.element).element_type


def _trip_count(start: Value, stop: Value, step: Value) -> int | None:
    if start.constant is None or stop.constant is None or step.constant is None:
        return None
    return len(range(int(start.constant), int(stop.constant), int(step.constant)))
