"""Gives each buffer, a bare pointer, some indices that go with it through calls and loops.

func.call @copy(%x, %y)  ->  func.call @copy(%x, %x.offset, %y, %y.offset)
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from xdsl.dialects import arith, cf, func, scf
from xdsl.dialects.builtin import DenseArrayBase, MemRefType, ModuleOp, i32
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import buffer
from rnnc.lowering.emitter import INDEX, Emitter, Operand, Value
from rnnc.support.errors import CompileError
from rnnc.support.regions import dominators_first

Companions = dict[SSAValue, list[SSAValue]]
Origin = Callable[[Emitter, SSAValue, Companions], Sequence[Operand]]
"""Computes those of a buffer that is not merely handed on, given those of the earlier ones."""

_HANDING_ON = (
    *(func.CallOp, func.ReturnOp, buffer.ForkOp, cf.BranchOp, cf.ConditionalBranchOp),
    *(scf.ForOp, scf.WhileOp, scf.IfOp, scf.YieldOp, scf.ConditionOp),
)


def is_buffer(value: SSAValue) -> bool:
    return isinstance(value.type, MemRefType)


def add_companions(module: ModuleOp, roles: Sequence[str], origin: Origin) -> Companions:
    """One index for each of `roles`. Public and external functions keep their types."""
    functions = [op for op in module.ops if isinstance(op, func.FuncOp)]
    private = {f.sym_name.data for f in functions if f.body.blocks and _is_private(f)}
    walk = _Walk(roles, origin, private)
    for function in functions:
        if function.body.blocks:
            walk.function(function)
    return walk.companions


def _is_private(function: func.FuncOp) -> bool:
    return function.sym_visibility is not None and function.sym_visibility.data == "private"


class _Walk:
    def __init__(self, roles: Sequence[str], origin: Origin, private: set[str]):
        self._roles, self._origin, self._private = roles, origin, private
        self.companions: Companions = {}
        self._prologue = set[Operation]()

    def function(self, function: func.FuncOp) -> None:
        entry = function.body.blocks[0]
        own, e = set(entry.ops), Emitter(InsertPoint(entry, entry.first_op), function.location)
        if not _is_private(function):
            for argument in filter(is_buffer, entry.args):
                self._note(argument, self._origin(e, argument, self.companions), e)
        # What computes the companions of the arguments cannot depend on them.
        self._prologue = set(entry.ops) - own
        self._region(function.body, e)
        returns = (op for op in function.walk() if isinstance(op, func.ReturnOp))
        results = next((op.operand_types for op in returns), function.function_type.outputs.data)
        function.function_type = function.function_type.from_lists(entry.arg_types, results)
        if _is_private(function):
            function.arg_attrs = None

    def _region(self, region: Region, e: Emitter) -> None:
        for block in dominators_first(region.blocks[0]) if region.blocks else ():
            self._arguments(block)
            for op in [op for op in block.ops if op not in self._prologue]:
                for inner in op.regions:
                    self._region(inner, e)
                if any(map(is_buffer, chain(op.operands, op.results))):
                    e.builder.insertion_point, e.location = InsertPoint.after(op), op.location
                    self._op(op, e)

    def _arguments(self, block: Block) -> None:
        for argument in [x for x in block.args if is_buffer(x) and x not in self.companions]:
            after = range(argument.index + 1, argument.index + 1 + len(self._roles))
            self._name(argument, [block.insert_arg(INDEX, position) for position in after])

    def _op(self, op: Operation, e: Emitter) -> None:
        calls = isinstance(op, func.CallOp | buffer.ForkOp)
        if isinstance(op, arith.SelectOp):
            pairs = zip(self.companions[op.lhs], self.companions[op.rhs], strict=True)
            self._note(op.result, [e.select(op.cond, *pair) for pair in pairs], e)
        elif isinstance(op, _HANDING_ON) and (not calls or _callee(op) in self._private):
            self._rebuild(op)
        elif op.regions or op.successors:
            raise CompileError(f"cannot follow a buffer through {op.name}", op.location)
        else:
            for result in filter(is_buffer, op.results):
                self._note(result, self._origin(e, result, self.companions), e)

    def _rebuild(self, op: Operation) -> None:
        properties, extra = dict(op.properties), [INDEX] * len(self._roles)
        if isinstance(op, cf.ConditionalBranchOp):
            counts = [len(self._with(x)) for x in ([op.cond], op.then_arguments, op.else_arguments)]
            properties["operandSegmentSizes"] = DenseArrayBase.from_list(i32, counts)
        new = op.create(
            operands=self._with(op.operands),
            result_types=[t for x in op.results for t in (x.type, *extra * is_buffer(x))],
            properties=properties,
            attributes=op.attributes,
            location=op.location,
            successors=op.successors,
            regions=[op.detach_region(region) for region in op.regions],
        )
        results, kept = iter(new.results), list[SSAValue]()
        for old in op.results:
            kept.append(result := next(results))
            result.name_hint = old.name_hint
            if is_buffer(result):
                self._name(result, [next(results) for _ in self._roles])
        Rewriter.replace_op(op, new, kept)

    def _with(self, values: Iterable[SSAValue]) -> list[SSAValue]:
        return [x for value in values for x in (value, *self.companions.get(value, ()))]

    def _note(self, buffer: SSAValue, companions: Sequence[Operand], e: Emitter) -> None:
        values: list[Value] = [e.value(x) for x in companions]
        self.companions[buffer] = [x.ssa for x in values]

    def _name(self, buffer: SSAValue, companions: list[SSAValue]) -> None:
        self.companions[buffer] = companions
        for role, value in zip(self._roles, companions, strict=True):
            value.name_hint = f"{buffer.name_hint or 'buffer'}.{role}"


def _callee(op: Operation) -> str:
    assert isinstance(op, func.CallOp | buffer.ForkOp)
    return op.callee.string_value()
