"""Shape inference with constant folding.

One sweep builds anew, with a builder that folds, each op that is not as it would be built.
Whatever is learnt of an op is there when its users are reached, so that is the fixed point.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from xdsl.context import Context
from xdsl.dialects import func, scf
from xdsl.dialects.builtin import IndexType, MemRefType, ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import IsTerminator

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.elements import as_tensor_type, declared_shape, is_tensor, tensor_type
from rnnc.dialects.module.levels import is_tensor_function
from rnnc.dialects.shape_analysis.outcomes import static_fact
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.size_syntax import HoldsSizes
from rnnc.dialects.symbolic import at_least, differ, symbols_in
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.folding import Folder, FoldingBuilder, may_fold
from rnnc.rewrites.patterns import erase_dead_ops
from rnnc.rewrites.shapes.insert_checks import insert_checks
from rnnc.support.regions import blocks_of, defined_by, read_by
from rnnc.support.symbols import references, references_inside

_Branch: TypeAlias = tuple[Block, Tensors]
_Sized = TypeVar("_Sized", bound=HoldsSizes)


@dataclass(frozen=True)
class InferShapesPass(ModulePass):
    """Give each value its most static type, folding constants and known branches on the way.

    Sizes are rewritten over the symbols that they come from. A contradiction is an error; in a
    branch that may not be taken, it becomes a check that fails there.
    """

    name = "infer-shapes"
    contract = Contract(TENSORS, leaves=Form.SHAPED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        called, folder = set(references_inside(op)), Folder(op)
        for function in filter(is_tensor_function, op.ops):
            _rebuild(function, folder, keep_signature=function.sym_name.data in called)


def _rebuild(function: func.FuncOp, folder: Folder, keep_signature: bool) -> None:
    *ops, end = function.body.block.ops
    b = FoldingBuilder(InsertPoint.before(end), folder=folder)
    rebuilder = _Rebuilder(b, function)
    replaced = [op for op in ops if rebuilder.update(op)]
    b.location, results = end.location, rebuilder.tensors(end.operands)
    if keep_signature:
        results = list(map(b.cast, results, function.function_type.outputs))
    end.operands = [result.value for result in results]
    for op in reversed(replaced):
        b.shapes.forget(op)
        Rewriter.erase_op(op)
    function.update_function_type()
    insert_checks(function, b.shapes)
    erase_dead_ops(function)


@dataclass
class _Rebuilder:
    b: FoldingBuilder
    function: func.FuncOp
    _tensors: dict[SSAValue, Tensor] = field(default_factory=dict[SSAValue, Tensor])
    """What stands for each value that is still in use, but was built anew."""
    _in_loop: bool = False
    """Whether the block being built is the body of a loop, which may not run."""

    def update(self, op: Operation) -> bool:
        """Build an op of the function's own block anew, in front of it, unless it can stay."""
        is_typed = False
        with suppress(ShapeError):
            if self._is_settled(op):
                return False
            is_typed = self._is_typed(op)
        self.b.location = op.location
        with self.b.at(InsertPoint.before(op)):
            folded = self.b.folded(op) if is_typed and isinstance(op, TensorOp) else None
            self._bind(op, op.results, folded or self._op(op))
        for result in op.results:
            if self._tensors[result].value.type == result.type:
                result.replace_all_uses_with(self._tensors.pop(result).value)
        return True

    def _is_settled(self, op: Operation) -> bool:
        """Whether building `op` anew is sure to give the same."""
        if isinstance(op, TensorOp) and not op.regions:
            return self._is_typed(op) and not may_fold(op, self.b.shapes)
        if self._reads_rebuilt(op):
            return False
        if op.regions:
            return self._keeps_its_form(op) and all(
                self._is_settled(inner) for block in blocks_of(op) for inner in block.ops
            )
        return isinstance(op, (prim.YieldOp, scf.YieldOp))

    def _reads_rebuilt(self, op: Operation) -> bool:
        return bool(self._tensors) and not self._tensors.keys().isdisjoint(op.operands)

    def _is_typed(self, op: Operation) -> bool:
        """Whether building `op` anew is sure to give the same, unless it folds."""
        return (
            isinstance(op, TensorOp)
            and not (op.regions or isinstance(op, (prim.CastOp, prim.CheckOp)))
            and not self._reads_rebuilt(op)
            and not any(isinstance(value.type, IndexType) for value in op.operands)
            and self.b.shapes.inferred_types(op) == op.result_types
            and not self.b.shapes.requirements(op)
        )

    def _keeps_its_form(self, op: Operation) -> bool:
        """Whether a scan or a branch has only static sizes, and does all that it says."""
        shapes = self.b.shapes
        if not all(static_fact(value.type) for value in defined_by(op)) or shapes.requirements(op):
            return False
        if isinstance(op, prim.ScanOp):
            return not op.sizes and not any(map(op.keeps_state, range(len(op.states))))
        known = shapes.elements(op.cond) if isinstance(op, scf.IfOp) else None
        return known is not None and not isinstance(known.item(), int)

    def block(self, block: Block, arguments: Tensors) -> list[Tensor]:
        """Build the ops of `block`, and give what it yields."""
        outer = self.b.location
        try:
            self._bind(block.parent_op() or self.function, block.args, arguments)
            for op in block.ops:
                if op.has_trait(IsTerminator):
                    return self.tensors(op.operands)
                self.b.location = op.location
                self._bind(op, op.results, self._op(op))
            return []
        finally:
            self.b.location = outer

    def _tensor(self, value: SSAValue) -> Tensor:
        return self._tensors.get(value) or self.b.tensor(value)

    def tensors(self, values: Sequence[SSAValue]) -> list[Tensor]:
        return list(map(self._tensor, values))

    def _bind(self, op: Operation, values: Sequence[SSAValue], tensors: Tensors) -> None:
        for value, tensor in zip(values, tensors, strict=True):
            self._tensors[value] = tensor = self._refined(op, tensor, value)
            if tensor.value.name_hint is None:
                tensor.value.name_hint = value.name_hint

    def _refined(self, op: Operation, tensor: Tensor, like: SSAValue) -> Tensor:
        """`tensor`, with every static size that the analysis or the type of `like` has."""
        if not is_tensor(like) or (tensor.value.type is like.type and static_fact(like.type)):
            return tensor
        shape = list(tensor.shape)
        for axis, static in enumerate(declared_shape(like)):
            if static is not None and differ(shape[axis], static):
                found = f"axis {axis} has size {shape[axis]}, but its type says {static}"
                raise ShapeError(f"{op.name}: {found}", op.location)
            shape[axis] = shape[axis] if static is None else static
        return self.b.cast(tensor, tensor_type(tensor.element, shape))

    def _op(self, op: Operation) -> Tensors:
        match op:
            case prim.CastOp():
                return self.tensors(op.operands)
            case prim.CheckOp():
                self._check(op)
                return []
            case prim.ScanOp():
                return self._scan(op)
            case prim.WhileOp():
                return self._while(op)
            case scf.IfOp() if all(map(as_tensor_type, op.result_types)):
                return self._if(op)
            case _ if any(isinstance(type, MemRefType) for type in op.result_types):
                return self._kept(op)
            case TensorOp() if not op.regions and not references(op):
                return self._with_rule(op)
            case TensorOp():
                return self._retyped(op)
            case _:
                return self._kept(op)

    def _kept(self, op: Operation) -> Tensors:
        return [self.b.tensor(result) for result in self._clone(op, kept_types=True).results]

    def _resolved(self, op: TensorOp, template: _Sized) -> _Sized:
        """A property of `op`, in terms of what stands for its size operands."""
        return self.b.shapes.resolve(template, [x.value for x in self.tensors(op.size_operands)])

    def _fields(self, op: TensorOp) -> dict[str, object]:
        fields: dict[str, object] = {
            name: self._resolved(op, value) if isinstance(value, HoldsSizes) else value
            for name, value in op.own_properties().items()
        }
        for name, group in op.operand_groups().items():
            if group is not None:
                single = isinstance(group, SSAValue)
                fields[name] = self._tensor(group) if single else self.tensors(group)
        return fields

    def _with_rule(self, op: TensorOp) -> Tensors:
        results = self.b.ops(type(op), regions=(), **self._fields(op))
        if results and isinstance(owner := results[0].value.owner, type(op)):
            owner.attributes.update(op.attributes)
        return results

    def _retyped(self, op: TensorOp) -> Tensors:
        """An op whose rule reads a region or a function is inferred where it stands."""
        copy = self._clone(op, kept_types=False)
        for result, shape in [(r, self.b.shapes.shape(r)) for r in copy.results]:
            if (tensor := as_tensor_type(result.type)) is not None:
                Rewriter.replace_value_with_new_type(
                    result, tensor_type(tensor.element_type, shape)
                )
        return [self.b.tensor(result) for result in copy.results]

    def _clone(self, op: Operation, kept_types: bool) -> Operation:
        """What has no shape rule, or is not rebuilt, must see values under their old types."""
        operands: dict[SSAValue, SSAValue] = {}
        for value in dict.fromkeys(read_by(op)):
            tensor = self._tensor(value)
            needs_cast = kept_types or value not in op.operands
            operands[value] = (self.b.cast(tensor, value.type) if needs_cast else tensor).value
        return self.b.insert(op.clone(operands))

    def _check(self, op: prim.CheckOp) -> None:
        margins, details = (self._resolved(op, s).data for s in (op.margins, op.details))
        if self._in_loop and any(at_least(-1, margin) for margin in margins):
            self._with_rule(op)
        else:
            self.b.require(margins, op.message.data, *details)

    def _nested(self, block: Block, arguments: Tensors, in_loop: bool) -> list[Tensor]:
        outer, self._in_loop = self._in_loop, in_loop
        try:
            return self.block(block, arguments)
        finally:
            self._in_loop = outer

    def _states(self, op: prim.ScanOp | prim.WhileOp) -> list[Tensor]:
        pairs = zip(self.tensors(op.states), op.body.block.args, strict=False)
        return [self._refined(op, state, argument) for state, argument in pairs]

    def _step(self, op: prim.ScanOp | prim.WhileOp, states: Tensors, rows: Tensors) -> Tensors:
        """The body. A state that it hands on as it is keeps all that is known of it."""
        starts = self.tensors(op.states)
        states = [starts[i] if op.keeps_state(i) else state for i, state in enumerate(states)]
        return self._nested(op.body.block, [*states, *rows], in_loop=True)

    def _scan(self, op: prim.ScanOp) -> Tensors:
        def body(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
            values = self._step(op, states, rows)
            return values[: len(states)], values[len(states) :]

        (steps,) = self._resolved(op, op.steps).data
        reverse = bool(op.reverse.value.data)
        tiling = {"prefetch": op.prefetch, "parts": op.parts and self._resolved(op, op.parts)}
        operands = self._states(op), self.tensors(op.inputs)
        last, outputs = self.b.scan(body, *operands, steps, reverse, **tiling)
        return self._results(op, last, outputs)

    def _while(self, op: prim.WhileOp) -> Tensors:
        def body(states: Tensors) -> tuple[Tensor, Tensors, Tensors]:
            again, *values = self._step(op, states, ())
            pairs = zip(values, op.body.block.args, strict=False)
            following = [self._refined(op, value, argument) for value, argument in pairs]
            return again, following, values[len(states) :]

        last, outputs = self.b.while_loop(self._tensor(op.condition), body, self._states(op))
        return self._results(op, last, outputs)

    def _results(self, op: prim.ScanOp | prim.WhileOp, last: Tensors, outputs: Tensors) -> Tensors:
        for tensor in (*last, *outputs)[:1]:
            if isinstance(tensor.value.owner, Operation):
                tensor.value.owner.attributes.update(op.attributes)
        starts = self.tensors(op.states)
        return [*(starts[i] if op.keeps_state(i) else x for i, x in enumerate(last)), *outputs]

    def _if(self, op: scf.IfOp) -> Tensors:
        condition = self._tensor(op.cond)
        blocks = [region.first_block or Block() for region in op.regions]
        known = self.b.shapes.elements(condition.value)
        if known is not None and isinstance(taken := known.item(), int):
            return self.block(blocks[0 if taken else 1], ())
        outcomes = [self._branch(block) for block in blocks]
        whole = [tensors for _, tensors in outcomes if not isinstance(tensors, ShapeError)]
        branches: list[_Branch] = []
        for block, tensors in outcomes:
            if isinstance(tensors, ShapeError):
                if not whole:
                    raise tensors
                tensors = self._fail(block, tensors, whole[0], [inner for inner, _ in outcomes])
            branches.append((block, tensors))
        return self.b.choose(condition, *branches)

    def _branch(self, old: Block) -> tuple[Block, Tensors | ShapeError]:
        block = Block()
        with self.b.at(InsertPoint.at_end(block)):
            try:
                return block, self._nested(old, (), in_loop=False)
            except ShapeError as error:
                return block, error

    def _fail(
        self, block: Block, error: ShapeError, like: Tensors, branches: Sequence[Block]
    ) -> Tensors:
        """End `block` with `error`, and yield zeros that do not blur the other branch's shapes."""
        b, outer = self.b, self.b.location

        def is_visible(name: str) -> bool:
            owner = b.shapes.origins[name].value.owner
            return not any(branch.is_ancestor(owner) for branch in branches)

        with b.at(InsertPoint.at_end(block)):
            b.location = error.location or outer
            b.fail(error.message)
            b.location = outer
            shapes = [
                [s if all(map(is_visible, symbols_in(s))) else 0 for s in x.shape] for x in like
            ]
            return [b.full(shape, 0, x.element) for shape, x in zip(shapes, like, strict=True)]
