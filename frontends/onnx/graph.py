"""Imports graphs node by node: the model's own, subgraphs, and the bodies of functions."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from onnx import AttributeProto, GraphProto, NodeProto, TypeProto, helper

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import declared_shape, dtype_of
from rnnc.frontends.onnx.half_precision import HalfPrecision
from rnnc.frontends.onnx.library import Library, Opsets, opsets_of, schema_of
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.ordering import execution_order
from rnnc.frontends.onnx.tensors import array_from_onnx
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_nesting
from rnnc.support.locations import named, source_name


@dataclass(frozen=True)
class Scope:
    """The names that the nodes of one graph can see."""

    b: Builder
    library: Library
    opsets: Opsets
    tensors: ChainMap[str, Tensor | None] = field(default_factory=ChainMap[str, Tensor | None])
    """`None` for an input that the caller of a function left out."""
    attributes: Mapping[str, AttributeProto | None] = field(default_factory=dict[str, None])
    """Of the call whose body this is."""
    prefix: str | None = ""
    """Of the nodes' names. `None` in a body of ONNX's own, whose nodes mean nothing to a user."""
    depth: int = 0
    half_precision: HalfPrecision = field(default_factory=HalfPrecision)

    def import_graph(self, graph: GraphProto, inputs: Sequence[Tensor]) -> list[Tensor]:
        """The outputs of a graph inside this scope. Its first inputs take `inputs`."""
        if len(inputs) > len(graph.input):
            raise CompileError(f"its graph must take {len(inputs)} inputs, not {len(graph.input)}")
        names = [value.name for value in graph.input]
        return self.import_bound(graph, dict(zip(names, inputs, strict=False)))

    def import_bound(self, graph: GraphProto, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        inner = replace(self, tensors=self.tensors.new_child(), depth=self.depth + 1)
        stored = {tensor.name: tensor for tensor in graph.initializer}
        sparse = {tensor.values.name: tensor for tensor in graph.sparse_initializer}
        for name, tensor in (stored | sparse).items():
            inner._define(name, self.b.constant(array_from_onnx(tensor)))
        inner.tensors.update(inputs)
        inner._import_nodes(graph.node)
        return [inner._output(value.name) for value in graph.output]

    def _define(self, name: str, tensor: Tensor) -> None:
        self.tensors[name] = tensor
        if tensor.value.name_hint is None and self.prefix is not None:
            tensor.named(str(name))

    def _input(self, name: str) -> Tensor | None:
        if name and name not in self.tensors:
            raise CompileError(f"nothing defines the tensor {name!r}")
        return self.tensors[name] if name else None

    def _output(self, name: str) -> Tensor:
        if (tensor := self.tensors.get(name)) is None:
            raise CompileError(f"nothing defines the output {name!r}")
        return tensor

    def _import_nodes(self, nodes: Sequence[NodeProto]) -> None:
        check_nesting(self.depth - 1)
        outer = self.b.location
        for position in execution_order(nodes):
            node = nodes[position]
            if self.prefix is not None:
                self.b.location = named(f"{self.prefix}{node.name or f'{node.op_type}#{position}'}")
            try:
                self._import_node(node)
            except CompileError as error:
                if error.location is not None:
                    raise
                raise type(error)(f"{node.op_type}: {error.message}", self.b.location) from None
            finally:
                self.b.location = outer

    def _import_node(self, proto: NodeProto) -> None:
        self._check_arity(proto)
        inputs = [self._input(name) for name in proto.input]
        opset = self.opsets.get("", 0)
        node = Node(proto.op_type, opset, inputs, proto.output, self._attributes_of(proto), self)
        entry = self.library.entry(proto)
        if entry is None:
            outputs = self._call(proto, node)
        else:
            outputs = self.half_precision.apply(entry, node, self.b)
        if unread := node.unread():
            raise CompileError(f"attribute {', '.join(map(repr, unread))} is not supported")
        outputs = [outputs] if isinstance(outputs, Tensor) else outputs
        for position, name in enumerate(proto.output):
            if node.wants(position):
                if position >= len(outputs) or (tensor := outputs[position]) is None:
                    raise CompileError(f"output {position}, {name!r}, is not supported")
                self._define(name, tensor)

    def _check_arity(self, node: NodeProto) -> None:
        schema = schema_of(node, self.opsets)
        if schema is not None and any(node.input[schema.max_input :]):
            raise CompileError(
                f"it takes at most {schema.max_input} inputs at this opset, found {len(node.input)}"
            )

    def _attributes_of(self, node: NodeProto) -> dict[str, AttributeProto]:
        """With references to the attributes of the call resolved."""
        found = {
            str(a.name): self.attributes.get(a.ref_attr_name) if a.ref_attr_name else a
            for a in node.attribute
        }
        return {name: attribute for name, attribute in found.items() if attribute is not None}

    def _call(self, proto: NodeProto, node: Node) -> list[Tensor | None]:
        """Import the body of a function in the place of its call."""
        call = NodeProto()
        call.CopyFrom(proto)
        del call.attribute[:]
        for name, attribute in node.attributes.items():
            call.attribute.append(attribute)
            call.attribute[-1].name = name
        function = self.library.function(call, self.opsets, list(map(_onnx_type, node.inputs)))
        body = function.body
        if function.is_local and len(node.inputs) > len(body.input):
            raise CompileError(f"it takes {len(body.input)} inputs, found {len(node.inputs)}")
        node.ignore(*function.defaults)
        inner = replace(
            self,
            opsets={**self.opsets, **opsets_of(body.opset_import)},
            tensors=ChainMap({name: node.optional(i) for i, name in enumerate(body.input)}),
            attributes={**function.defaults, **node.attributes},
            prefix=f"{source_name(self.b.location)}/" if function.is_local else None,
            depth=self.depth + 1,
        )
        inner._import_nodes(body.node)
        return [inner.tensors.get(name) for name in body.output]


def _onnx_type(tensor: Tensor | None) -> TypeProto:
    if tensor is None:
        return TypeProto()
    element = helper.np_dtype_to_tensor_dtype(dtype_of(tensor.element))
    return helper.make_tensor_type_proto(element, declared_shape(tensor.value))
