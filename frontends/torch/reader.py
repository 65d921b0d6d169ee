"""Reads PyTorch's objects into a `Program`."""

import math
import re
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any, cast

from xdsl.ir import Attribute

from rnnc.dialects.elements import dtype_of, element_of
from rnnc.dialects.module.convention import State
from rnnc.frontends.torch.bridge import SYMBOLIC, example_of, refusing, tensors_in, torch
from rnnc.frontends.torch.program import (
    Dimension,
    Node,
    Program,
    Recorded,
    Reference,
    Region,
    carrying,
    next_of,
)
from rnnc.support.arrays import Array
from rnnc.support.element_types import ELEMENT_TYPES
from rnnc.support.errors import CompileError
from rnnc.support.files import read_bytes
from rnnc.support.locations import named

_PYTHON: Any = import_module("torch.utils._sympy.printers").PythonPrinter()
_WITH_REGIONS = {
    "higher_order.associative_scan": "combine_fn xs additional_inputs",
    "higher_order.cond": "pred true_fn false_fn operands",
    "higher_order.map_impl": "f xs pos_args",
    "higher_order.scan": "combine_fn init xs additional_inputs",
    "higher_order.while_loop": "cond_fn body_fn carried_inputs additional_inputs",
}
"""These have no schema to name their arguments."""
_ON_STORAGE = ("aten.as_strided", "aten.sym_stride")
_REWORKED = ("higher_order.wrap", "python._add_batch_dim")
"""Regions such as `no_grad`, and `vmap`."""


def load_program(path: Path) -> Program:
    content = read_bytes(path)
    with refusing(f"{path} is no file of torch.export.save"):
        exported = torch.export.load(BytesIO(content))
    return read_program(exported)


def read_program(exported: Any) -> Program:
    _refuse_shared_examples(exported)
    # Tracing a program from a file again would lose them.
    guards = list(exported._guards_code)
    graphs = (module.graph for module in exported.graph_module.modules())
    if any(_must_be_reworked(node) for graph in graphs for node in graph.nodes):
        # With an empty table no layer is decomposed: only writes are turned into new values.
        with refusing("PyTorch cannot remove the program's in-place ops"):
            exported = exported.run_decompositions({})
    reader = _Reader(exported)
    nodes = reader.nodes(exported.graph)
    inputs, constants = dict(reader.inputs()), dict(reader.constants())
    outputs, states = dict(reader.outputs()), list[State]()
    for name, key, recorded, value in reader.written():
        inputs[name], outputs[next_of(name)] = recorded, value
        placeholder = Node(
            key, "", {}, frozenset(), [recorded], name, is_complex=recorded.is_complex
        )
        state, alias = carrying(name, constants.pop(key), placeholder)
        states.append(state)
        nodes.insert(0, alias)
    guards, left = guards + exported._guards_code, [state.output for state in states]
    pairs = _complex_placeholders(exported.graph).intersection(constants)
    return Program(
        inputs, constants, nodes, outputs, guards, complex_constants=pairs, states=states, left=left
    )


def _complex_placeholders(graph: Any) -> frozenset[str]:
    return frozenset(node.name for node in graph.find_nodes(op="placeholder") if _is_complex(node))


def _is_complex(value: Any) -> bool:
    """Whether a value, a node's value or any part of a structure is."""
    if isinstance(value, torch.fx.Node):
        return _is_complex(value.meta.get("val"))
    if isinstance(value, list | tuple):
        return any(map(_is_complex, cast(list[Any], value)))
    return value.is_complex() if torch.is_tensor(value) else isinstance(value, complex)


def _refuse_shared_examples(exported: Any) -> None:
    examples = torch.utils._pytree.tree_leaves(exported.example_inputs)
    if len(tensors_in(examples)) < sum(map(torch.is_tensor, examples)):
        raise CompileError(
            "the program was exported with one tensor as the example of two inputs, "
            "and so reads only one of them: export it with a copy for each"
        )


def _must_be_reworked(node: Any) -> bool:
    if (schema := _schema(node)) is not None:
        return schema.is_mutable and schema.name != "aten::detach_"
    return node.op == "call_function" and _op_name(node).startswith(_REWORKED)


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
                    yield node.name, array_of(tensors[spec.target])

    def outputs(self) -> Iterator[tuple[str, object]]:
        """An output in a dictionary takes the name of its key."""
        (values,), results = self.exported.graph.output_node().args, list[Any]()
        for value, spec in zip(values, self.exported.graph_signature.output_specs, strict=True):
            if spec.kind.name == "USER_OUTPUT":
                results.append(value)
            elif not spec.kind.name.endswith("_MUTATION"):
                raise CompileError(f"the program has an output of the kind {spec.kind.name}")
        keys = _keys(self.exported.call_spec.out_spec)
        present = [(position, value) for position, value in enumerate(results) if value is not None]
        for count, (position, value) in enumerate(present):
            yield keys[position] if keys else f"output{count}", _plain(value)

    def written(self) -> Iterator[tuple[str, str, Recorded, object]]:
        """Each buffer that is state: its name, its placeholder's, its type and its new value."""
        (values,) = self.exported.graph.output_node().args
        held = {spec.target: node for node, spec in self.specs if spec.target and node.users}
        for value, spec in zip(values, self.exported.graph_signature.output_specs, strict=True):
            if spec.kind.name in ("BUFFER_MUTATION", "PARAMETER_MUTATION") and spec.target in held:
                recorded = cast(Recorded, self._recorded((node := held[spec.target]).meta["val"]))
                yield f"state.{spec.target}", node.name, recorded, _plain(value)

    def nodes(self, graph: Any, outer: str | None = None) -> list[Node]:
        calls = (node for node in graph.nodes if node.op == "call_function")
        nodes = {node: self._node(node, outer) for node in calls if node.users or node.is_impure()}
        for node in reversed(nodes):
            readers = [nodes[user] for user in node.users if user in nodes]
            if graph is not self.exported.graph and graph.output_node() in node.users:
                readers.append(Node("output", "python.output", {}, frozenset(), (), ""))
            nodes[node] = replace(nodes[node], readers=readers)
        return list(nodes.values())

    def _node(self, node: Any, outer: str | None) -> Node:
        op, path, value = _op_name(node), _module_path(node, outer), node.meta.get("val")
        arguments, defaulted = _bound(node)
        values = cast(list[Any], value) if isinstance(value, list | tuple) else [value]
        is_pointwise = torch.Tag.pointwise in getattr(node.target, "tags", ())
        try:
            results = [self._recorded(value) for value in values]
            promoted = _promoted(arguments) if is_pointwise else None
        except CompileError as error:
            raise CompileError(f"{op}: {error.message}", named(path)) from None
        is_complex = _is_complex([node, *arguments.values()])
        arguments = {name: self._argument(x, path) for name, x in arguments.items()}
        fields = op, arguments, frozenset(defaulted), results, path, is_pointwise, promoted
        return Node(node.name, *fields, origin=node, is_complex=is_complex)

    def _argument(self, argument: Any, path: str) -> object:
        if not isinstance(argument, torch.fx.Node) or argument.op != "get_attr":
            return _plain(argument)
        graph = argument.graph.owning_module.get_submodule(argument.target).graph
        parameters = [node.name for node in graph.find_nodes(op="placeholder")]
        results = torch.utils._pytree.tree_leaves(graph.output_node().args)
        return Region(
            parameters,
            self.nodes(graph, path),
            list(map(_plain, results)),
            _complex_placeholders(graph),
        )

    def _recorded(self, value: Any) -> Recorded | None:
        if not isinstance(value, torch.Tensor):
            return None
        shape = [self._size(size) for size in value.shape]
        return Recorded(_element(value.dtype), shape, value.is_complex())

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
        names = _WITH_REGIONS.get(_op_name(node), "x other third").split()
        return dict(zip(names, node.args, strict=False)) | node.kwargs, set()
    arguments, defaulted = dict[str, Any](), set[str]()
    called_x = ("self", "input") if _op_name(node).startswith("aten.") else ()
    for position, formal in enumerate(schema.arguments):
        name = "x" if formal.name in called_x and "x" not in arguments else formal.name
        given = node.args[position] if position < len(node.args) else formal.default_value
        arguments[name] = node.kwargs.get(formal.name, given)
        if formal.has_default_value() and arguments[name] == formal.default_value:
            defaulted.add(name)
    if _op_name(node) in _ON_STORAGE and not _is_dense(node.args[0].meta["val"]):
        arguments["an operand that is not contiguous"] = True
    return arguments, defaulted


def _is_dense(x: Any) -> bool:
    """At the sizes of the example. Asking PyTorch would leave a guard."""
    shape, strides = (list(map(example_of, sizes)) for sizes in (x.shape, x.stride()))
    dense = (n == 1 or strides[i] == math.prod(shape[i + 1 :]) for i, n in enumerate(shape))
    return all(dense) and example_of(x.storage_offset()) == 0


def _promoted(arguments: Mapping[str, Any]) -> Attribute | None:
    operands = list[Any](map(arguments.get, ("x", "other")))
    x, other = (a.meta.get("val") if isinstance(a, torch.fx.Node) else a for a in operands)
    if not torch.is_tensor(x) or other is None:
        return None
    # Only the kind of a number counts, and asking for the value of a symbolic one would fix it.
    kind = SYMBOLIC.get(other.__class__)
    return _element(torch.result_type(x, other if kind is None else kind()))


def _plain(argument: Any) -> object:
    if isinstance(argument, torch.fx.Node):
        return Reference(argument.name)
    if isinstance(argument, list | tuple):
        return [_plain(item) for item in cast(list[Any], argument)]
    return argument


def _module_path(node: Any, outer: str | None) -> str:
    """`encoder.layers.0`. The outermost module has no path, and goes by its class."""
    if outer is not None:
        # Within a region, PyTorch names modules by the variables that hold them.
        return outer
    path, kind = list((node.meta.get("nn_module_stack") or {"": ("", node.name)}).values())[-1]
    return path or str(kind).rpartition(".")[2]


def _element(dtype: Any) -> Attribute:
    """Of a complex type, that of its parts."""
    name = str(dtype.to_real()).removeprefix("torch.")
    try:
        return element_of(ELEMENT_TYPES[name].dtype)
    except KeyError:
        raise CompileError(f"element type {name} is not supported") from None


def array_of(tensor: Any) -> Array:
    """By way of integers of the same width, since NumPy itself lacks some types."""
    if tensor.is_complex():
        return array_of(torch.view_as_real(tensor.resolve_conj()))
    bits = tensor.detach().cpu().resolve_neg().view(getattr(torch, f"int{8 * tensor.itemsize}"))
    return bits.numpy().view(dtype_of(_element(tensor.dtype)))
