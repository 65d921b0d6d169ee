"""Modules of one function, written with the builder."""

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint

from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.module.verification import verify_module


def function_of(build, *arguments, builder=Builder):
    """`@main` gives `build(b, *tensors)`. An argument is an element type and a shape."""
    block = Block(arg_types=[tensor_type(element, shape) for element, shape in arguments])
    function = func.FuncOp("main", (block.arg_types, []), Region(block))
    module, b = ModuleOp([function]), builder(InsertPoint.at_end(block))
    results = build(b, *map(b.tensor, block.args))
    b.insert(func.ReturnOp(*(result.value for result in results)))
    function.update_function_type()
    verify_module(module)
    return module


def by_position(*arrays):
    """The inputs of a module that does not name its own."""
    return {f"input{position}": array for position, array in enumerate(arrays)}
