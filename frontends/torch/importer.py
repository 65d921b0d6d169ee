"""Turns a `Program` into a module whose @main takes its inputs and gives its outputs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Attribute

from rnnc.dialects.builder import Builder, Complex, Tensor
from rnnc.dialects.elements import tensor_type
from rnnc.dialects.module.convention import State
from rnnc.dialects.symbolic import Expr
from rnnc.frontends.main import Main
from rnnc.frontends.torch.coverage import decompose_or_refuse
from rnnc.frontends.torch.guards import require_traced_sizes
from rnnc.frontends.torch.pairs import entry_of, packed, unpacked
from rnnc.frontends.torch.program import (
    Decomposition,
    Node,
    Program,
    Recorded,
    Reference,
    Region,
    next_of,
)
from rnnc.frontends.torch.table import Call, Entry, converted
from rnnc.support.errors import CompileError
from rnnc.support.locations import named

_PHASE = "rnnc.phase"
"""The state that tells which program the next call runs."""


def import_program(*programs: Program) -> ModuleOp:
    """The graph-level module of a program, with what can be computed now folded.

    Several are the phases of a module's state, of which a call runs one.
    """
    if len(programs) > 1 and not any(program.states for program in programs):
        # What Python keeps may make no difference, such as whether it has warned.
        first, *later = map(import_program, programs)
        if all(map(first.is_structurally_equivalent, later)):
            return first
    decompositions = decompose_or_refuse([node for program in programs for node in program.nodes])
    states = {state.input: state for program in reversed(programs) for state in program.states}
    types = _input_types(programs)
    if len(programs) > 1:
        states[_PHASE], types[_PHASE] = State(_PHASE, next_of(_PHASE)), tensor_type(i64, ())
    main = Main(list(types), list(types.values()))
    b, arguments = main.builder, dict(zip(types, main.arguments, strict=True))
    feeds = {state.output: state.input for state in states.values()}
    names = [*_output_names(programs), *feeds]

    def run(program: Program) -> list[Tensor]:
        values = _Importer(b, decompositions).program(
            program, [arguments[x] for x in program.inputs]
        )
        found: dict[str, object] = {output: arguments[input] for output, input in feeds.items()}
        found |= dict(zip(program.outputs, values, strict=True))
        found[next_of(_PHASE)] = program.following
        return [_output(b, name, packed(found[name])) for name in names]

    def run_one(phases: Sequence[Program]) -> list[Tensor]:
        *earlier, last = phases
        if not earlier:
            return run(last)
        branches = b.branch(partial(run, last)), b.branch(partial(run_one, earlier))
        return b.choose(b.compare("eq", arguments[_PHASE], len(earlier)), *branches)

    return main.finish(names, run_one(programs), list(states.values()))


def _input_types(programs: Sequence[Program]) -> dict[str, Attribute]:
    """A size that one phase has fixed is fixed for all."""
    shapes: dict[str, list[int | None]] = {}
    elements = {name: x.element for program in programs for name, x in program.inputs.items()}
    for program in programs:
        for name, x in program.inputs.items():
            pairs = zip(shapes.get(name, _static(x.packed)), _static(x.packed), strict=True)
            shapes[name] = [own if size is None else size for size, own in pairs]
    return {name: tensor_type(elements[name], shape) for name, shape in shapes.items()}


def _output_names(programs: Sequence[Program]) -> list[str]:
    """Those that are not state."""
    first, *later = ([x for x in p.outputs if x not in p.left] for p in programs)
    for call, names in enumerate(later, 2):
        if names != first:
            raise CompileError(f"the first call returns {first}, but call {call} returns {names}")
    return first


@dataclass(frozen=True)
class _Importer:
    b: Builder
    decompositions: Mapping[int, Decomposition]
    place: str | None = None
    """The module to which every node is put down, within a decomposition."""

    def program(self, program: Program, arguments: Sequence[Tensor]) -> list[object]:
        inputs = dict(zip(program.inputs, arguments, strict=True))
        require_traced_sizes(self.b, program, inputs)
        constants = {name: self.b.constant(x).named(name) for name, x in program.constants.items()}
        pairs = {name for name, x in program.inputs.items() if x.is_complex}
        values = _unpacked({**inputs, **constants}, pairs | program.complex_constants)
        return self._nodes(program.nodes, values, program.outputs.values())

    def _region(self, region: Region, *arguments: object) -> list[object]:
        outer = self.b.location
        values = dict(zip(region.parameters, arguments, strict=True))
        values = _unpacked(values, region.complex_parameters)
        results = packed(self._nodes(region.nodes, values, region.results))
        self.b.location = outer
        return results

    def _nodes(
        self, nodes: Sequence[Node], values: dict[str, object], results: Iterable[object]
    ) -> list[object]:
        for node in nodes:
            self.b.location = named(self.place or node.module_path)
            try:
                values[node.name] = _fitted(node, self._node(node, values))
            except CompileError as error:
                raise CompileError(f"{node.op}: {error.message}", self.b.location) from None
        return [self._resolved(result, values) for result in results]

    def _node(self, node: Node, values: Mapping[str, object]) -> object:
        if (decomposition := self.decompositions.get(id(node))) is not None:
            return self._decomposed(node, decomposition, values)
        entry = cast(Entry, entry_of(node))
        arguments = {
            n: self._resolved(a, values) for n, a in node.arguments.items() if n in entry.parameters
        }
        return entry.function(Call(self.b, node), **arguments)

    def _decomposed(
        self, node: Node, decomposition: Decomposition, values: Mapping[str, object]
    ) -> object:
        program, arguments = decomposition.program, list[Tensor]()
        for operand, traced in zip(decomposition.operands, program.inputs.values(), strict=True):
            value = values[operand.name]
            x = self.b.full([value], 0, traced.element) if isinstance(value, int | Expr) else value
            arguments.append(packed(x))
            for size, fixed in zip(arguments[-1].shape, _static(traced.packed), strict=True):
                message = f"{node.op} met the size {{}}, but PyTorch defined it only for {{}}"
                self.b.require_equal(size, size if fixed is None else fixed, message)
        results = replace(self, place=self.place or node.module_path).program(program, arguments)
        return results if decomposition.gives_list else results[0]

    def _resolved(self, argument: object, values: Mapping[str, object]) -> object:
        if isinstance(argument, list):
            return [self._resolved(item, values) for item in cast(list[object], argument)]
        if isinstance(argument, Region):
            return partial(self._region, argument)
        return values[argument.name] if isinstance(argument, Reference) else argument


def _unpacked(values: Mapping[str, Any], pairs: Collection[str]) -> dict[str, object]:
    return {name: unpacked(x) if name in pairs else x for name, x in values.items()}


def _static(recorded: Recorded) -> list[int | None]:
    return [size if isinstance(size, int) else None for size in recorded.shape]


def _fitted(node: Node, result: object) -> object:
    if isinstance(result, list | tuple):
        return list(map(_as_recorded, cast(list[object], result), node.results))
    if len(node.results) > 1:
        raise CompileError(f"its entry must give a sequence of {len(node.results)} results")
    result = _as_recorded(result, node.results[0])
    if isinstance(result, Tensor) and result.value.name_hint is None:
        result.named(node.name)
    return result


def _as_recorded(x: object, recorded: Recorded | None) -> object:
    """With the element type that PyTorch found, and any size that only it could tell."""
    if recorded is not None and recorded.is_complex:
        pair = x if isinstance(x, Complex) else unpacked(cast(Tensor, x))
        part = replace(recorded, is_complex=False)
        return pair.map(lambda x: cast(Tensor, _as_recorded(x, part)))
    if recorded is None or not isinstance(x, Tensor):
        return x
    if x.rank != len(recorded.shape) or any(map(_differ, x.shape, recorded.shape)):
        raise CompileError(
            f"its entry gives {x.value.type}, but PyTorch found "
            f"{tensor_type(recorded.element, _static(recorded))}"
        )
    x = converted(x, recorded.element)
    pairs = zip(x.shape, _static(recorded), strict=True)
    shape = tuple(ours if theirs is None else theirs for ours, theirs in pairs)
    return x if shape == x.shape else x.builder.cast(x, tensor_type(x.element, shape))


def _differ(ours: object, theirs: object) -> bool:
    return isinstance(ours, int) and isinstance(theirs, int) and ours != theirs


def _output(b: Builder, name: str, value: object) -> Tensor:
    match value:
        case Tensor():
            return value
        case Expr():
            return b.sizes([value]).transpose()
        case int() | float():
            return b.constant(value)
        case _:
            raise CompileError(f"output {name!r} must be a tensor or a number, found {value!r}")
