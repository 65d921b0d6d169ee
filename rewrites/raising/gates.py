"""A gate, read as `activation(x @ w + h @ r + bias)` however the sum is grouped."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from xdsl.ir import Operation

from rnnc.dialects import nn, prim, rnn
from rnnc.dialects.builder import Tensor
from rnnc.rewrites.raising.columns import Columns

_MAX_TERMS = 16
"""No gate has more, and a sum that uses its own parts twice may have exponentially many."""

# `thresholded_relu` is missing because the two dialects differ at its threshold.
_SHARED_ACTIVATIONS = ("relu", "leaky_relu", "elu", "hard_sigmoid", "softplus", "softsign")


@dataclass(frozen=True)
class Weights:
    """The block of `matrix` that takes the range `inputs` of a source to the range `outputs`."""

    matrix: Tensor
    output_axis: int
    outputs: range
    inputs: range
    negated: bool = False

    def read(self) -> Tensor:
        """Build it with a row for each output, as the `rnn` ops take it."""
        block = self.matrix.narrow(self.output_axis, self.outputs.start, len(self.outputs))
        block = block.narrow(1 - self.output_axis, self.inputs.start, len(self.inputs))
        block = block.move_axis(self.output_axis, 0)  # Last, or each gate would fold a whole copy.
        return -block if self.negated else block


@dataclass(frozen=True)
class Affine:
    """The sum of each source times its weights, and of the biases."""

    weights: dict[Columns, Weights]
    biases: Sequence[Columns]
    products: Sequence[Operation]
    negated: bool = False

    @staticmethod
    def of(summands: Sequence[Columns]) -> Affine | None:
        pairs: list[tuple[Columns, Weights]] = []
        biases: list[Columns] = []
        products: list[Operation] = []
        for term in summands:
            if isinstance(term.owner, prim.ContractOp) and (found := _factors(term, term.owner)):
                pairs += found
                products.append(term.owner)
            elif _is_bias(term):
                biases.append(term)
            else:
                return None
        weights = dict(pairs)
        return Affine(weights, biases, products) if 0 < len(weights) == len(pairs) else None

    def __neg__(self) -> Affine:
        weights = {source: replace(w, negated=not w.negated) for source, w in self.weights.items()}
        return replace(self, weights=weights, negated=not self.negated)

    def tensors(self) -> Iterator[Tensor]:
        """All that the sum is computed from."""
        for source, weights in self.weights.items():
            yield from (source.tensor, weights.matrix)
        yield from (bias.tensor for bias in self.biases)


@dataclass(frozen=True)
class Gate:
    activation: rnn.Activation
    input: Affine

    @staticmethod
    def of(columns: Columns) -> Gate | None:
        if (found := activated(columns)) is None:
            return None
        affine = Affine.of(terms(found[1]))
        return None if affine is None else Gate(found[0], affine)


def activated(columns: Columns) -> tuple[rnn.Activation, Columns] | None:
    """The activation that computes `columns`, and its input."""
    match op := columns.owner:
        case prim.SigmoidOp():
            activation = rnn.Activation("sigmoid")
        case prim.TanhOp():
            activation = rnn.Activation("tanh")
        case nn.ActivationOp() if op.kind.data in _SHARED_ACTIVATIONS:
            activation = rnn.Activation(op.kind.data, tuple(op.parameters))
        case _:
            return None
    return (activation, columns.operands(type(op))[0]) if activation.is_finite else None


def terms(columns: Columns) -> list[Columns]:
    """What is added to make `columns`. Of a very long sum, some terms are still sums."""
    pending, found = [columns], list[Columns]()
    while pending and len(found) + len(pending) <= _MAX_TERMS:
        term = pending.pop()
        if operands := term.operands(prim.AddOp):
            pending += reversed(operands)
        else:
            found.append(term)
    return found + pending


def _is_bias(term: Columns) -> bool:
    is_computed = isinstance(term.tensor.value.owner, prim.ElementwiseOp | prim.ContractOp)
    return not is_computed and all(size == 1 for size in term.tensor.shape[:-1])


def _factors(term: Columns, op: prim.ContractOp) -> list[tuple[Columns, Weights]]:
    """`x @ w`, or `concat(x, h) @ w` as a product for each part. Empty for another contraction."""
    *labels, result = op.labels
    side = 0 if result[-1] in labels[1] else 1
    x, matrix = (term.tensor.builder.tensor(op.operands[s]) for s in (side, 1 - side))
    rows, summed = labels[side][:-1], labels[side][-1:]
    if rows != result[:-1] or sorted(labels[1 - side]) != sorted(summed + result[-1]):
        return []
    if matrix.rank != 2 or summed == result[-1] or (source := Columns.of(x)) is None:
        return []
    factors: list[tuple[Columns, Weights]] = []
    outputs, start = range(term.start, term.start + term.count), 0
    for part in _concatenated(source):
        inputs = range(start, start := start + part.count)
        factors.append((part, Weights(matrix, labels[1 - side].index(result[-1]), outputs, inputs)))
    return factors


def _concatenated(columns: Columns) -> list[Columns]:
    op, tensor = columns.owner, columns.tensor
    if isinstance(op, prim.ConcatOp) and op.axis.value.data == tensor.rank - 1 and columns.is_whole:
        parts = [Columns.of(tensor.builder.tensor(value)) for value in op.inputs]
        if None not in parts:
            return [part for part in parts if part is not None]
    return [columns]
