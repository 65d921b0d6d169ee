"""A trace holds only for some sizes of its inputs. The compiled model refuses the others."""

import ast
import math
import re
from collections.abc import Iterator, Mapping
from functools import partial, reduce
from typing import Any

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.symbolic import Size
from rnnc.frontends.torch.program import Dimension, Node, Program, walk
from rnnc.frontends.torch.table import ENTRIES, Call
from rnnc.support.errors import CompileError

_OPERATORS: Mapping[type[ast.AST], str] = {
    ast.USub: "neg",
    ast.Not: "sym_not",
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Pow: "pow",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.And: "and_",
    ast.Or: "or_",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.GtE: "ge",
    ast.Gt: "gt",
    ast.LtE: "le",
    ast.Lt: "lt",
}
_FUNCTIONS = ("sym_float", "_sym_sqrt", "trunc", "floor", "ceil", "round")
_SIZE_OF_INPUT = re.compile(r"(\bL\[[\w'.\[\]]*)\.size\(\)\[(\d+)\]")
_STRIDE = re.compile(r"\.(stride|storage_offset)\(")


def require_traced_sizes(b: Builder, program: Program, inputs: Mapping[str, Tensor]) -> None:
    roots: dict[str, tuple[str, Size]] = {}
    for name, x in inputs.items():
        for axis, dimension in enumerate(program.inputs[name].shape):
            if isinstance(dimension, Dimension):
                _require_dimension(
                    b, f"axis {axis} of input {name!r}", x.shape[axis], dimension, roots
                )
    guards = [*program.branches, *_binding_guards(program)]
    _refuse_namesakes(program)
    for guard in dict.fromkeys(map(_normalized, guards)):
        shown = re.sub(r"L\['(\w+)'\]", r"\1", guard).replace(".size()", ".shape")
        try:
            holds = _evaluate(b, ast.parse(guard, mode="eval").body, inputs)
        except CompileError:
            message = f"the export depends on {shown}, which cannot be checked"
            raise CompileError(f"{message}: make those sizes static") from None
        b.require(holds - 1, f"the export holds only where {shown}")


def _refuse_namesakes(program: Program) -> None:
    """Parameters `H` and `h` become the inputs `h` and `h_1`, in their order. A guard has `H`."""
    for path, _ in _SIZE_OF_INPUT.findall(" ".join([*program.branches, *program.guards])):
        if f"{(name := _input_name(path))}_1" in program.inputs:
            raise CompileError(
                f"the export depends on a size of {name!r} or of '{name}_1', "
                "and does not tell which: give those parameters names that differ more"
            )


def _normalized(code: str) -> str:
    return ast.unparse(ast.parse(code))


def _binding_guards(program: Program) -> Iterator[str]:
    """All but those that come from working out strides.

    For that PyTorch takes each dynamic size of a tensor to be other than 1, and lets 1 through all
    the same. Any other `... != 1`, such as `steps % 3 != 1`, is the outcome of a branch.
    """
    results = (x for node in walk(program.nodes) for x in node.results if x)
    tensors = [*program.inputs.values(), *results]
    formulas = {size.formula for x in tensors for size in x.shape if isinstance(size, Dimension)}
    sizes = set(map(_normalized, formulas))

    def formula(access: re.Match[str]) -> str:
        x = program.inputs.get(_input_name(access[1]))
        size = x and x.shape[int(access[2])]
        return f"({size.formula})" if isinstance(size, Dimension) else access[0]

    def counts_elements(tree: ast.expr) -> bool:
        if isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Mult):
            return counts_elements(tree.left) and counts_elements(tree.right)
        return isinstance(tree, ast.Constant) or ast.unparse(tree) in sizes

    for guard in program.guards:
        match ast.parse(_SIZE_OF_INPUT.sub(formula, guard), mode="eval").body:
            case ast.Compare(count, [ast.NotEq()], [ast.Constant(1)]) if counts_elements(count):
                continue
            case _:
                if not _STRIDE.search(guard):
                    yield guard


def _require_dimension(
    b: Builder, what: str, size: Size, dimension: Dimension, roots: dict[str, tuple[str, Size]]
) -> None:
    """`roots` has the value of each dimension so far, and the axis that it was read from."""
    message = f"{what} has size {{}}, but was exported for"
    b.require(size - dimension.low, f"{message} at least {dimension.low}", size)
    if dimension.high is not None:
        b.require(dimension.high - size, f"{message} at most {dimension.high}", size)
    own = (size - dimension.offset) // dimension.scale
    source, root = roots.setdefault(dimension.name, (what, own))
    expected = root * dimension.scale + dimension.offset
    b.require_equal(size, expected, f"{what} has size {{}}, but {source} implies {{}}")


def _evaluate(b: Builder, tree: ast.expr, inputs: Mapping[str, Tensor]) -> Any:
    """By the table's entries for Python's arithmetic. A guard is never executed."""

    def apply(name: str, *operands: ast.expr) -> Any:
        node = Node(name, f"python.{name}", {}, frozenset(), (), "")
        function = partial(ENTRIES[node.op].function, Call(b, node))
        values = [_evaluate(b, operand, inputs) for operand in operands]
        return function(*values) if len(values) == 1 else reduce(function, values)

    match tree:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.Name("inf") | ast.Attribute(_, "inf"):
            return math.inf
        case ast.Subscript(ast.Call(ast.Attribute(path, "size")), ast.Constant(int(axis))) if (
            x := inputs.get(_input_name(ast.unparse(path)))
        ):
            return x.shape[axis]
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return apply(_OPERATORS[type(op)], operand)
        case ast.BinOp(lhs, op, rhs) | ast.Compare(lhs, [op], [rhs]) if type(op) in _OPERATORS:
            return apply(_OPERATORS[type(op)], lhs, rhs)
        case ast.BoolOp(op, operands):
            return apply(_OPERATORS[type(op)], *operands)
        case ast.Call(ast.Name("max" | "min" as name), operands):
            return apply(f"sym_{name}", *operands)
        case ast.Call(ast.Attribute(_, name) | ast.Name(name), [operand]) if name in _FUNCTIONS:
            return apply(name, operand)
        case _:
            raise CompileError(f"{ast.unparse(tree)} is no arithmetic on sizes")


def _input_name(path: str) -> str:
    """PyTorch names the input `L['state'][0]` `state_0`."""
    return "_".join(re.findall(r"\w+", path)[1:]).lower()
