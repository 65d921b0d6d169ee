"""Imports graphs node by node: the model's own, subgraphs, and the bodies of functions."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from onnx import AttributeProto, GraphProto, NodeProto, TypeProto, helper

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import declared_shape, dtype_of
from rnnc.frontends.onnx.half_precision import HalfPrecision
from rnnc.frontends.onnx.library import Definition, Library, Opsets, function_of, opsets_of
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.ordering import execution_order, initializers
from rnnc.frontends.onnx.tensors import StoredModel
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_nesting
from rnnc.support.locations import named, source_name


@dataclass(frozen=True)
class Scope:
    """The names that the nodes of one graph can see."""

    b: Builder
    model: StoredModel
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

    def import_graph(self, graph: GraphProto, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        """The outputs of a graph inside this scope."""
        inner = replace(self, tensors=self.tensors.new_child(), depth=self.depth + 1)
        for name, stored in initializers(graph).items():
            inner._define(name, self.b.constant(self.model.array(stored)))
        for name, tensor in inputs.items():
            inner._define(name, tensor)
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
            outputs = self.half_precision.apply(definition.entry, node, self.b)
        if unread := node.unread():
            raise CompileError(f"attribute {', '.join(map(repr, unread))} is not supported")
        outputs = [outputs] if isinstance(outputs, Tensor) else outputs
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

    def _call(self, definition: Definition, proto: NodeProto, node: Node) -> list[Tensor | None]:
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
        inner = replace(
            self,
            opsets=opsets,
            tensors=ChainMap({name: node.optional(i) for i, name in enumerate(body.input)}),
            attributes={**defaults, **node.attributes},
            prefix=f"{source_name(self.b.location)}/" if is_local else None,
            depth=self.depth + 1,
        )
        inner._import_nodes(body.node)
        return [inner.tensors.get(name) for name in body.output]


def _onnx_type(tensor: Tensor | None) -> TypeProto:
    if tensor is None:
        return TypeProto()
    element = helper.np_dtype_to_tensor_dtype(dtype_of(tensor.element))
    return helper.make_tensor_type_proto(element, declared_shape(tensor.value))
