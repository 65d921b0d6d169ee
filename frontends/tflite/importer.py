"""Turns a model into a module whose @main has the file's inputs and outputs, and then its state."""

from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.elements import element_of, tensor_type
from rnnc.dialects.module.convention import State
from rnnc.dialects.module.entry import OPERATORS, set_strings
from rnnc.frontends.main import Main
from rnnc.frontends.tflite.model import Model
from rnnc.frontends.tflite.scope import Scope, tensors_in
from rnnc.frontends.tflite.survey import check_supported, operators_of
from rnnc.frontends.tflite.variables import constants_among, initial_values
from rnnc.support.arrays import Array
from rnnc.support.errors import CompileError
from rnnc.support.names import UniqueNames


def import_model(model: Model) -> ModuleOp:
    check_supported(model)
    graph, initial = model.subgraphs[0], initial_values(model)
    constants = constants_among(initial, model)
    variables = {variable: x for variable, x in initial.items() if variable not in constants}
    if not graph.outputs:
        raise CompileError("the model has no outputs")
    input_names, output_names = UniqueNames(), UniqueNames()
    inputs = [input_names.claim(slot.name) for slot in graph.inputs]
    outputs = [output_names.claim(slot.name) for slot in graph.outputs]
    states: list[State] = []
    for variable, array in variables.items():
        inputs.append(name := input_names.claim(variable.name or "variable"))
        outputs.append(output_names.claim(f"{name}.next"))
        states.append(State(name, outputs[-1], _compact(array)))
    types = [tensor_type(slot.element, slot.signature) for slot in graph.inputs]
    types += [tensor_type(element_of(x.dtype), x.shape) for x in variables.values()]
    main, count = Main(inputs, types), len(graph.inputs)
    scope = Scope(main.builder, model, dict(zip(variables, main.arguments[count:], strict=True)))
    for variable in filter(constants.__contains__, initial):
        array, b = initial[variable], main.builder
        is_uniform = array.size and not any(array.strides)
        first = b.constant(array.flat[0] if is_uniform else array)
        scope.variables[variable] = first.broadcast_to(array.shape)
    results = tensors_in(scope.call(graph, main.arguments[:count]), "the model's outputs")
    module = main.finish(outputs, [*results, *(scope.variables[x] for x in variables)], states)
    set_strings(module, OPERATORS, sorted({operator.op for operator in operators_of(model)}))
    return module


def _compact(array: Array) -> Array | None:
    """As `State.initial` has it: one element for all that are alike, and `None` for zeros."""
    if not array.size:
        return None
    first = array[(0,) * array.ndim + (...,)]
    if any(array.strides) and (array != first).any():
        return array
    return first if first else None
