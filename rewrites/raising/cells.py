"""Matches an LSTM or a GRU cell, backwards from its new state. Nothing is built here.

A gate's role follows from its place in the state update, never from its place in the weights. So
any order of gates is found, and a cell with two of them swapped is found as the cell that it is.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from rnnc.dialects import prim, rnn
from rnnc.rewrites.folding import splat_value
from rnnc.rewrites.raising.columns import Columns
from rnnc.rewrites.raising.gates import Affine, Gate, activated, terms


@dataclass(frozen=True)
class Cell:
    """One step of the layer `kind`. The first state is `h`; any other source is part of `x`."""

    kind: type[rnn.LayerOp]
    states: Sequence[Columns]
    next_states: Sequence[Columns]
    gates: Sequence[Affine]
    """In the layer's order."""
    properties: Mapping[str, object]
    reset_product: Affine | None = None
    """The part of a GRU's candidate that the reset gate scales after the product."""

    @property
    def sums(self) -> list[Affine]:
        return [*self.gates, *([self.reset_product] if self.reset_product else [])]


def cells_ending_in(h_next: Columns) -> Iterator[Cell]:
    yield from _lstm_cells(h_next)
    yield from _gru_cells(h_next)


def _lstm_cells(h_next: Columns) -> Iterator[Cell]:
    """h' = o * A(c'), where c' = f * c + i * g"""
    for output, squashed in h_next.either_way(prim.MulOp):
        if (found := activated(squashed)) is None:
            continue
        activation, c_next = found
        for kept, added in c_next.either_way(prim.AddOp):
            for forget, c in kept.either_way(prim.MulOp):
                for input, candidate in added.either_way(prim.MulOp):
                    i, f, o, g = map(Gate.of, (input, forget, output, candidate))
                    if not (i and f and o and g and i.activation == f.activation == o.activation):
                        continue
                    gates = [gate.input for gate in (i, f, o, g)]
                    if not _share_sources(gates) or (h := _likeliest_state(gates[0], c)) is None:
                        continue
                    properties = {
                        "recurrent_activation": str(i.activation),
                        "cell_activation": str(g.activation),
                        "activation": str(activation),
                    }
                    yield Cell(rnn.LstmOp, [h, c], [h_next, c_next], gates, properties)


def _likeliest_state(gate: Affine, c: Columns) -> Columns | None:
    """Which source is `h`. One step means the same with any that has the width of `c`."""

    def likelihood(source: Columns) -> tuple[bool, bool, int]:
        origin = _origin(source.tensor.value)
        position = origin.index if isinstance(origin, BlockArgument) else -1
        owner = origin.owner
        loop = owner.parent_op() if isinstance(owner, Block) else None
        is_carried = isinstance(loop, prim.ScanOp | prim.WhileOp) and position < len(loop.states)
        beside_c = _origin(c.tensor.value)
        together = origin is beside_c or (isinstance(owner, Operation) and owner is beside_c.owner)
        return together, is_carried, position

    candidates = [source for source in gate.weights if source.count == c.count]
    return max(reversed(candidates), key=likelihood, default=None)


def _origin(value: SSAValue) -> SSAValue:
    while isinstance(value.owner, prim.ViewOp | prim.GatherOp):
        value = value.owner.input
    return value


def _gru_cells(h_next: Columns) -> Iterator[Cell]:
    """h' = z * h + (1 - z) * n"""
    for update, first, second in _blends(h_next):
        if (z := Gate.of(update)) is None:
            continue
        yield from _gru_with(z, first, second, h_next)
        if z.activation.name == "sigmoid":
            # 1 - sigmoid(x) = sigmoid(-x)
            yield from _gru_with(Gate(z.activation, -z.input), second, first, h_next)


def _blends(total: Columns) -> Iterator[tuple[Columns, Columns, Columns]]:
    """Each (z, a, b) for which `total` is `z * a + (1 - z) * b` or `z * (a - b) + b`."""
    for left, right in total.either_way(prim.AddOp):
        for z, a in left.either_way(prim.MulOp):
            if (difference := a.operands(prim.SubOp)) and difference[1] == right:
                yield z, difference[0], right
            for rest, b in right.either_way(prim.MulOp):
                difference = rest.operands(prim.SubOp)
                if difference and difference[1] == z and splat_value(difference[0].tensor) == 1:
                    yield z, a, b


def _gru_with(z: Gate, h: Columns, candidate: Columns, h_next: Columns) -> Iterator[Cell]:
    if h not in z.input.weights or (found := activated(candidate)) is None:
        return
    activation, total = found
    for reset, n, after in _reset_forms(terms(total), h):
        r = Gate.of(reset)
        whole = n if after is None else replace(n, weights=n.weights | after.weights)
        if r and r.activation == z.activation and _share_sources([r.input, z.input, whole]):
            properties = {
                "recurrent_activation": str(z.activation),
                "activation": str(activation),
                "reset_after": after is not None,
            }
            yield Cell(rnn.GruOp, [h], [h_next], [r.input, z.input, whole], properties, after)


def _reset_forms(
    summands: Sequence[Columns], h: Columns
) -> Iterator[tuple[Columns, Affine, Affine | None]]:
    """The reset gate, the rest of the candidate's input, and what the gate scales if a product."""
    # x @ w + r * (h @ u + b)
    for position, term in enumerate(summands):
        for reset, scaled in term.either_way(prim.MulOp):
            after = Affine.of(terms(scaled))
            rest = Affine.of([*summands[:position], *summands[position + 1 :]])
            if after and rest and list(after.weights) == [h] and h not in rest.weights:
                yield reset, rest, after
    # x @ w + (r * h) @ u
    if (whole := Affine.of(summands)) is not None and h not in whole.weights:
        for source in whole.weights:
            for reset, state in source.either_way(prim.MulOp):
                if state == h:
                    weights = {h if s == source else s: w for s, w in whole.weights.items()}
                    yield reset, replace(whole, weights=weights), None


def _share_sources(gates: Sequence[Affine]) -> bool:
    """Zero weights could not stand in for a missing product, since 0 * inf is NaN."""
    sources = gates[0].weights.keys()
    return len(sources) > 1 and all(gate.weights.keys() == sources for gate in gates)
