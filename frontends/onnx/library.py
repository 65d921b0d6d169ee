"""What a model's nodes stand for: an entry of the table, or the body of a function."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, cast

from onnx import (
    AttributeProto,
    FunctionProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    TypeProto,
    defs,
)

from rnnc.frontends.onnx.ordering import subgraphs
from rnnc.frontends.onnx.table import ENTRIES, Entry
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_nesting, check_node_count

Opsets: TypeAlias = Mapping[str, int]

OLDEST_OPSET = 7


def _domain(name: str) -> str:
    return "" if name == "ai.onnx" else name


def opsets_of(imports: Iterable[OperatorSetIdProto]) -> Opsets:
    return {_domain(opset.domain): opset.version for opset in imports}


class Schema(Protocol):
    """The parts of `onnx.defs.OpSchema` that we use. Its own type stub lacks the functions."""

    domain: str
    since_version: int
    max_input: int
    attributes: Mapping[str, defs.OpSchema.Attribute]
    function_opset_versions: Sequence[int]
    context_dependent_function_opset_versions: Sequence[int]

    def get_function_with_opset_version(self, version: int, /) -> bytes: ...

    def get_context_dependent_function_with_opset_version(
        self, version: int, node: bytes, input_types: list[bytes], /
    ) -> bytes: ...


def schema_of(node: NodeProto, opsets: Opsets) -> Schema | None:
    """ONNX's definition of the node's op, if it has one at that opset."""
    domain = _domain(node.domain)
    try:
        return cast(Schema, defs.get_schema(node.op_type, opsets.get(domain, 1), domain))
    except (defs.SchemaError, TypeError):
        return None


@dataclass(frozen=True)
class Function:
    body: FunctionProto
    defaults: Mapping[str, AttributeProto | None]
    """For each attribute that it takes."""
    is_local: bool


class Library:
    """A function of the model's own comes first, then the table, then ONNX's function bodies."""

    def __init__(self, model: ModelProto):
        self._local = {(_domain(f.domain), f.name, f.overload): f for f in model.functions}

    def _local_function(self, node: NodeProto) -> FunctionProto | None:
        return self._local.get((_domain(node.domain), node.op_type, node.overload))

    def entry(self, node: NodeProto) -> Entry | None:
        is_standard = _domain(node.domain) == "" and self._local_function(node) is None
        return ENTRIES.get(node.op_type) if is_standard else None

    def function(self, node: NodeProto, opsets: Opsets, types: Sequence[TypeProto]) -> Function:
        """The body of a node without an entry, for inputs of these types."""
        if (body := self._local_function(node)) is not None:
            defaults = dict.fromkeys(body.attribute) | {a.name: a for a in body.attribute_proto}
            return Function(body, defaults, is_local=True)
        schema = schema_of(node, opsets)
        assert schema is not None
        opset = opsets.get(schema.domain, 1)
        body = _fixed_body(schema, opset) or _body_in_context(schema, opset, node, types)
        if unsupported := self.unsupported(body.node, {**opsets, **opsets_of(body.opset_import)}):
            raise CompileError(f"its definition needs unsupported ops: {', '.join(unsupported)}")
        defaults = {
            name: attribute.default_value if attribute.default_value.type else None
            for name, attribute in schema.attributes.items()
        }
        return Function(body, defaults, is_local=False)

    def unsupported(self, nodes: Sequence[NodeProto], opsets: Opsets) -> list[str]:
        """The ops that cannot be imported, at any depth. Refuses what is past the limits."""
        found: set[str] = set()
        sizes: dict[tuple[str, str, str], int] = {}

        def count(nodes: Sequence[NodeProto], opsets: Opsets, depth: int) -> int:
            check_nesting(depth)
            check_node_count(len(nodes))
            total = 0
            for node in nodes:
                total += 1 + sum(count(graph.node, opsets, depth + 1) for graph in subgraphs(node))
                if (body := self._local_function(node)) is not None:
                    key = (body.domain, body.name, body.overload)
                    if key not in sizes:
                        inner = {**opsets, **opsets_of(body.opset_import)}
                        sizes[key] = count(body.node, inner, depth + 1)
                    total += sizes[key]
                elif self.entry(node) is None and not self._has_body(node, opsets):
                    found.add(".".join(map(str, filter(None, (node.domain, node.op_type)))))
                elif self.entry(node) is not None and _is_outdated(node, opsets):
                    found.add(f"{node.op_type} before opset {OLDEST_OPSET}")
                check_node_count(total)
            return total

        count(nodes, opsets, 0)
        return sorted(found)

    def _has_body(self, node: NodeProto, opsets: Opsets) -> bool:
        if (schema := schema_of(node, opsets)) is None:
            return False
        opset = opsets.get(schema.domain, 1)
        if (body := _fixed_body(schema, opset)) is not None:
            return not self.unsupported(body.node, {**opsets, **opsets_of(body.opset_import)})
        return bool(schema.context_dependent_function_opset_versions)


def _is_outdated(node: NodeProto, opsets: Opsets) -> bool:
    """Whether the op has a form that was replaced before the oldest opset of the table."""
    if opsets[""] >= OLDEST_OPSET:
        return False
    then, later = (schema_of(node, version) for version in (opsets, {"": OLDEST_OPSET}))
    return then is None or later is None or then.since_version != later.since_version


def _version(versions: Sequence[int], opset: int) -> int:
    """A body that is written in a later opset than the model's defines the op all the same."""
    return max((version for version in versions if version <= opset), default=min(versions))


def _fixed_body(schema: Schema, opset: int) -> FunctionProto | None:
    if not (versions := schema.function_opset_versions):
        return None
    body = schema.get_function_with_opset_version(_version(versions, opset))
    return FunctionProto.FromString(body)


def _body_in_context(
    schema: Schema, opset: int, node: NodeProto, types: Sequence[TypeProto]
) -> FunctionProto:
    version = _version(schema.context_dependent_function_opset_versions, opset)
    try:
        body = schema.get_context_dependent_function_with_opset_version(
            version, node.SerializeToString(), [type.SerializeToString() for type in types]
        )
    except (RuntimeError, ValueError, IndexError):
        body = b""
    if not body:
        raise CompileError("ONNX does not define it for these inputs and attributes")
    return FunctionProto.FromString(body)
