"""What a model's nodes stand for: an entry of the table, or the body of a function."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, cast

from onnx import (
    AttributeProto,
    FunctionProto,
    NodeProto,
    OperatorSetIdProto,
    TensorProto,
    TypeProto,
    defs,
    helper,
)
from onnx.shape_inference import InferenceError

from rnnc.dialects.shape_rules import ShapeError
from rnnc.frontends.onnx.ordering import subgraphs
from rnnc.frontends.onnx.table import ENTRIES, OPSETS, ORT, Entry, canonical
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_nesting, check_node_count

Opsets: TypeAlias = Mapping[str, int]

_HINTS = {f"{ORT}.nchwc": " (its layout is one CPU's: save the model at ORT_ENABLE_EXTENDED)"}


def opsets_of(imports: Iterable[OperatorSetIdProto], outer: Opsets) -> Opsets:
    return {**outer, **{canonical(opset.domain): opset.version for opset in imports}}


class Schema(Protocol):
    """The parts of `onnx.defs.OpSchema` that we use. Its own type stub lacks the functions."""

    since_version: int
    max_input: int
    attributes: Mapping[str, defs.OpSchema.Attribute]
    function_opset_versions: Sequence[int]
    context_dependent_function_opset_versions: Sequence[int]

    def get_function_with_opset_version(self, version: int, /) -> bytes: ...

    def get_context_dependent_function_with_opset_version(
        self, version: int, node: bytes, input_types: list[bytes], /
    ) -> bytes: ...


@dataclass(frozen=True)
class Definition:
    """Of an op, at the opset that its domain has."""

    opset: int
    entry: Entry | None = None
    local: FunctionProto | None = None
    """The model's own function."""
    schema: Schema | None = None
    """ONNX's, if rnnc's own entry or ONNX's body is to be used."""
    is_plugged_in: bool = False
    refusal: str | None = None
    """The op's name, and the reason if there is one besides the name."""


class Library:
    """A plug-in's entry comes first, then the model's function, our entry, and ONNX's body."""

    def __init__(self, functions: Iterable[FunctionProto]):
        self._local = {(canonical(f.domain), f.name, f.overload): f for f in functions}
        self._found: dict[tuple[str, str, str, int], Definition] = {}

    def definition(self, node: NodeProto, opsets: Opsets) -> Definition:
        domain = canonical(node.domain)
        key = (domain, node.op_type, node.overload, opsets.get(domain, 1))
        if key not in self._found:
            self._found[key] = self._find(*key, opsets)
        return self._found[key]

    def _find(
        self, domain: str, op_type: str, overload: str, opset: int, opsets: Opsets
    ) -> Definition:
        entry = ENTRIES.get((domain, op_type))
        if entry is not None and ENTRIES.author_of((domain, op_type)) != "rnnc":
            return Definition(opset, entry, is_plugged_in=True)
        if (body := self._local.get((domain, op_type, overload))) is not None:
            return Definition(opset, local=body)
        name = f"{domain}.{op_type}" if domain else str(op_type)
        schema = _schema(domain, op_type, opset)
        if entry is None and (schema is None or not self._has_body(schema, opset, opsets)):
            return Definition(opset, refusal=name + _HINTS.get(domain, ""))
        # Past the installed `onnx`, nothing tells which definitions have changed.
        if opset > (newest := _newest_opset(domain)):
            return Definition(opset, refusal=f"{name} of opset {opset} (onnx knows {newest})")
        if entry is not None and schema is not None and schema.since_version > OPSETS[-1]:
            since = schema.since_version
            return Definition(opset, refusal=f"{name} of opset {since} (rnnc knows {OPSETS[-1]})")
        if entry is not None and domain == "" and opset < OPSETS[0]:
            later = _schema(domain, op_type, OPSETS[0])
            if later is None or later.since_version > opset:
                return Definition(opset, refusal=f"{name} before opset {OPSETS[0]}")
        return Definition(opset, entry, schema=schema)

    def _has_body(self, schema: Schema, opset: int, opsets: Opsets) -> bool:
        if (body := _fixed_body(schema, opset)) is not None:
            return not self._refusals(body.node, opsets_of(body.opset_import, opsets))
        return bool(schema.context_dependent_function_opset_versions)

    def check(self, nodes: Sequence[NodeProto], opsets: Opsets, others: Sequence[str] = ()) -> None:
        """Refuse the ops that cannot be imported, at any depth, and what is past the limits.

        The error lists the `others` too, which are complaints about the model.
        """
        refusals = self._refusals(nodes, opsets)
        if refusals or others:
            # These would otherwise come to light one by one, each once its inputs are known.
            refusals = self._refusals(nodes, opsets, guesses_types=True)
            ops = [f"unsupported ops: {', '.join(sorted(refusals))}"] if refusals else []
            raise CompileError("; ".join([*ops, *others]))

    def _lacks_for_floats(self, node: NodeProto, opsets: Opsets) -> set[str]:
        """The missing ops of a body that ONNX writes for the types of the inputs."""
        definition = self.definition(node, opsets)
        floats = helper.make_tensor_type_proto(TensorProto.FLOAT, None)
        if definition.entry is not None or definition.schema is None:
            return set()
        try:
            body, _ = function_of(definition, node, [floats] * len(node.input))
        except ShapeError:
            return set()
        return self._refusals(body.node, opsets_of(body.opset_import, opsets))

    def _refusals(
        self, nodes: Sequence[NodeProto], opsets: Opsets, guesses_types: bool = False
    ) -> set[str]:
        found: set[str] = set()
        sizes: dict[tuple[str, str, str], int] = {}

        def count(nodes: Sequence[NodeProto], opsets: Opsets, depth: int) -> int:
            check_nesting(depth)
            check_node_count(total := len(nodes))
            for node in nodes:
                for graph in subgraphs(node):
                    total += count(graph.node, opsets, depth + 1)
                definition = self.definition(node, opsets)
                if (body := definition.local) is not None:
                    key = (body.domain, body.name, body.overload)
                    if key not in sizes:
                        inner = opsets_of(body.opset_import, opsets)
                        sizes[key] = count(body.node, inner, depth + 1)
                    total += sizes[key]
                elif definition.refusal is not None:
                    found.add(definition.refusal)
                elif guesses_types:
                    found.update(self._lacks_for_floats(node, opsets))
                check_node_count(total)
            return total

        count(nodes, opsets, 0)
        return found


def function_of(
    definition: Definition, node: NodeProto, types: Sequence[TypeProto]
) -> tuple[FunctionProto, dict[str, AttributeProto | None]]:
    """The body of a node without an entry, and the default of each attribute that it takes."""
    if (body := definition.local) is not None:
        return body, dict.fromkeys(body.attribute) | {a.name: a for a in body.attribute_proto}
    schema, opset = definition.schema, definition.opset
    assert schema is not None
    defaults = {
        name: attribute.default_value if attribute.default_value.type else None
        for name, attribute in schema.attributes.items()
    }
    return _fixed_body(schema, opset) or _body_in_context(schema, opset, node, types), defaults


def _schema(domain: str, op_type: str, opset: int) -> Schema | None:
    try:
        return cast(Schema, defs.get_schema(op_type, opset, domain))
    except (defs.SchemaError, TypeError):
        return None


def _newest_opset(domain: str) -> int:
    """Of one of ONNX's domains, in the installed package. Any other has only its first."""
    if domain == "":
        return defs.onnx_opset_version()
    return max((s.since_version for s in defs.get_all_schemas() if s.domain == domain), default=1)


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
    except (RuntimeError, ValueError, IndexError, InferenceError):
        body = b""
    if not body:
        raise ShapeError("ONNX does not define it for these inputs and attributes")
    return FunctionProto.FromString(body)
