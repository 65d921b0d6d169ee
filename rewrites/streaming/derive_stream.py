"""`derive-stream`: a model of whole sequences becomes one step of a stream that equals it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import BlockArgument, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import declared_shape, element_type
from rnnc.dialects.module import entry
from rnnc.dialects.module.convention import State, Timed, Timing, size_name
from rnnc.dialects.module.levels import expect_tensors
from rnnc.dialects.module.state import STATE
from rnnc.dialects.module.timing import set_timing
from rnnc.dialects.symbolic import Size, substitute, symbol, symbols_in
from rnnc.rewrites.composites.inline_calls import InlineCallsPass
from rnnc.rewrites.composites.inline_composites import InlineCompositesPass
from rnnc.rewrites.contract import TENSORS, Contract
from rnnc.rewrites.loops.count_loops import CountLoopsPass
from rnnc.rewrites.patterns import apply_patterns, erase_dead_ops
from rnnc.rewrites.shapes.infer_shapes import InferShapesPass
from rnnc.rewrites.simplify.simplify import SimplifyPass
from rnnc.rewrites.streaming.clock import Clock, Retimed
from rnnc.rewrites.streaming.declare_state import declare_state
from rnnc.rewrites.streaming.exact_sizes import EXACT_SIZES
from rnnc.rewrites.streaming.follow import follow_time
from rnnc.rewrites.streaming.scans import is_last_state
from rnnc.rewrites.streaming.step import Step
from rnnc.rewrites.streaming.track import KeptTrack, Track
from rnnc.rewrites.streaming.tracker import Tracker
from rnnc.support.errors import CompileError
from rnnc.support.names import UniqueNames, check_known

_LONGEST_CHUNK = 1 << 30


@dataclass(frozen=True)
class DeriveStreamPass(ModulePass):
    """Make the entry function one step of a stream: `derive-stream{time_axes="x=1" chunk=4}`.

    A step takes `chunk` frames of the first input in `time_axes`, by default as few as the strides
    allow. The module gets the attributes `rnnc.timing` and `rnnc.state`.
    """

    name = "derive-stream"
    contract = Contract(TENSORS)

    time_axes: tuple[str, ...] = ()
    chunk: int | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        axes: dict[str, int] = {}
        for text in self.time_axes:
            name, _, axis = text.rpartition("=")
            if not name or not axis.removeprefix("-").isdecimal():
                raise CompileError(f"a time axis is written INPUT=AXIS, got {text!r}")
            axes[name] = int(axis)
        derive_stream(op, axes, self.chunk)


def derive_stream(module: ModuleOp, time_axes: Mapping[str, int], chunk: int | None = None) -> None:
    """`time_axes` has the axis of each input that has one, by name."""
    expect_tensors(module, "deriving a stream")
    time_axes = _checked(entry.Signature.of(module), time_axes, chunk)
    _start_from_initial_state(module)
    _simplify(module)
    signature, main = entry.Signature.of(module), entry.entry_function(module)
    arguments = {port.name: x for port, x in zip(signature.inputs, main.args, strict=True)}
    derivation = _Derivation(main, signature, {arguments[x]: a for x, a in time_axes.items()})
    derivation.plan(chunk)
    derivation.build(module)
    SimplifyPass().apply(Context(), module)


def _checked(
    signature: entry.Signature, time_axes: Mapping[str, int], chunk: int | None
) -> dict[str, int]:
    if signature.timing is not None:
        raise CompileError("the model is one step of a stream already")
    if not time_axes:
        raise CompileError("to derive a stream, name the time axis of at least one input")
    if chunk is not None and not 0 < chunk <= _LONGEST_CHUNK:
        raise CompileError(f"the chunk must be from 1 to {_LONGEST_CHUNK} frames, got {chunk}")
    ports = {port.name: port for port in signature.inputs}
    check_known("input", time_axes, ports)
    for name, axis in time_axes.items():
        shape = ports[name].shape
        if any(state.input == name for state in signature.states):
            raise CompileError(f"input {name!r} is state, and cannot have a time axis")
        if not -len(shape) <= axis < len(shape):
            raise CompileError(f"input {name!r} has rank {len(shape)}, and so no axis {axis}")
        if shape[axis] is not None:
            raise CompileError(
                f"axis {axis} of input {name!r} has the fixed size {shape[axis]}, "
                "but a time axis must be dynamic"
            )
    return {name: axis % len(ports[name].shape) for name, axis in time_axes.items()}


def _simplify(module: ModuleOp) -> None:
    """Sizes are then formulas, what they require is in checks, and a loop over time is a scan."""
    steps = [InlineCompositesPass, InlineCallsPass, InferShapesPass, SimplifyPass]
    if any(isinstance(op, prim.WhileOp | prim.ScanOp) for op in module.walk()):
        steps += [CountLoopsPass, InferShapesPass, SimplifyPass]
    for step in steps:
        step().apply(Context(), module)
    if any(isinstance(op, prim.ItemOp) for op in module.walk()):
        apply_patterns(module, EXACT_SIZES)
        InferShapesPass().apply(Context(), module)
        SimplifyPass().apply(Context(), module)


def _input_sizes(main: func.FuncOp, b: Builder) -> dict[str, Size]:
    """What the analysis calls each size of an input, by the name that a `State` has for it."""
    return {
        size_name(x.index, axis): size
        for x in main.args
        for axis, size in enumerate(b.shapes.shape(x))
    }


def _start_from_initial_state(module: ModuleOp) -> None:
    """A whole sequence starts from the state that the model declares, and hands none on."""
    declare_state(module)
    signature, main = entry.Signature.of(module), entry.entry_function(module)
    if not signature.states or (end := main.get_return_op()) is None:
        return
    b = Builder(InsertPoint.at_start(main.body.block), location=main.location)
    sizes, states = _input_sizes(main, b), {state.input: state for state in signature.states}
    inputs, outputs = signature.inputs[: -len(states)], signature.outputs[: -len(states)]
    own = set(symbols_in(*(n for x in main.args[len(inputs) :] for n in b.shapes.shape(x))))
    for port, x in zip(signature.inputs[len(inputs) :], main.args[len(inputs) :], strict=True):
        state = states[port.name]
        shape = [substitute(size, sizes) for size in state.shape or b.shapes.shape(x)]
        if own.intersection(symbols_in(*shape)):
            raise CompileError(f"nothing tells the shape of the state {port.name!r}")
        initial = b.constant(0 if state.initial is None else state.initial, port.element)
        x.replace_all_uses_with(b.cast(initial.broadcast_to(shape), x.type).value)
        main.body.block.erase_arg(x)
    end.operands = end.operands[: len(outputs)]
    _set_ports(module, [port.name for port in inputs], [port.name for port in outputs])
    del module.attributes[STATE]


def _set_ports(module: ModuleOp, inputs: Sequence[str], outputs: Sequence[str]) -> None:
    entry.entry_function(module).update_function_type()
    entry.set_strings(module, entry.INPUT_NAMES, inputs)
    entry.set_strings(module, entry.OUTPUT_NAMES, outputs)


class _Derivation:
    """The step is built behind the whole model's ops, which are then erased."""

    def __init__(
        self, main: func.FuncOp, signature: entry.Signature, axes: Mapping[BlockArgument, int]
    ):
        if len(main.body.blocks) != 1 or (end := main.get_return_op()) is None:
            raise CompileError("the entry function must be one block", main.location)
        self.main, self.end, self.signature, self.axes = main, end, signature, axes
        self.b = b = Builder(InsertPoint.before(end), location=main.location)
        self.lengths = [str(b.shapes.shape(x)[axis]) for x, axis in axes.items()]
        self.clock = Clock(self.lengths, b.shapes.abbreviations)
        self.step = Step(main.body.block, b, [port.name for port in signature.inputs])
        self.t = Tracker(self.clock, self.step)
        self.chunks: dict[SSAValue, Tensor] = {}

    def plan(self, chunk: int | None) -> None:
        """Find the shortest step, and then the tracks for the one that was asked for."""
        self._follow()
        least = self.clock.frames[self.lengths[0]]
        if chunk is None or chunk == least:
            return
        if chunk % least:
            nearest = [n for n in (chunk // least * least, chunk // least * least + least) if n]
            raise CompileError(
                f"the strides of the model do not divide a chunk of {chunk} frames: it must be a "
                f"multiple of {least}, such as {' or '.join(map(str, nearest))}"
            )
        self.clock.set_frames(self.clock.frames, chunk // least)
        self._follow()

    def _follow(self) -> None:
        t = self.t
        while True:
            t.tracks.clear()
            t.checks.clear()
            with suppress(Retimed):
                for x, axis in self.axes.items():
                    track = Track.given(t.time(x, axis), self.chunks, x)
                    t.tracks[x] = KeptTrack(track, self.step, x)
                follow_time(self.main.body.block, t)
                break
        results = dict(zip(self.signature.outputs, self.end.operands, strict=True))
        # The stream keeps a layer's state itself, so an output such as `h_n` has no use.
        kept = {port: x for port, x in results.items() if not is_last_state(x, t)} or results
        self.outputs = {port.name: self._output(port, x) for port, x in kept.items()}

    def _output(self, port: entry.Port, value: SSAValue) -> Track:
        if (track := self.t.track(value)) is None:
            raise CompileError(
                f"output {port.name!r} cannot be streamed: it has no axis that grows with time"
            )
        if track.time.is_merged:
            raise CompileError(
                f"output {port.name!r} cannot be streamed: its time is merged with another axis"
            )
        return track

    def build(self, module: ModuleOp) -> None:
        b, t, step, block = self.b, self.t, self.step, self.main.body.block
        whole = [op for op in block.ops if op is not self.end and t.reads_time(op)]
        names = {str(size): symbol(name) for name, size in _input_sizes(self.main, b).items()}
        inputs: list[Timed] = []
        for (x, axis), length in zip(self.axes.items(), self.lengths, strict=True):
            frames = self.clock.frames[length]
            inputs.append(Timed(self.signature.inputs[x.index].name, axis, frames))
        for x, timed in zip(self.axes, inputs, strict=True):
            shape = t.time(x, timed.axis).shape(timed.frames)
            self.chunks[x] = step.argument(element_type(x), shape, x.index)

        b.location = self.main.location
        step.begin(self.clock.frames)
        for track in t.tracks.values():
            if isinstance(track, KeptTrack):
                track.advance()
        results = [y.read(-y.settled_delay, y.time.rate) for y in self.outputs.values()]
        step.finish(
            [y.time.length for y in self.outputs.values()], self.clock.sorted_checks(t.checks)
        )

        self.end.operands = [x.value for x in (*results, *map(step.next.__getitem__, step.states))]
        for op in reversed(whole):
            Rewriter.erase_op(op)
        for x, chunk in self.chunks.items():
            chunk.value.name_hint = x.name_hint
            x.replace_all_uses_with(chunk.value)
        for x in self.axes:
            block.erase_arg(x)
        erase_dead_ops(self.main)
        self._declare(module, inputs, names)

    def _declare(
        self, module: ModuleOp, inputs: Sequence[Timed], names: Mapping[str, Size]
    ) -> None:
        """`names` has what a `State` calls each size of an input."""
        taken, states = UniqueNames(*self.outputs), list[State]()
        steps = None if all(all(declared_shape(x)) for x in self.main.args) else 1
        for x, (name, initial) in self.step.states.items():
            shape = self.b.shapes.shape(x)
            is_told = symbols_in(*shape) and names.keys() >= set(symbols_in(*shape))
            told = tuple(substitute(size, names) for size in shape) if is_told else None
            states.append(State(name, taken.claim(f"{name}.next"), initial, told, steps))
        _set_ports(
            module,
            [*(port.name for port in self.signature.inputs), *(state.input for state in states)],
            [*self.outputs, *(state.output for state in states)],
        )
        declare_state(module, states)
        outputs = (
            Timed(name, y.time.axis, y.time.rate, y.settled_delay)
            for name, y in self.outputs.items()
        )
        set_timing(module, Timing(tuple(inputs), tuple(outputs)))
