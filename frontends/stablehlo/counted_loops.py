"""`lax.scan` and `fori_loop` are exported as a `while` that counts. This finds the scan in it.

while (i < n) { ys[i], h = f(xs[i], h); i += 1 }  ->  h, ys = scan (h), inputs = (xs)
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import i32, i64

from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size, at_least, maximum, substitute, symbol, symbols_in
from rnnc.frontends.stablehlo.program import Node, Region, Value
from rnnc.frontends.stablehlo.table import Scope

_STEP = "step"
_KEEP_ELEMENTS = ("reshape", "convert", "broadcast_in_dim")


@dataclass(frozen=True)
class _Walk:
    """An index that goes through an axis, one entry for each step."""

    axis: int
    first: Size
    direction: int


class _Indices:
    """The small integer tensors of a loop's body, as sizes that hold the number of the step."""

    def __init__(self, scope: Scope, counter: Value, first: Size, steps: Size):
        self._scope, self.steps = scope, steps
        self._known: dict[Value, Shape | None] = {counter: (first + symbol(_STEP),)}

    def of(self, value: Value) -> Shape | None:
        if value not in self._known:
            is_small = len(value.shape) <= 1 and all(n is not None and n <= 16 for n in value.shape)
            self._known[value] = self._compute(value) if is_small else None
        return self._known[value]

    def _compute(self, value: Value) -> Shape | None:
        node = value.node
        if node is not None and node.op == "compare":
            return self._below_zero(node)
        # A narrower integer might wrap round.
        if value.element not in (i32, i64):
            return None
        if value in self._scope.values:
            return self._scope[value].items()
        operands = [x for x in map(self.of, node.operands if node else ()) if x is not None]
        if node is None or len(operands) < len(node.operands):
            return None
        if node.op == "concatenate" or (node.op in _KEEP_ELEMENTS and value.shape in ((), (1,))):
            return tuple(size for sizes in operands for size in sizes)
        if len(set(map(len, operands))) != 1:
            return None
        lanes = list(zip(*operands, strict=True))
        if node.op in ("add", "subtract"):
            return tuple(a + b if node.op == "add" else a - b for a, b in lanes)
        if node.op == "select" and all(flag == 0 for flag, _, _ in lanes):
            return operands[2]
        if node.op == "clamp" and all(self._within(x, low, high) for low, x, high in lanes):
            return operands[1]
        return None

    def _below_zero(self, node: Node) -> Shape | None:
        """JAX lets a negative index count from the end, by a test that this finds false."""
        index, bound = map(self.of, node.operands)
        if node.attributes["comparison_direction"] != "LT" or index is None or bound != (0,):
            return None
        return (0,) if at_least(self._ends(index[0])[0], 0) else None

    def _ends(self, index: Size) -> tuple[Size, Size]:
        """The least and the greatest value. `_compute` makes only linear indices."""
        first, last = (substitute(index, {_STEP: step}) for step in (0, self.steps - 1))
        return (first, last) if at_least(substitute(index, {_STEP: 1}), first) else (last, first)

    def _within(self, index: Size, low: Size, high: Size) -> bool:
        least, greatest = self._ends(index)
        is_fixed = _STEP not in symbols_in(low, high)
        return is_fixed and at_least(least, low) and at_least(high, greatest)

    def walk(self, starts: Sequence[Value], sizes: Sequence[Size], whole: Shape) -> _Walk | None:
        """If the part at `starts` is one entry of an axis of `whole`, and all of the others."""
        vectors = [x for x in map(self.of, starts) if x is not None]
        indices = [index for vector in vectors for index in vector]
        moving = [axis for axis, index in enumerate(indices) if _STEP in symbols_in(index)]
        if len(vectors) < len(starts) or len(moving) != 1:
            return None
        (axis,) = moving
        first = substitute(indices[axis], {_STEP: 0})
        direction = substitute(indices[axis], {_STEP: 1}) - first
        rest = [(indices[a], sizes[a]) == (0, whole[a]) for a in range(len(whole)) if a != axis]
        if not isinstance(direction, int) or abs(direction) != 1 or sizes[axis] != 1:
            return None
        is_inside = self._within(indices[axis], 0, whole[axis] - 1)
        return _Walk(axis, first, direction) if is_inside and all(rest) else None

    def read(self, node: Node) -> _Walk | None:
        if node.op not in ("dynamic_slice", "real_dynamic_slice"):
            return None
        source, *starts = node.operands
        if source not in self._scope.values:
            return None
        if node.op == "dynamic_slice":
            return self.walk(starts, node.attributes["slice_sizes"], self._scope[source].shape)
        first, limits, strides = map(self.of, starts)
        if first is None or limits is None or set(strides or ()) != {1}:
            return None
        sizes = [limit - start for start, limit in zip(first, limits, strict=True)]
        return self.walk(starts[:1], sizes, self._scope[source].shape)

    def write(self, node: Node, whole: Shape) -> _Walk | None:
        """One that fills the tensor. That its parts span the other axes is checked later."""
        _, part, *starts = node.operands
        pairs = zip(part.shape, whole, strict=True)
        walk = self.walk(starts, [size if own is None else own for own, size in pairs], whole)
        return walk if walk and whole[walk.axis] == self.steps else None


def _hoist(scope: Scope, region: Region) -> None:
    """Import in front of the loop what does not change in it."""
    for node in region.nodes:
        if node.results and all(x in scope.values for x in node.reads()):
            scope.run([node])


def _counted(scope: Scope, loop: Node, states: Mapping[int, Tensor]) -> tuple[int, _Indices] | None:
    """The position of the counter, if the loop is `while (i < n) { i += 1 }`."""
    test, body = loop.regions
    compare = test.results[0].node
    if compare is None or compare.attributes.get("comparison_direction") != "LT":
        return None
    counter, limit = compare.operands
    if counter not in test.parameters or counter.element not in (i32, i64):
        return None
    if (position := test.parameters.index(counter)) not in states or limit not in scope.values:
        return None
    (first,), (end,) = states[position].items(), scope[limit].items()
    indices = _Indices(scope, body.parameters[position], first, maximum(end - first, 0))
    is_counter = indices.of(body.results[position]) == (first + symbol(_STEP) + 1,)
    return (position, indices) if is_counter else None


def as_scan(scope: Scope, loop: Node, states: Mapping[int, Tensor]) -> Tensors | None:
    """The last values of `states`, which are the loop's operands that change, by position."""
    b, body = scope.b, loop.regions[1]
    for region in loop.regions:
        _hoist(scope, region)
    if (counted := _counted(scope, loop, states)) is None:
        return None
    (counter, indices), uses = counted, Counter(x for node in body.nodes for x in node.reads())
    uses.update(body.results)
    reads = {node: walk for node in body.nodes if (walk := indices.read(node))}
    writes: dict[int, tuple[Value, _Walk]] = {}
    for position, x in states.items():
        parameter, result = body.parameters[position], body.results[position]
        node, is_alone = result.node, uses[parameter] == uses[result] == 1
        is_update = node and node.op == "dynamic_update_slice" and node.operands[0] is parameter
        if node and is_update and is_alone and (walk := indices.write(node, x.shape)):
            writes[position] = node.operands[1], walk

    walks = [*reads.values(), *(walk for _, walk in writes.values())]
    reverse, steps = bool(walks) and all(walk.direction < 0 for walk in walks), indices.steps
    carried = [position for position in states if position != counter and position not in writes]

    def in_order(rows: Tensor, direction: int) -> Tensor:
        """The rows of a scan that runs backwards lie from its last step to its first."""
        return rows.flip(0) if (direction < 0) != reverse else rows

    def rows_of(node: Node, walk: _Walk) -> Tensor:
        low = walk.first if walk.direction > 0 else walk.first - steps + 1
        rows = scope[node.operands[0]].narrow(walk.axis, low, steps).move_axis(walk.axis, 0)
        return in_order(rows, walk.direction)

    def step(present: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        values = {body.parameters[i]: x for i, x in zip(carried, present, strict=True)}
        for (node, walk), row in zip(reads.items(), rows, strict=False):
            values[node.results[0]] = row[(*[slice(None)] * walk.axis, None)]
        values.update(zip([body.parameters[counter]], rows[len(reads) :], strict=False))
        results = scope.inner(values).compute(body, wanted)
        parts = zip(results[len(carried) :], writes.items(), strict=True)
        return results[: len(carried)], [_row(x, walk, states[i]) for x, (i, (_, walk)) in parts]

    wanted = [*(body.results[i] for i in carried), *(part for part, _ in writes.values())]
    needed = body.needed_for(wanted, {*scope.values, *(node.results[0] for node in reads)})
    inputs, first = [rows_of(*read) for read in reads.items()], states[counter]
    if body.parameters[counter] in {*wanted, *(x for node in needed for x in node.reads())}:
        inputs.append(in_order(b.iota(steps).astype(first.element) + first, 1))
    last, outputs = b.scan(step, [states[i] for i in carried], inputs, steps, reverse)
    results = dict(zip(carried, last, strict=True)) | {counter: first + steps}
    for (position, (_, walk)), rows in zip(writes.items(), outputs, strict=True):
        results[position] = in_order(rows, walk.direction).move_axis(0, walk.axis)
    return [results[position] for position in states]


def _row(part: Tensor, walk: _Walk, whole: Tensor) -> Tensor:
    others = [axis for axis in range(part.rank) if axis != walk.axis]
    for axis in others:
        message = "a loop writes {} entries of an axis of {}, where rnnc took it to write all"
        part.builder.require_equal(part.shape[axis], whole.shape[axis], message)
    return part.transpose(*others)
