"""If. Only a branch that can be taken is imported."""

from collections.abc import Sequence
from typing import TypeAlias

from xdsl.ir import Block
from xdsl.rewriter import InsertPoint

from rnnc.dialects.builder import Builder, Tensors
from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.onnx.carrying import Form, form_of
from rnnc.frontends.onnx.lists import Value
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import condition_in
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.onnx.undecided import decided
from rnnc.frontends.operations.checks import truth
from rnnc.support.errors import CompileError

_Branch: TypeAlias = tuple[Block, Sequence[Value]]


@onnx_op("", "If")
def if_(node: Node, b: Builder) -> Sequence[Value]:
    condition = condition_in(node.input(0))
    holds, graphs = truth(condition), (node.graph("then_branch"), node.graph("else_branch"))
    if any(len(graph.output) != node.output_count for graph in graphs):
        raise CompileError(f"each branch must have the node's {node.output_count} outputs")
    if isinstance(holds, int):
        return node.scope.import_graph(graphs[0 if holds else 1], {})

    def attempt(position: int) -> _Branch | ShapeError:
        try:
            with b.at(InsertPoint.at_end(block := Block())):
                return block, node.scope.import_graph(graphs[position], {})
        except ShapeError as error:
            return error

    # A branch that contradicts the shapes round it is meant for other inputs.
    match attempt(0), attempt(1):
        case ShapeError() as error, ShapeError():
            raise error
        case ShapeError() as error, tuple() as branch:
            b.require(-holds, str(error))
            return _inline(b, branch)
        case tuple() as branch, ShapeError() as error:
            b.require(holds - 1, str(error))
            return _inline(b, branch)
        case tuple() as first, tuple() as second:
            forms = list(map(form_of, first[1], second[1]))
            on_true, on_false = (_as_tensors(b, branch, forms) for branch in (first, second))
            if _ranks(on_true[1]) != _ranks(on_false[1]):
                decided(b, [holds], "the rank after an If")
            chosen = iter(b.choose(condition, on_true, on_false))
            return [form.restored(b, chosen) for form in forms]


def _as_tensors(b: Builder, branch: _Branch, forms: Sequence[Form]) -> tuple[Block, Tensors]:
    block, values = branch
    with b.at(InsertPoint.at_end(block)):
        pairs = zip(forms, values, strict=True)
        return block, [x for form, value in pairs for x in form.flattened(value)]


def _ranks(tensors: Tensors) -> list[int]:
    return [tensor.rank for tensor in tensors]


def _inline(b: Builder, branch: _Branch) -> Sequence[Value]:
    block, values = branch
    for op in list(block.ops):
        location = op.location
        b.insert(block.detach_op(op)).location = location
    return values
