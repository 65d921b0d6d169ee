"""Resource variables. A handle is known while importing, and leaves nothing in the IR."""

from rnnc.dialects.builder import Builder, Tensor
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.scope import Resource
from rnnc.frontends.tflite.table import entry
from rnnc.frontends.tflite.variables import resource_of
from rnnc.support.errors import CompileError


@entry("CALL_ONCE")
def call_once(node: Node, b: Builder) -> list[Tensor]:
    """Its subgraph has given the variables their initial values."""
    node.ignore("init_subgraph_index")
    return []


@entry("VAR_HANDLE")
def var_handle(node: Node, b: Builder) -> Resource:
    node.ignore("container", "shared_name")
    return resource_of(node.operator)


@entry("READ_VARIABLE", moves=True)
def read_variable(node: Node, b: Builder) -> Tensor:
    if (resource := _resource(node)) not in node.scope.variables:
        raise CompileError(f"the variable {resource.name!r} has no value")
    return node.scope.variables[resource]


@entry("ASSIGN_VARIABLE", moves=True)
def assign_variable(node: Node, b: Builder) -> list[Tensor]:
    node.scope.assign(_resource(node), node.input(1))
    return []


def _resource(node: Node) -> Resource:
    if not node.values or not isinstance(resource := node.values[0], Resource):
        raise CompileError("input 0 must be the handle of a variable")
    return resource
