"""`form-composites`: each op that has a decomposition becomes a `composite.call`."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import composite
from rnnc.dialects.builder import Builder
from rnnc.dialects.tensor_op import TensorOp
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.rewrites.decompose.registry import DECOMPOSITIONS, Decomposition, composite_names
from rnnc.rewrites.patterns import erase_dead_ops
from rnnc.support.errors import CompileError
from rnnc.support.names import check_known, identifier
from rnnc.support.symbols import symbol_names
from rnnc.support.users_code import with_users_line

_Field = TypeVar("_Field")


@dataclass(frozen=True)
class FormCompositesPass(ModulePass):
    """Turn each op that has a decomposition into a composite, or only those in `names`.

    Ops of one kind with the same types and properties share one decomposition.
    """

    name = "form-composites"
    contract = Contract(TENSORS, needs=Form.CHECKED, leaves=Form.COMPOSED)

    names: tuple[str, ...] = ()

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        check_known("composite", self.names, composite_names())
        _Former(op).form(op, self.names)


class _Former:
    def __init__(self, module: ModuleOp):
        self.module = module
        self.symbols = symbol_names(module)
        self.shared: dict[Hashable, str] = {}

    def form(self, root: Operation, names: Sequence[str] = ()) -> None:
        for op in list(root.walk()):
            meaning = DECOMPOSITIONS.get(type(op))
            if isinstance(op, TensorOp) and meaning and (not names or meaning.name in names):
                Rewriter.replace_op(op, self._call(op, meaning))

    def _call(self, op: TensorOp, meaning: Decomposition) -> composite.CallOp:
        key = (op.name, op.operand_types, op.result_types, frozenset(op.properties.items()))
        if key not in self.shared:
            self.shared[key] = self._define(op, meaning).sym_name.data
        call = composite.CallOp.of(
            meaning.name,
            meaning.version_of(op),
            _inputs(op),
            op.own_properties(),
            [name for name, _ in _named(op, op.get_irdl_definition().results)],
            self.shared[key],
            op.result_types,
        )
        call.location = op.location
        call.attributes.update(op.attributes)
        return call

    def _define(self, op: TensorOp, meaning: Decomposition) -> func.FuncOp:
        block = Block(arg_types=op.operand_types)
        for argument, (name, _) in zip(block.args, _inputs(op), strict=True):
            argument.name_hint = identifier(name)
        symbol = self.symbols.claim(meaning.name)
        types = (op.operand_types, op.result_types)
        function = func.FuncOp(symbol, types, Region(block), "private")
        self.module.body.block.add_op(function)
        try:
            _fill(block, type(op), op.properties, op.result_types, meaning)
            erase_dead_ops(function)
            self.form(function)
        except CompileError as error:
            message = with_users_line(error).message
            raise CompileError(f"{op.name}: {message}", op.location) from None
        return function


def _fill(
    block: Block,
    kind: type[TensorOp],
    properties: Mapping[str, Attribute],
    types: Sequence[Attribute],
    meaning: Decomposition,
) -> None:
    """Build the decomposition of such an op on the block's arguments."""
    b = Builder(InsertPoint.at_end(block))
    stand_in = kind.create(operands=block.args, result_types=types, properties=properties)
    results = meaning.build(stand_in, b)
    b.insert(func.ReturnOp(*(b.cast(x, t).value for x, t in zip(results, types, strict=True))))
    stand_in.drop_all_references()


def _inputs(op: TensorOp) -> list[tuple[str, SSAValue]]:
    return list(_named(op, op.get_irdl_definition().operands))


def _named(op: TensorOp, fields: Sequence[tuple[str, _Field]]) -> Iterator[tuple[str, SSAValue]]:
    """The values that `op` has for `fields`. Those of a variadic field are numbered."""
    for name, _ in fields:
        group: SSAValue | Sequence[SSAValue] | None = getattr(op, name)
        if isinstance(group, SSAValue):
            yield name, group
        elif group is not None:
            yield from ((f"{name}{position}", value) for position, value in enumerate(group))
