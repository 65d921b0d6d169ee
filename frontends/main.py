"""The module that an importer fills."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Block, Region
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.module.convention import State
from rnnc.dialects.module.entry import ENTRY_NAME, INPUT_NAMES, OUTPUT_NAMES, set_strings
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.rewrites.folding import FoldingBuilder
from rnnc.rewrites.patterns.effects import is_dead, release
from rnnc.rewrites.streaming.declare_state import declare_state
from rnnc.support.errors import CompileError
from rnnc.support.locations import named
from rnnc.support.names import identifier
from rnnc.support.regions import defined_by
from rnnc.support.symbols import symbol_names, symbols_of


class Main:
    """The function @main, with a builder that folds what it can."""

    def __init__(self, names: Sequence[str], types: Sequence[Attribute]):
        block = Block(arg_types=types)
        self._function = func.FuncOp(ENTRY_NAME, (types, []), Region(block))
        self._module = ModuleOp([self._function])
        set_strings(self._module, INPUT_NAMES, names)
        self.builder = b = FoldingBuilder(InsertPoint.at_end(block))
        self.arguments = [
            b.tensor(x).named(name) for x, name in zip(block.args, names, strict=True)
        ]

    def add_function(self, hint: str, module: ModuleOp) -> str:
        """Take over what another `Main` has finished, as a private function. Gives its name."""
        names = symbol_names(self._module)
        renamed = {name: names.claim(identifier(hint)) for name in symbols_of(module)}
        for op in module.walk():
            for key, x in op.properties.items():
                if isinstance(x, SymbolRefAttr):
                    op.properties[key] = SymbolRefAttr(renamed[x.string_value()])
            if isinstance(op, func.FuncOp):
                op.sym_name = StringAttr(renamed[op.sym_name.data])
                op.sym_visibility = StringAttr("private")
        Rewriter.inline_block(module.body.block, InsertPoint.at_end(self._module.body.block))
        return renamed[ENTRY_NAME]

    def finish(
        self, names: Sequence[str], results: Sequence[Tensor], states: Sequence[State] = ()
    ) -> ModuleOp:
        """`states` name the results that feed arguments, and give their initial values."""
        set_strings(self._module, OUTPUT_NAMES, names)
        self.builder.insert(func.ReturnOp(*(result.value for result in results)))
        self._function.update_function_type()
        _erase_unused(self._function, self.builder.shapes)
        declare_state(self._module, states)
        return self._module


@contextmanager
def importing(b: Builder, op: str, name: str) -> Generator[None]:
    """What is built or refused meanwhile belongs to the file's node `name`, whose kind is `op`."""
    with b.located(named(name)):
        try:
            yield
        except CompileError as error:
            if error.location is not None:
                raise
            raise type(error)(f"{op}: {error.message}", b.location) from None


def _erase_unused(main: func.FuncOp, shapes: ShapeAnalysis) -> None:
    """Remove what folding left over. An op that may fail at run time stays."""
    ops = list(main.walk())
    attached = set(ops)
    # A branch or a loop body that was tried and given up still counts as a user.
    for op in ops:
        for value in defined_by(op):
            for use in [use for use in value.uses if use.operation not in attached]:
                value.remove_use(use)
    for op in reversed(ops):
        if op.parent is not None and is_dead(op) and not shapes.requirements(op):
            op.parent.erase_op(op)
            release(op)
