"""Elementwise ops of plug-ins: one function says all that `prim` says in a class and a lowering."""

import inspect
import re
from collections.abc import Callable
from typing import ClassVar, Literal, get_args

from numpy.typing import ArrayLike
from xdsl.dialects.builtin import TensorType
from xdsl.irdl import irdl_op_definition, operand_def

from rnnc.dialects.prim.elementwise import ADDED_OPS, ElementwiseOp
from rnnc.lowering.elementwise.expansions import expansion
from rnnc.lowering.emitter import Emitter, Value
from rnnc.support.errors import CompileError

# A `Value` takes every integer to be signed.
Elements = Literal["floats", "signed integers", "signed numbers", "bools"]


def elementwise_op(
    name: str, *, numpy: Callable[..., ArrayLike], elements: Elements = "floats", cost: float = 1.0
) -> Callable[[Callable[..., object]], type[ElementwiseOp]]:
    """Make an op's class of `function(e, *operands)`, which emits it for scalars or vectors.

    `numpy` is what it means. The operands and the result have one type, from `elements`, and a
    vector takes `cost` cycles. The function must not trap: idle lanes may hold anything.
    """
    if not re.fullmatch(r"[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)+", name):
        raise CompileError(f"an op's name is as 'dialect.op', in lower case; found {name!r}")
    if elements not in get_args(Elements):
        raise CompileError(f"{name}: elements must be one of {get_args(Elements)}")

    def define(function: Callable[..., object]) -> type[ElementwiseOp]:
        kinds = [parameter.kind for parameter in inspect.signature(function).parameters.values()]
        if len(kinds) < 2 or max(kinds) > inspect.Parameter.POSITIONAL_OR_KEYWORD:
            raise CompileError(f"{name}: the function must take an Emitter, and then each operand")

        def expand(op: ElementwiseOp, e: Emitter, *operands: Value) -> Value:
            lanes = next((x.lanes for x in operands if x.lanes is not None), None)
            result = function(e, *(e.broadcast(x, lanes) for x in operands))
            element = operands[0].element
            found = result.element if isinstance(result, Value) else type(result).__name__
            if not isinstance(result, Value) or found != element:
                raise CompileError(f"{name} must expand to {element}, found {found}", op.location)
            return result

        constants = {"NUMPY": numpy, "DOMAIN": elements, "COST": cost}
        fields = {
            "name": name,
            "__doc__": function.__doc__,
            "__module__": function.__module__,
            "__annotations__": dict.fromkeys(constants, ClassVar),
            **constants,
            **{f"input{i}": operand_def(TensorType) for i in range(len(kinds) - 1)},
        }
        kind = irdl_op_definition(type(function.__name__, (ElementwiseOp,), fields))
        ADDED_OPS.add(name, kind)
        expansion.add(kind, expand)
        return kind

    return define
