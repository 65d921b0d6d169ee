"""A model's variables: tensors that are marked so, and resources, which `CALL_ONCE` fills."""

from collections.abc import Iterable

import numpy as np

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.elements import dtype_of
from rnnc.dialects.shape_rules import size_problem
from rnnc.frontends.main import Main
from rnnc.frontends.tflite.model import Model, Operator, Slot, Subgraph
from rnnc.frontends.tflite.scope import Resource, Scope, Variable, tensors_in
from rnnc.frontends.tflite.survey import reached
from rnnc.rewrites.folding import constant_array
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError

_INIT = "init_subgraph_index"


def initial_values(model: Model) -> dict[Variable, Array]:
    """Of every variable, in the order of first use."""
    values: dict[Variable, Array] = {}
    scope = Scope(Main([], []).builder, model)
    resources: dict[Slot | None, Resource] = {}
    for graph in reached(model, model.subgraphs[0]):
        for operator in graph.operators:
            for slot in filter(None, operator.inputs):
                if slot.is_variable and slot not in graph.inputs and slot not in values:
                    values[slot] = _cleared(slot)
            match operator.op, operator.inputs, operator.outputs:
                case "VAR_HANDLE", _, [handle]:
                    resources[handle] = resource_of(operator)
                case ("READ_VARIABLE", [handle], [slot]) | ("ASSIGN_VARIABLE", [handle, slot], _):
                    if slot is not None and handle in resources:
                        values.setdefault(resources[handle], _zeros(slot, 0))
                case "CALL_ONCE", _, _ if _INIT in operator.subgraphs:
                    scope.call(model.subgraphs[operator.subgraphs[_INIT]], [])
                case _, _, [slot] if operator.is_initializer:
                    alone = Subgraph(graph.name, [], [slot], [operator])
                    (scope.variables[slot],) = tensors_in(scope.call(alone, []), "variables")
                    values[slot] = _cleared(slot)
                case _:
                    pass
    for variable, x in scope.variables.items():
        if (array := _value(x)) is None:
            raise CompileError(f"the initial value of {variable.name!r} is not a constant")
        values[variable] = array
    return values


def constants_among(variables: Iterable[Variable], model: Model) -> set[Variable]:
    """The resources that only `CALL_ONCE` writes. A converter may keep weights in them."""
    written: set[Resource] = set()
    for graph in reached(model, model.subgraphs[0], but=_INIT):
        for operator in graph.operators:
            if operator.op == "ASSIGN_VARIABLE" and operator.reads:
                source = graph.producers.get(operator.reads[0])
                if source is None or source.op != "VAR_HANDLE":
                    return set()
                written.add(resource_of(source))
    return {x for x in variables if isinstance(x, Resource) and x not in written}


def _value(x: Tensor) -> Array | None:
    """Folding leaves a large float16 constant narrow."""
    if isinstance(op := x.value.owner, prim.ConvertOp):
        source = constant_array(x.builder.tensor(op.input))
        return None if source is None else source.astype(dtype_of(x.element))
    return constant_array(x)


def resource_of(operator: Operator) -> Resource:
    return Resource(*(str(operator.options.get(x) or "") for x in ("container", "shared_name")))


def _cleared(slot: Slot) -> Array:
    """As LiteRT resets it: only int8 starts from its zero point."""
    if slot.data is not None:
        return slot.data
    scales = slot.quantization
    return _zeros(slot, scales.zero_point[0] if scales and slot.type == "INT8" else 0)


def _zeros(slot: Slot, zero: int) -> Array:
    if slot.dtype is None or size_problem(slot.shape) is not None:
        raise CompileError(f"the variable {slot.name!r} is {slot.type} of shape {list(slot.shape)}")
    return np.broadcast_to(np.array(zero).astype(slot.dtype), slot.shape)
