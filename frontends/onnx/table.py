"""The table of ONNX ops. Every module of `ops/` adds entries to it, and so may a plug-in."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from rnnc.dialects.builder import Builder, Tensor
from rnnc.frontends.onnx.lists import TensorList
from rnnc.frontends.onnx.node import Node
from rnnc.support.registry import Table

Outputs: TypeAlias = Tensor | TensorList | Sequence[Tensor | TensorList | None]
"""One that the node does not want may be `None`, or left off the end."""

Entry: TypeAlias = Callable[[Node, Builder], Outputs]
_Entry = TypeVar("_Entry", bound=Entry)

ENTRIES = Table[tuple[str, str], Entry]("rnnc.frontends.onnx.ops")
"""By domain and op type."""

OPSETS = range(7, 30)
"""Those of the default domain that rnnc's own entries were written for."""

ORT = "com.microsoft"
"""The domain of ONNX Runtime's own ops, which has only opset 1."""


def canonical(domain: str) -> str:
    return "" if domain == "ai.onnx" else domain


def onnx_op(domain: str, op_type: str, *more_op_types: str) -> Callable[[_Entry], _Entry]:
    """Register a function that imports an op, at every opset. ONNX's own domain is "".

        @onnx_op("lab.ops", "Twice")
        def twice(node, b):
            return node.input(0) * 2

    An attribute that it does not read is refused. A `CompileError` that it raises is located at
    the node. In a branch, a `ShapeError` waits for a call that takes the branch.
    """
    if not all(type(name) is str for name in (domain, op_type, *more_op_types)):
        raise TypeError('onnx_op takes a domain and an op type, as in onnx_op("lab.ops", "Twice")')

    def register(function: _Entry) -> _Entry:
        for name in (op_type, *more_op_types):
            ENTRIES.add((canonical(domain), name), function)
        return function

    return register
