"""A model of any format, behind one interface. It is read when it is first needed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from xdsl.dialects.builtin import FunctionType, ModuleOp
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects.elements import element_type, tensor_type
from rnnc.dialects.module.convention import State
from rnnc.dialects.module.entry import Signature, entry_function
from rnnc.dialects.module.levels import level_of
from rnnc.dialects.prim import CastOp
from rnnc.frontends.case import Case, Needs
from rnnc.frontends.extent import check_extent
from rnnc.rewrites.streaming.declare_state import declare_state
from rnnc.rewrites.streaming.derive_stream import derive_stream
from rnnc.runtime.interface import Interface, Shapes, TensorInfo
from rnnc.support.errors import CompileError


class Source(ABC):
    @abstractmethod
    def interface(self, shapes: Shapes) -> Interface:
        """As declared: `shapes` only give ranks that it lacks. The outputs' sizes may be wrong."""

    @abstractmethod
    def other_files(self) -> Iterable[Path]:
        """Those that it is read from, beside the model's own."""

    def load(self, case: Case) -> ModuleOp | Needs:
        """A module of the caller's own, to be rewritten."""
        is_derived = bool(case.time_axes) or case.chunk is not None
        if isinstance(module := self._import(case), Needs):
            if is_derived:
                raise CompileError(f"a stream needs ranks and axes that are fixed: {module.reason}")
            return module
        declare_state(module, [State(input, output) for output, input in case.state.items()])
        if is_derived:
            derive_stream(module, case.time_axes, case.chunk)
        return module

    @abstractmethod
    def _import(self, case: Case) -> ModuleOp | Needs: ...


class ModuleSource(Source):
    """A model that is one module, whatever its inputs. `read` gives it, verified."""

    def __init__(
        self, read: Callable[[], ModuleOp], other_files: Callable[[], Iterable[Path]] = tuple
    ):
        self._read = read
        self._other_files = other_files

    @cached_property
    def _module(self) -> ModuleOp:
        check_extent(module := self._read())
        return module

    def interface(self, shapes: Shapes) -> Interface:
        return Interface.of(Signature.of(self._module))

    def other_files(self) -> Iterable[Path]:
        return self._other_files()

    def _import(self, case: Case) -> ModuleOp:
        if case.values:
            raise CompileError("the values of inputs can be fixed only for an ONNX model")
        module = self._module.clone()
        if case.shapes:
            shapes = {name: case.with_open_time(name, x) for name, x in case.shapes.items()}
            inputs = self.interface(shapes).with_input_shapes(shapes).inputs
            # Once a function works on buffers its sizes are set, and only the caller checks these.
            if level_of(module).has_tensors:
                _refine_arguments(module, inputs)
        return module


def _refine_arguments(module: ModuleOp, inputs: Sequence[TensorInfo]) -> None:
    """Retype the arguments, and cast each back for its users until shape inference has run."""
    function = entry_function(module)
    block = function.body.blocks[0]
    for argument, info in zip(block.args, inputs, strict=True):
        refined = tensor_type(element_type(argument), info.static_shape)
        if refined != argument.type:
            cast_op = CastOp.create(result_types=[argument.type], location=function.location)
            argument.replace_all_uses_with(cast_op.results[0])
            cast_op.operands = [Rewriter.replace_value_with_new_type(argument, refined)]
            Rewriter.insert_op(cast_op, InsertPoint.at_start(block))
    results = function.function_type.outputs.data
    function.function_type = FunctionType.from_lists(block.arg_types, results)
