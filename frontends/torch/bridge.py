"""Reads PyTorch's objects into a `Program`.

PyTorch is optional, so it is imported by name and has no types. Other modules take it from here.
"""

import logging
import re
import warnings
from collections import OrderedDict
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr
from dataclasses import replace
from importlib import import_module
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any, cast

import ml_dtypes
from xdsl.ir import Attribute

from rnnc.dialects.elements import Array, element_of
from rnnc.frontends.torch.program import Dimension, Node, Program, Recorded, Reference
from rnnc.support.errors import CompileError, Error
from rnnc.support.files import read_bytes
from rnnc.support.locations import named

try:
    torch: Any = import_module("torch")
except ImportError:
    raise CompileError("PyTorch is not installed: pip install 'rnnc[torch]'") from None

_PYTHON: Any = import_module("torch.utils._sympy.printers").PythonPrinter()


@contextmanager
def refusing(what: str) -> Generator[None]:
    """Turn whatever PyTorch raises into a refusal, and keep its chatter from the terminal."""
    level = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(StringIO()):
            yield
    except Error:
        raise
    except Exception as error:
        lines = [line for line in str(error).splitlines() if line.strip()] or [repr(error)]
        raise CompileError(f"{what}: " + "\n".join(lines[:4])) from error
    finally:
        logging.disable(level)


def load_program(path: Path) -> Program:
    content = read_bytes(path)
    with refusing(f"{path} is no file of torch.export.save"):
        exported = torch.export.load(BytesIO(content))
    return read_program(exported)


def read_program(exported: Any) -> Program:
    _refuse_shared_examples(exported)
    # Tracing a program from a file again would lose them.
    guards = list(exported._guards_code)
    if any(map(_has_effects, exported.graph.nodes)):
        # With an empty table no layer is decomposed: only writes are turned into new values.
        with refusing("PyTorch cannot remove the program's in-place ops"):
            exported = exported.run_decompositions({})
    reader = _Reader(exported)
    nodes, inputs, constants = reader.nodes(), dict(reader.inputs()), dict(reader.constants())
    return Program(inputs, constants, nodes, dict(reader.outputs()), guards + exported._guards_code)


def tensors_in(tree: Any) -> set[Any]:
    return set(filter(torch.is_tensor, torch.utils._pytree.tree_leaves(tree)))


def _refuse_shared_examples(exported: Any) -> None:
    examples = torch.utils._pytree.tree_leaves(exported.example_inputs)
    if len(tensors_in(examples)) < sum(map(torch.is_tensor, examples)):
        raise CompileError(
            "the program was exported with one tensor as the example of two inputs, "
            "and so reads only one of them: export it with a copy for each"
        )


def _has_effects(node: Any) -> bool:
    """Whether it writes to a tensor, or is a region such as `no_grad` that may."""
    schema = _schema(node)
    return node.op == "get_attr" or (schema is not None and schema.is_mutable)


class _Reader:
    def __init__(self, exported: Any):
        self.exported = exported
        self.ranges = {str(size): bounds for size, bounds in exported.range_constraints.items()}
        placeholders = exported.graph.find_nodes(op="placeholder")
        self.specs = list(zip(placeholders, exported.graph_signature.input_specs, strict=True))

    def inputs(self) -> Iterator[tuple[str, Recorded]]:
        """An argument that is no tensor has been fixed by the export, unless it is dynamic."""
        for node, spec in self.specs:
            value = node.meta.get("val")
            if spec.kind.name == "USER_INPUT" and (recorded := self._recorded(value)) is not None:
                yield node.name, recorded
            elif node.users and not isinstance(value, torch.Tensor):
                raise CompileError(f"input {node.name!r} must be a tensor")

    def constants(self) -> Iterator[tuple[str, Array]]:
        tensors = {**self.exported.state_dict, **self.exported.constants}
        for node, spec in self.specs:
            if spec.kind.name != "USER_INPUT" and node.users:
                with refusing(f"cannot read the values of {spec.target!r}"):
                    yield node.name, _array(tensors[spec.target])

    def outputs(self) -> Iterator[tuple[str, object]]:
        """An output in a dictionary takes the name of its key."""
        (values,), results = self.exported.graph.output_node().args, list[Any]()
        for value, spec in zip(values, self.exported.graph_signature.output_specs, strict=True):
            if spec.kind.name == "USER_OUTPUT":
                results.append(value)
            elif spec.kind.name != "USER_INPUT_MUTATION":
                raise CompileError(
                    f"the module writes to {spec.target!r}: call .eval() on it, "
                    "and pass any state in and out as tensors"
                )
        keys = _keys(self.exported.call_spec.out_spec)
        present = [(position, value) for position, value in enumerate(results) if value is not None]
        for count, (position, value) in enumerate(present):
            yield keys[position] if keys else f"output{count}", _plain(value)

    def nodes(self) -> list[Node]:
        calls = (node for node in self.exported.graph.nodes if node.op == "call_function")
        nodes = {node: self._node(node) for node in calls if node.users or node.is_impure()}
        for node in reversed(nodes):
            readers = [nodes[user] for user in node.users if user in nodes]
            nodes[node] = replace(nodes[node], readers=readers)
        return list(nodes.values())

    def _node(self, node: Any) -> Node:
        op, path, value = _op_name(node), _module_path(node), node.meta.get("val")
        arguments, defaulted = _bound(node)
        values = cast(list[Any], value) if isinstance(value, list | tuple) else [value]
        is_pointwise = torch.Tag.pointwise in getattr(node.target, "tags", ())
        try:
            results = [self._recorded(value) for value in values]
            promoted = _promoted(arguments) if is_pointwise else None
        except CompileError as error:
            raise CompileError(f"{op}: {error.message}", named(path)) from None
        arguments = {name: _plain(argument) for name, argument in arguments.items()}
        return Node(
            node.name, op, arguments, frozenset(defaulted), results, path, is_pointwise, promoted
        )

    def _recorded(self, value: Any) -> Recorded | None:
        if not isinstance(value, torch.Tensor):
            return None
        return Recorded(_element(value.dtype), [self._size(size) for size in value.shape])

    def _size(self, size: Any) -> int | Dimension:
        if isinstance(size, int) or size.node.expr.is_number:
            return int(size)
        offset, rest = size.node.expr.as_coeff_Add()
        scale, root = rest.as_coeff_Mul()
        dimension = Dimension(_PYTHON.doprint(size.node.expr), str(root), int(scale), int(offset))
        if (bounds := self.ranges.get(str(size.node.expr))) is None:
            return dimension
        # A bound of 2 is only PyTorch's way to reason about dynamic sizes.
        low = int(bounds.lower) if bounds.lower > 2 else 0
        return replace(
            dimension, low=low, high=int(bounds.upper) if bounds.upper.is_Integer else None
        )


def _keys(tree: Any) -> list[str]:
    """The keys, if the structure is a dictionary from strings to single values."""
    if tree.type in (dict, OrderedDict) and all(child.is_leaf() for child in tree.children()):
        return tree.context if all(isinstance(key, str) for key in tree.context) else []
    return []


def _schema(node: Any) -> Any:
    """`None` for a function of Python's."""
    return getattr(node.target, "_schema", None)


def _op_name(node: Any) -> str:
    if (schema := _schema(node)) is not None:
        return re.sub("^rnnc::", "aten::", schema.name).replace("::", ".")
    name = node.target.__name__
    if name in ("and_", "or_") and isinstance(node.meta["val"], torch.SymInt):
        name += "of_integers"
    return f"{getattr(node.target, 'namespace', 'python')}.{name}"


def _bound(node: Any) -> tuple[dict[str, Any], set[str]]:
    """Every argument by name, and the names of those that have their default."""
    if (schema := _schema(node)) is None:
        return dict(zip(("x", "other"), node.args, strict=False)), set()
    arguments, defaulted = dict[str, Any](), set[str]()
    called_x = ("self", "input") if _op_name(node).startswith("aten.") else ()
    for position, formal in enumerate(schema.arguments):
        name = "x" if formal.name in called_x and "x" not in arguments else formal.name
        given = node.args[position] if position < len(node.args) else formal.default_value
        arguments[name] = node.kwargs.get(formal.name, given)
        if formal.has_default_value() and arguments[name] == formal.default_value:
            defaulted.add(name)
    return arguments, defaulted


def _promoted(arguments: Mapping[str, Any]) -> Attribute | None:
    operands = list[Any](map(arguments.get, ("x", "other")))
    x, other = (a.meta.get("val") if isinstance(a, torch.fx.Node) else a for a in operands)
    if not torch.is_tensor(x) or other is None:
        return None
    # Only the kind of a number counts, and asking for the value of a symbolic one would fix it.
    numbers = {torch.SymBool: False, torch.SymInt: 0, torch.SymFloat: 0.0}
    return _element(torch.result_type(x, numbers.get(other.__class__, other)))


def _plain(argument: Any) -> object:
    if isinstance(argument, torch.fx.Node):
        return Reference(argument.name)
    if isinstance(argument, list | tuple):
        return [_plain(item) for item in cast(list[Any], argument)]
    return argument


def _module_path(node: Any) -> str:
    """`encoder.layers.0`. The outermost module has no path, and goes by its class."""
    path, kind = list((node.meta.get("nn_module_stack") or {"": ("", node.name)}).values())[-1]
    return path or str(kind).rpartition(".")[2]


def _element(dtype: Any) -> Attribute:
    name = str(dtype).removeprefix("torch.")
    try:
        return element_of(ml_dtypes.bfloat16 if name == "bfloat16" else name)
    except TypeError:
        raise CompileError(f"element type {name} is not supported") from None


def _array(tensor: Any) -> Array:
    tensor = tensor.detach().cpu()
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return tensor.numpy(force=True)
