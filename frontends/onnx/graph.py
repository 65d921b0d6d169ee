"""Imports graphs node by node: the model's own, subgraphs, and the bodies of functions."""

from __future__ import annotations

from collections import ChainMap, Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any, cast

from onnx import AttributeProto, GraphProto, NodeProto, TypeProto, helper

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import declared_shape, dtype_of
from rnnc.frontends.main import importing
from rnnc.frontends.onnx.half_precision import HalfPrecision
from rnnc.frontends.onnx.library import Definition, Library, Opsets, function_of, opsets_of
from rnnc.frontends.onnx.lists import TensorList, Value
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.ordering import execution_order, initializers
from rnnc.frontends.onnx.savings import Repeats, Weights
from rnnc.frontends.onnx.tensors import StoredModel
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_nesting
from rnnc.support.locations import source_name


@dataclass(frozen=True)
class Scope:
    """The names that the nodes of one graph can see."""

    b: Builder
    model: StoredModel
    library: Library
    opsets: Opsets
    tensors: ChainMap[str, Value | None] = field(default_factory=ChainMap[str, Value | None])
    """`None` for an input that the caller of a function left out."""
    attributes: Mapping[str, AttributeProto | None] = field(default_factory=dict[str, None])
    """Of the call whose body this is."""
    prefix: str | None = ""
    """Of the nodes' names. `None` in a body of ONNX's own, whose nodes mean nothing to a user."""
    depth: int = 0
    half_precision: HalfPrecision = field(default_factory=HalfPrecision)
    weights: Weights = field(default_factory=Weights)
    repeats: Repeats = field(default_factory=Repeats)

    def import_graph(self, graph: GraphProto, inputs: Mapping[str, Value]) -> list[Value]:
        """The outputs of a graph inside this scope."""
        inner = self._inner(tensors=self.tensors.new_child())
        for name, stored in initializers(graph).items():
            inner._define(name, self.b.constant(self.model.array(stored)))
        for name, tensor in inputs.items():
            inner._define(name, tensor)
        outputs = [value.name for value in graph.output]
        inner._import_nodes(graph.node, outputs)
        return list(map(inner._output, outputs))

    def _inner(self, **changes: Any) -> Scope:
        check_nesting(self.depth)
        return replace(self, depth=self.depth + 1, repeats=Repeats(), **changes)

    def _define(self, name: str, tensor: Value) -> None:
        self.tensors[name] = tensor
        if not isinstance(tensor, Tensor):
            return
        self.weights.hold(tensor)
        if tensor.value.name_hint is None and self.prefix is not None:
            tensor.named(str(name))

    def _input(self, name: str) -> Value | None:
        try:
            return self.tensors[name] if name else None
        except KeyError:
            raise CompileError(f"nothing defines the tensor {name!r}") from None

    def _output(self, name: str) -> Value:
        if (tensor := self.tensors.get(name)) is None:
            raise CompileError(f"nothing defines the output {name!r}")
        return tensor

    def _import_nodes(self, nodes: Sequence[NodeProto], outputs: Sequence[str]) -> None:
        order, own = execution_order(nodes), self.tensors.maps[0]
        readers = Counter(chain(outputs, *order.values()))
        for position, names in order.items():
            node = nodes[position]
            with importing(self.b, node.op_type, self._name_of(node, position)):
                self._import_node(node)
            for name in names:
                readers[name] -= 1
                if not readers[name] and isinstance(tensor := own.get(name), Tensor):
                    self.weights.drop(tensor)

    def _name_of(self, node: NodeProto, position: int) -> str:
        if self.prefix is None:
            return cast(str, source_name(self.b.location))
        return f"{self.prefix}{node.name or f'{node.op_type}#{position}'}"

    def _import_node(self, proto: NodeProto) -> None:
        definition = self.library.definition(proto, self.opsets)
        inputs, names = [self._input(name) for name in proto.input], list(proto.output)
        if (schema := definition.schema) is not None and any(proto.input[schema.max_input :]):
            raise CompileError(
                f"it takes at most {schema.max_input} inputs at this opset, found {len(inputs)}"
            )
        attributes = self._attributes_of(proto)
        node = Node(proto.op_type, definition.opset, inputs, names, attributes, self)
        if definition.entry is None:
            outputs = self._call(definition, proto, node)
        elif definition.is_plugged_in:
            outputs = self._checked(definition.entry(node, self.b))
        else:
            entry = partial(self.half_precision.apply, definition.entry)
            outputs = self.repeats.apply(entry, node, self.b)
        if unread := node.unread():
            raise CompileError(f"attribute {', '.join(map(repr, unread))} is not supported")
        if any(isinstance(output, TensorList) for output in outputs):
            # A list refers to its tensors without an op that uses them.
            for x in (x for x in inputs if isinstance(x, Tensor)):
                self.weights.hold(x)
        for position, name in enumerate(names):
            if name:
                if position >= len(outputs) or (tensor := outputs[position]) is None:
                    raise CompileError(f"output {position}, {name!r}, is not supported")
                self._define(name, tensor)

    def _checked(self, returned: object) -> Sequence[Tensor | None]:
        is_list = isinstance(returned, list | tuple)
        outputs = cast(Sequence[object], returned if is_list else [returned])
        for x in outputs:
            if not isinstance(x, Tensor) and (x is not None or not is_list):
                found = "None" if x is None else type(x).__name__
                raise CompileError(f"its entry must return a Tensor or a list of them, not {found}")
            if x is not None and x.builder is not self.b:
                raise CompileError("its entry returned a Tensor of another Builder")
        return cast(Sequence[Tensor | None], outputs)

    def _attributes_of(self, node: NodeProto) -> dict[str, AttributeProto]:
        """With references to the attributes of the call resolved."""
        found = {
            str(a.name): self.attributes.get(a.ref_attr_name) if a.ref_attr_name else a
            for a in node.attribute
        }
        return {name: attribute for name, attribute in found.items() if attribute is not None}

    def _call(self, definition: Definition, proto: NodeProto, node: Node) -> list[Value | None]:
        """Import the body of a function in the place of its call."""
        call = NodeProto()
        call.CopyFrom(proto)
        del call.attribute[:]
        for name, attribute in node.attributes.items():
            call.attribute.append(attribute)
            call.attribute[-1].name = name
        body, defaults = function_of(definition, call, list(map(_onnx_type, node.inputs)))
        opsets, is_local = opsets_of(body.opset_import, self.opsets), definition.local is not None
        if not is_local:
            self.library.check(body.node, opsets)
        elif len(node.inputs) > len(body.input):
            raise CompileError(f"it takes {len(body.input)} inputs, found {len(node.inputs)}")
        node.ignore(*defaults)
        inner = self._inner(
            opsets=opsets,
            tensors=ChainMap(dict.fromkeys(body.input)),
            attributes={**defaults, **node.attributes},
            prefix=f"{source_name(self.b.location)}/" if is_local else None,
        )
        for name, tensor in zip(body.input, node.inputs, strict=False):
            if tensor is not None:
                inner._define(name, tensor)
        inner._import_nodes(body.node, body.output)
        return [inner.tensors.get(name) for name in body.output]


def _onnx_type(tensor: Value | None) -> TypeProto:
    if tensor is None:
        return TypeProto()
    element = helper.np_dtype_to_tensor_dtype(dtype_of(tensor.element))
    if isinstance(tensor, TensorList):
        return helper.make_sequence_type_proto(helper.make_tensor_type_proto(element, None))
    return helper.make_tensor_type_proto(element, declared_shape(tensor.value))
