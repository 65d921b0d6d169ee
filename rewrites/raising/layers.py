"""Puts a layer of one step in the place of a matched cell."""

from collections.abc import Sequence

from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import nn, prim, rnn
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.symbolic import product
from rnnc.rewrites.raising.cells import Cell
from rnnc.rewrites.raising.columns import Columns
from rnnc.rewrites.raising.gates import Affine, Weights
from rnnc.support.regions import read_by

_CELL_OPS = (prim.ContractOp, prim.ElementwiseOp, prim.ViewOp, prim.ConcatOp, nn.ActivationOp)


class LayerWriter:
    """Takes cells in the order of the program, so that those of an unrolled loop share weights."""

    def __init__(self, b: Builder):
        self.b = b
        self._matrices: dict[tuple[Block | None, tuple[tuple[Weights, ...], ...]], Tensor] = {}

    def replace(self, cell: Cell, last: Operation) -> bool:
        """Raise the cell that `last` ends, if that leaves its old ops dead."""
        results = [state.tensor for state in cell.next_states]
        if not all(
            state.is_whole and y.shape == results[0].shape and y.value.owner.parent is last.parent
            for state, y in zip(cell.next_states, results, strict=True)
        ):
            return False
        # An LSTM has its new `c` before its new `h`, and the ops between them may use it.
        early_users = _users_before(results[-1].value, last)
        needed = [x for total in cell.sums for x in total.tensors()]
        needed += [state.tensor for state in cell.states]
        unavailable = {results[-1].value.owner, *early_users}
        if any(x.value.owner in unavailable for x in needed) or _leaks(cell):
            return False

        with self.b.at(InsertPoint.before(last)), self.b.located(last.location):
            for old, new in zip(results, self._layer(cell, last.parent), strict=True):
                value = self.b.cast(new, old.value.type).value
                value.name_hint = old.value.name_hint
                old.value.replace_all_uses_with(value)
        for op in early_users:
            op.detach()
            Rewriter.insert_op(op, InsertPoint.before(last))
        return True

    def _layer(self, cell: Cell, block: Block | None) -> list[Tensor]:
        b, shape = self.b, cell.next_states[0].tensor.shape
        h, like = cell.states[0], cell.next_states[0].tensor
        inputs = [source for source in cell.gates[0].weights if source != h]

        def rows(columns: Columns) -> Tensor:
            return columns.read(shape[:-1]).reshape(product(shape[:-1]), columns.count)

        def bias(sums: Sequence[Affine | None]) -> Tensor:
            return b.concat([_bias(total, h.count, like) for total in sums], 0)

        biases = [bias(cell.gates)]
        if cell.kind is rnn.GruOp:
            biases.append(bias([None, None, cell.reset_product]))
        states = b.ops(
            cell.kind,
            b.concat(list(map(rows, inputs)), 1)[None],
            *map(rows, cell.states),
            self._matrix(cell.gates, inputs, block),
            self._matrix(cell.gates, [h], block),
            *biases,
            regions=(),
            output_sequence=False,
            **cell.properties,
        )
        return [state.reshape(*shape) for state in states]

    def _matrix(
        self, gates: Sequence[Affine], sources: Sequence[Columns], block: Block | None
    ) -> Tensor:
        """The gates one below the other, and their sources side by side."""
        grid = tuple(tuple(gate.weights[source] for source in sources) for gate in gates)
        if (block, grid) not in self._matrices:
            rows = [self.b.concat([weights.read() for weights in row], 1) for row in grid]
            self._matrices[block, grid] = self.b.concat(rows, 0)
        return self._matrices[block, grid]


def _bias(total: Affine | None, count: int, like: Tensor) -> Tensor:
    if total is None or not total.biases:
        return like.builder.full([count], 0, like.element)
    first, *others = (b.read(b.tensor.shape[:-1]).reshape(count) for b in total.biases)
    bias = sum(others, first)
    return -bias if total.negated else bias


def _users_before(value: SSAValue, end: Operation) -> list[Operation]:
    """The ops before `end` that depend on `value`, which an op of the same block defines."""
    dependent, users = {value}, list[Operation]()
    op = value.owner
    while isinstance(op, Operation) and op is not end:
        if not dependent.isdisjoint(read_by(op)):
            users.append(op)
            dependent.update(op.results)
        op = op.next_op
    return users


def _leaks(cell: Cell) -> bool:
    """Whether a product is used other than through the new states. It would be computed twice."""
    seen = {state.tensor.value.owner for state in cell.next_states}
    pending = [op for total in cell.sums for op in total.products]
    while pending:
        op = pending.pop()
        if op in seen:
            continue
        if not isinstance(op, _CELL_OPS):
            return True
        seen.add(op)
        pending += (use.operation for result in op.results for use in result.uses)
    return False
