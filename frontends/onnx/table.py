"""The table of ONNX ops. Every module of `ops/` adds entries to it.

@entry("LeakyRelu")
def leaky_relu(node: Node, b: Builder) -> Tensor:
    x = node.input(0)
    return b.where(x < 0, x * node.number("alpha", 0.01), x)
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from rnnc.dialects.builder import Builder, Tensor
from rnnc.frontends.onnx.node import Node
from rnnc.support.registry import Table

Outputs: TypeAlias = Tensor | Sequence[Tensor | None]
"""One that the node does not want may be `None`, or left off the end."""

Entry: TypeAlias = Callable[[Node, Builder], Outputs]
_Entry = TypeVar("_Entry", bound=Entry)

ENTRIES = Table[str, Entry]("rnnc.frontends.onnx.ops")


def entry(*op_types: str) -> Callable[[_Entry], _Entry]:
    """Register a function that imports these ops, at every opset.

    An attribute that it does not read is refused. An error that it raises is located at the node.
    """

    def register(function: _Entry) -> _Entry:
        for op_type in op_types:
            ENTRIES.add(op_type, function)
        return function

    return register
