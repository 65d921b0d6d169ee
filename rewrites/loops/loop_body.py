"""Reading and copying the body of a loop, for rules that build a new loop from an old one."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import is_side_effect_free

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.symbolic import Size
from rnnc.support.regions import read_by


class LoopBody:
    """The body of a `prim.scan` or a `prim.while`, with its parts named."""

    def __init__(self, loop: prim.ScanOp | prim.WhileOp):
        self.loop = loop
        self.block: Block = loop.body.block
        *self.ops, self.end = self.block.ops
        count = len(loop.states)
        given = self.end.operands[isinstance(loop, prim.WhileOp) :]
        self.states, self.rows = self.block.args[:count], self.block.args[count:]
        self.next_states, self.output_rows = given[:count], given[count:]
        self.is_reverse = isinstance(loop, prim.ScanOp) and bool(loop.reverse.value.data)

    def is_outside(self, value: SSAValue) -> bool:
        return not self.block.is_ancestor(value.owner)

    def dependents(self, sources: Iterable[SSAValue]) -> set[SSAValue]:
        """`sources`, and every value of the body that is computed from one."""
        found = set(sources)
        for op in self.ops:
            if not found.isdisjoint(read_by(op)):
                found.update(op.results)
        return found

    def needed_for(
        self, wanted: Iterable[SSAValue], given: Collection[SSAValue] = ()
    ) -> list[Operation]:
        """The ops, in order, that have an effect or lead from `given` to `wanted`."""
        live = set(wanted)
        needed: list[Operation] = []
        for op in reversed(self.ops):
            if any(r in live and r not in given for r in op.results) or not is_side_effect_free(op):
                needed.append(op)
                live.update(read_by(op))
        return needed[::-1]

    def inputs_of(
        self, wanted: Sequence[SSAValue], given: Collection[SSAValue] = ()
    ) -> Collection[SSAValue]:
        """`wanted`, and all that the ops read which are needed for it, in order."""
        read = (x for op in self.needed_for(wanted, given) for x in read_by(op))
        return dict.fromkeys((*wanted, *read))

    def keeps_shapes(self, values: Iterable[SSAValue], b: Builder) -> bool:
        """Whether each of `values` has one shape in all the steps."""
        sizes = (size for value in values for size in b.shapes.shape(value))
        return not any(b.shapes.is_local(size, self.loop) for size in sizes)

    def copy(
        self, b: Builder, wanted: Sequence[SSAValue], given: Mapping[SSAValue, Tensor]
    ) -> list[Tensor]:
        """Compute `wanted` again at `b`, with tensors in place of the values in `given`."""
        copies = {value: b.cast(tensor, value.type).value for value, tensor in given.items()}
        for value, copy in copies.items():
            copy.name_hint = copy.name_hint or value.name_hint
        for op in self.needed_for(wanted, given):
            insert_copy(b, op, copies)
        return [b.tensor(copies.get(value, value)) for value in wanted]

    def inputs(self, b: Builder) -> dict[SSAValue, Tensor]:
        """The input that each row is taken from."""
        inputs = self.loop.inputs if isinstance(self.loop, prim.ScanOp) else ()
        return dict(zip(self.rows, map(b.tensor, inputs), strict=True))

    def as_scan(
        self,
        b: Builder,
        steps: Size,
        inputs: Mapping[SSAValue, Tensor],
        outputs: Sequence[SSAValue],
        kept: Sequence[int] | None = None,
        reverse: bool = False,
    ) -> tuple[Tensors, Tensors]:
        """A scan of this body that takes the keys of `inputs` from rows, and stacks `outputs`.

        It has all the states, or those at the positions `kept`. With `reverse` it goes through the
        rows backwards, as it does anyway if this loop does.
        """
        kept = range(len(self.states)) if kept is None else kept
        wanted = (*(self.next_states[i] for i in kept), *outputs)
        read = self.inputs_of(wanted, inputs)
        inputs = {value: x for value, x in inputs.items() if value in read}

        def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            given = dict(
                zip((*(self.states[i] for i in kept), *inputs), (*states, *rows), strict=True)
            )
            results = self.copy(b, wanted, given)
            return results[: len(states)], results[len(states) :]

        states = [b.tensor(self.loop.states[i]) for i in kept]
        return b.scan(step, states, list(inputs.values()), steps, reverse or self.is_reverse)


def insert_copy(b: Builder, op: Operation, copies: dict[SSAValue, SSAValue]) -> Operation:
    """A clone of `op` that reads the `copies` of its operands, to which its results are added."""
    clone = b.insert(op.clone(copies))
    clone.location = op.location
    return clone


def unviewed(value: SSAValue, b: Builder, *also: type[prim.ViewOp]) -> SSAValue:
    """`value` from before the views that keep its elements in their order, and those `also`."""
    while isinstance(view := value.owner, prim.ViewOp):
        if not (view.keeps_order(b.shapes) or isinstance(view, (prim.CastOp, *also))):
            break
        value = view.input
    return value
