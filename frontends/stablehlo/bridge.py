"""All that touches JAX: tracing a function, and reading MLIR with jaxlib's own bindings."""

import re
from collections import ChainMap
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, cast

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import Builtin, DenseIntOrFPElementsAttr
from xdsl.ir import Attribute

from rnnc.dialects.elements import ELEMENTS, to_array
from rnnc.frontends.mlir.reader import parse_attribute
from rnnc.frontends.stablehlo.program import Node, Program, Region, Value
from rnnc.support.errors import CompileError
from rnnc.support.limits import check_nesting, check_node_count
from rnnc.support.locations import named

try:
    jax: Any = import_module("jax")
except ImportError:
    raise CompileError("reading StableHLO needs JAX: pip install 'rnnc[jax]'") from None

ir: Any = import_module("jaxlib.mlir.ir")
stablehlo: Any = import_module("jaxlib.mlir.dialects.stablehlo")
_new_context: Any = import_module("jax.interpreters.mlir").make_ir_context

_ELEMENTS = {str(element): element for element in ELEMENTS}
_NUMBERS: dict[str, type[Any]] = {
    "dot": stablehlo.DotDimensionNumbers,
    "conv": stablehlo.ConvDimensionNumbers,
    "gather": stablehlo.GatherDimensionNumbers,
    "scatter": stablehlo.ScatterDimensionNumbers,
}
_ENUM = re.compile(r"#stablehlo<\w+ (\w+)>")


@contextmanager
def _refusing(what: str) -> Generator[None]:
    try:
        yield
    except CompileError:
        raise
    # JAX runs the user's code, and lets out whatever that raises.
    except Exception as error:
        reason = "\n".join(str(error).strip().splitlines()[:8])[:2000]
        raise CompileError(f"{what}: {reason or type(error).__name__}") from error


def export_function(function: object, examples: Any) -> Any:
    arguments: Any = examples if type(examples) in (tuple, list) else (examples,)
    with _refusing("JAX cannot export the function"):
        traced = jax.jit(function, keep_unused=True)
        return jax.export.export(traced, platforms=["cpu"])(*arguments)


def read_exported(exported: Any) -> Program:
    return read_program(exported.mlir_module_serialized, "the exported function")


def read_serialized(content: bytes, name: str) -> Program:
    """What `jax.export.Exported.serialize` gives."""
    with _refusing(f"{name} is neither StableHLO nor a serialized export of JAX"):
        return read_exported(jax.export.deserialize(bytearray(content)))


def read_program(content: bytes | str, name: str) -> Program:
    """From text, bytecode, or a portable artifact."""
    with _new_context() as context, _refusing(f"{name} is not valid StableHLO"):
        module = ir.Module.parse(content)
        if any(op.name.startswith("vhlo.") for op in map(_operation, module.body)):
            module = stablehlo.deserialize_portable_artifact(context, content)
        return _Reader(module).program()


def _operation(view: Any) -> Any:
    return view.operation


class _Reader:
    def __init__(self, module: Any):
        functions = [op for op in map(_operation, module.body) if op.name == "func.func"]
        self._functions = {op.attributes["sym_name"].value: op for op in functions}
        self._count = 0

    def program(self) -> Program:
        if (main := self._functions.get("main")) is None:
            raise CompileError("the StableHLO module has no function @main")
        attributes = {key: main.attributes[key] for key in main.attributes}
        if any("jax.global_constant" in x for x in attributes.get("arg_attrs", ())):
            # That argument is the number of the platform, which JAX itself would pass.
            raise CompileError("it was exported for several platforms: export it for one")
        body, notes = self._region(main.regions[0], ChainMap(), 0), attributes.get("res_attrs", ())
        paths = [x["jax.result_info"].value if "jax.result_info" in x else "" for x in notes]
        keys = [re.fullmatch(r"(?:result)?(?:\['(.+)'\]|\.(\w+))", path) for path in paths]
        names = [key and (key[1] or key[2]) for key in keys]
        return Program(body, names or [None] * len(body.results))

    def _region(self, region: Any, values: ChainMap[Any, Value], depth: int) -> Region:
        (block,) = region.blocks
        read = Region([_value(argument, None) for argument in block.arguments])
        read.results = self._block(block, read.parameters, read.nodes, values, depth)
        read.nodes = read.needed_for(read.results)
        return read

    def _block(
        self,
        block: Any,
        arguments: Sequence[Value],
        nodes: list[Node],
        outer: ChainMap[Any, Value],
        depth: int,
    ) -> list[Value]:
        """Adds to `nodes`, and gives what the block returns."""
        check_nesting(depth)
        values = outer.new_child(dict(zip(block.arguments, arguments, strict=True)))
        for argument, value in zip(block.arguments, arguments, strict=True):
            value.name = value.name or _name(argument.location)
        *body, end = map(_operation, block.operations)
        for op in body:
            self._count += 1
            check_node_count(self._count)
            operands = [values[x] for x in op.operands]
            if op.name == "func.call":
                (callee,) = self._functions[op.attributes["callee"].value].regions[0].blocks
                results = self._block(callee, operands, nodes, ChainMap(), depth + 1)
            else:
                nodes.append(self._node(op, operands, values, depth + 1))
                results = nodes[-1].results
            values.update(zip(op.results, results, strict=True))
        return [values[x] for x in end.operands]

    def _node(
        self, op: Any, operands: list[Value], values: ChainMap[Any, Value], depth: int
    ) -> Node:
        name, attributes = op.name.removeprefix("stablehlo."), dict[str, Any]()
        for key in op.attributes:
            attributes |= _attribute(key, op.attributes[key])
        regions = [self._region(region, values, depth) for region in op.regions]
        callees: list[str] = []
        if name == "custom_call":
            name = f"@{attributes['call_target_name']}"
            if "called_computations" in attributes:
                callees = [x.value for x in op.attributes["called_computations"]]
        elif name == "composite":
            callees = [attributes["decomposition"]]
        regions += [self._region(self._functions[x].regions[0], ChainMap(), depth) for x in callees]
        node = Node(name, operands, attributes, regions, _name(op.location) or op.name)
        node.results = [_value(result, node) for result in op.results]
        return node


def _name(location: Any) -> str | None:
    return location.name_str if isinstance(location, ir.NameLoc) else None


def _value(value: Any, node: Node | None) -> Value:
    type, location = value.type, None if node is None else named(node.location)
    if not isinstance(type, ir.RankedTensorType) or str(type.element_type) not in _ELEMENTS:
        raise CompileError(f"values of type {type} are not supported", location)
    shape = tuple(size if size >= 0 else None for size in type.shape)
    return Value(_ELEMENTS[str(type.element_type)], shape, node)


def _as_xdsl(attribute: Any) -> Attribute:
    context = Context()
    context.load_dialect(Builtin)
    return parse_attribute(context, str(attribute))


def _attribute(key: str, attribute: Any) -> dict[str, Any]:
    if key == "composite_attributes":
        return {key: _as_xdsl(attribute)}
    if isinstance(attribute, ir.DenseElementsAttr):
        if str(attribute.type.element_type) == "bf16":
            # jaxlib gives NumPy no view of these.
            return {key: to_array(cast(DenseIntOrFPElementsAttr, _as_xdsl(attribute)))}
        return {key: np.array(attribute)}
    if isinstance(attribute, ir.DenseI64ArrayAttr | ir.DenseBoolArrayAttr):
        return {key: list(attribute)}
    if hasattr(attribute, "value"):
        return {key: attribute.value}
    if enum := _ENUM.fullmatch(text := str(attribute)):
        return {key: enum[1]}
    if (kind := _NUMBERS.get(text.removeprefix("#stablehlo.").partition("<")[0])) is None:
        return {key: text}
    fields = (name for name, member in vars(kind).items() if isinstance(member, property))
    return {name: getattr(kind(attribute), name) for name in fields}
