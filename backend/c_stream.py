"""The part of a C header that carries a model's state: a struct, and inline functions on it.

The struct holds each state twice. Step `k` reads copy `k % 2` and writes the other, so a step that
fails changes nothing.
"""

import math
from collections.abc import Iterator, Sequence
from textwrap import indent

import numpy as np

from rnnc.backend.c_ports import CPort, c_ports, repeated_bytes
from rnnc.dialects.module.convention import (
    LENGTHS,
    TOTALS,
    State,
    Timed,
    Timing,
    may_be_equal,
    size_name,
)
from rnnc.dialects.module.entry import Signature
from rnnc.dialects.symbolic import Atom, Size, product, substitute, symbol, terms_of, total

STATUSES = {
    "WRONG_SIZE": (-1, "a piece, or the next state, does not have a size that the stream holds"),
    "MORE": (-2, "the flush has more frames to give"),
}
"""Those of the header's own functions, with their messages. The object's are never negative."""


def c_stream(signature: Signature, name: str, workspace: str) -> str:
    """`workspace` is the last parameter of `NAME_run`."""
    if open_ports(signature):
        return (
            "\n/* There is no stream, since it would have a dynamic size: --shape can fix it. */\n"
        )
    stream = _Stream(signature, name, workspace)
    parts = stream.plain() if signature.timing is None else stream.derived(signature.timing)
    return "".join(f"\n{part}\n" for part in parts)


def open_ports(signature: Signature) -> list[str]:
    """The inputs and outputs that a struct would have to hold, but that have a dynamic size."""
    shapes = {state.input: _state_shape(signature, state) for state in signature.states}
    names = [name for name, shape in shapes.items() if shape is None]
    if (timing := signature.timing) is not None:
        for ports, timed in (signature.inputs, timing.inputs), (signature.outputs, timing.outputs):
            names += (p.name for p in ports if p.dynamic_axes and p.name in {t.name for t in timed})
    return names


def _state_shape(signature: Signature, state: State) -> list[int] | None:
    (port,) = (port for port in signature.inputs if port.name == state.input)
    pairs = zip(port.shape, state.shape or port.shape, strict=True)
    sizes = [derived if size is None else size for size, derived in pairs]
    static = [size for size in sizes if isinstance(size, int)]
    (source,) = (port for port in signature.outputs if port.name == state.output)
    return static if static == sizes and may_be_equal(source.shape, static) else None


class _Stream:
    def __init__(self, signature: Signature, name: str, workspace: str):
        self._name, self._workspace, self._states = name, workspace, signature.states
        self._macro = name.upper()
        self._inputs = {p.port.name: p for p in c_ports("in", signature.inputs)}
        self._outputs = {p.port.name: p for p in c_ports("out", signature.outputs)}
        self._shapes = {s.input: _state_shape(signature, s) or [] for s in signature.states}
        self._feeds = {state.output: self._inputs[state.input] for state in signature.states}
        self._arguments = [p for key, p in self._inputs.items() if key not in self._shapes]
        self._results = [
            p for key, p in self._outputs.items() if not (key in self._feeds or p.size_fields)
        ]

    def plain(self) -> Iterator[str]:
        yield from self._struct_and_reset([], [])
        if any(map(self._idle, self._states)):
            yield _SIZE_FUNCTIONS.format(name=self._name)
        yield self._function(
            f"As {self._name}_run, without the state. A call that fails, or a chunk of no steps,\n"
            " * leaves the state as it was.",
            "step",
            [*map(_read, self._arguments), *map(_written, self._results)],
            self._run({}, keeps_idle=True),
        )

    def derived(self, timing: Timing) -> Iterator[str]:
        name = self._name
        inputs = [(self._inputs[timed.name], timed) for timed in timing.inputs]
        outputs = [(self._outputs[timed.name], timed) for timed in timing.outputs]
        queues = {timed.name: f"state->{p.name}[now]" for p, timed in inputs}
        untimed = [p for p in self._arguments if p.port.name not in queues]
        lengths, totals = (
            f"state->{self._inputs[key].name}[state->steps % 2]" for key in (LENGTHS, TOTALS)
        )
        results = [f"{_written(p)}, int64_t *frames_{p.name}" for p in self._results]
        no_frames = [f"*frames_{p.name} = 0;" for p in self._results]
        passed = "".join(f"{p.name}, " for p in (*untimed, *self._results))
        advance = f"{name}_advance(state, {passed}workspace)"

        def enqueue(p: CPort, timed: Timed, *rest: str) -> str:
            return f"{name}_enqueue(state->{p.name}, {_layout(p, timed)}, {', '.join(rest)});"

        def final(p: CPort, timed: Timed, end: str) -> str:
            first = f"(state->steps - 1) * {timed.frames} - {timed.delay}"
            return (
                f"*frames_{p.name} = {name}_final({p.name}, {_layout(p, timed)}, {first}, {end});"
            )

        yield "/* The frames of one step, and those by which an output lags. */\n" + "\n".join(
            [
                f"#define {self._macro}_{p.name.upper()}_FRAMES {t.frames}"
                for p, t in (*inputs, *outputs)
            ]
            + [f"#define {self._macro}_{p.name.upper()}_DELAY {t.delay}" for p, t in outputs]
        )
        yield from self._struct_and_reset(
            [_twice(p, p.port.shape) for p, _ in inputs], [f"fed_{p.name}" for p, _ in inputs]
        )
        yield _FRAME_FUNCTIONS.format(name=name)
        yield self._function(
            "Private: one step on the frames that wait.",
            "advance",
            [*map(_read, untimed), *map(_written, self._results)],
            self._run(queues, keeps_idle=False),
        )

        step = ["int status;", *no_frames, f"if ({lengths}[0] >= 0) return {self._macro}_MORE;"]
        for p, t in inputs:
            room = f"(state->steps + 2) * {t.frames} - state->fed_{p.name}"
            count = f"frames_{p.name}"
            step += [f"if ({count} < 0 || {count} > {t.frames} || {count} > {room})"]
            step += [f"  return {self._macro}_WRONG_SIZE;"]
        step += (
            enqueue(p, t, f"state->fed_{p.name}", p.name, f"frames_{p.name}") for p, t in inputs
        )
        whole = " &&\n    ".join(
            f"state->fed_{p.name} + frames_{p.name} >= (state->steps + 1) * {t.frames}"
            for p, t in inputs
        )
        step += [f"if ({whole}) {{", f"  if ((status = {advance})) return status;"]
        step += [*(f"  {final(p, t, 'INT64_MAX')}" for p, t in outputs), "}"]
        step += (f"state->fed_{p.name} += frames_{p.name};" for p, _ in inputs)
        pieces = [
            _read(p) + f", int64_t frames_{p.name}" * (p not in untimed) for p in self._arguments
        ]
        yield self._function(
            _STEP_USAGE, "step", [*pieces, *results], [*step, f"return {self._macro}_SUCCESS;"]
        )

        flush = [f"int64_t *lengths = {lengths};", "int status, is_first = lengths[0] < 0;"]
        flush += no_frames
        for i, (p, t) in enumerate(inputs):
            fed, start = f"state->fed_{p.name}", f"state->steps * {t.frames}"
            flush += [f"lengths[{i}] = {fed};"]
            first = f"{fed} > {start} ? {fed} : {start}"
            flush += [f"{{\n  int64_t first = {first};"]
            flush += [f"  {enqueue(p, t, 'first', '0', f'{start} + {t.frames} - first')}\n}}"]
        undo = " = ".join(f"lengths[{i}]" for i in range(len(inputs)))
        flush += [f"if ((status = {advance})) {{", f"  if (is_first) {undo} = -1;"]
        flush += ["  return status;", "}"]
        flush += (final(p, t, f"{totals}[{i}]") for i, (p, t) in enumerate(outputs))
        for i, (_, t) in enumerate(outputs):
            given = f"state->steps * {t.frames} - {t.delay}"
            flush += [
                f"if ({totals}[{i}] > 0 &&\n    {totals}[{i}] > {given}) return {self._macro}_MORE;"
            ]
        flush += [f"{name}_reset(state);", f"return {self._macro}_SUCCESS;"]
        yield self._function(_FLUSH_USAGE, "flush", [*map(_read, untimed), *results], flush)

    def _struct_and_reset(self, queues: Sequence[str], counters: Sequence[str]) -> Iterator[str]:
        name, counters = self._name, ["steps", *counters]
        yield "\n".join(
            f"#define {self._macro}_{key} ({code})" for key, (code, _) in STATUSES.items()
        )
        fields = [f"int64_t {counter};" for counter in counters]
        fields += [*(_twice(self._inputs[key], shape) for key, shape in self._shapes.items())]
        yield (
            "/* One sequence. It holds no pointers, so a copy of it is a stream of its own. */\n"
            f"typedef struct {name}_state {{\n{_block([*fields, *queues])}\n}} {name}_state;"
        )
        yield _COPY_FUNCTION.format(name=name)
        lines = [f"state->{counter} = 0;" for counter in counters]
        for state in self._states:
            field, pattern = f"state->{self._inputs[state.input].name}[0]", self._pattern(state)
            rows = (", ".join(map(str, pattern[i : i + 20])) for i in range(0, len(pattern), 20))
            values = ",\n    ".join(rows)
            lines += [f"{{\n  static const unsigned char bytes[] = {{{values}}};"]
            lines += [f"  for (at = 0; at < (int64_t)sizeof {field}; at += sizeof bytes)"]
            lines += [f"    {name}_copy((char *){field} + at, bytes, sizeof bytes);\n}}"]
        yield (
            "/* Starts a sequence. Call it before the first step. */\n"
            f"static inline void {name}_reset({name}_state *state) {{\n"
            f"{_block(['int64_t at;', *lines])}\n}}"
        )

    def _pattern(self, state: State) -> bytes:
        """Bytes whose repetition is the initial value."""
        zero = np.zeros((), self._inputs[state.input].port.dtype)
        value = zero if state.initial is None else state.initial
        return repeated_bytes(np.broadcast_to(value, self._shapes[state.input])) or zero.tobytes()

    def _run(self, queues: dict[str, str], keeps_idle: bool) -> list[str]:
        """Calls `NAME_run`, and makes what it wrote the state."""
        lines = ["int now = (int)(state->steps % 2), status;"]
        for key, shape in self._shapes.items():
            p = self._inputs[key]
            sizes = zip(p.size_fields, p.port.dynamic_axes, strict=True)
            lines += (f"workspace->{field} = {shape[axis]};" for field, axis in sizes)
        held = queues | {key: f"state->{self._inputs[key].name}[now]" for key in self._shapes}
        arguments = [held.get(key, p.name) for key, p in self._inputs.items()]
        arguments += (
            f"state->{self._feeds[key].name}[!now]" if key in self._feeds else p.name
            for key, p in self._outputs.items()
            if not p.size_fields
        )
        listed = "".join(f"\n    {argument}," for argument in arguments)
        lines += [
            f"status = {self._name}_run({listed}\n    workspace);",
            "if (status) return status;",
        ]
        # An output that feeds several inputs was written to the last, so that one goes last.
        for state in self._states:
            lines += self._next_state(state, self._idle(state) if keeps_idle else None)
        return [*lines, "state->steps++;", f"return {self._macro}_SUCCESS;"]

    def _next_state(self, state: State, idle: str | None) -> Iterator[str]:
        """Puts it in place, unless `NAME_run` has written it there."""
        input, output = self._inputs[state.input], self._outputs[state.output]
        shape, field = self._shapes[state.input], f"state->{input.name}"
        size, lines = math.prod(shape) * input.port.dtype.itemsize, list[str]()
        sizes = zip(output.size_fields, output.port.dynamic_axes, strict=True)
        if wrong := " || ".join(f"workspace->{name} != {shape[axis]}" for name, axis in sizes):
            lines += [f"if ({wrong}) return {self._macro}_WRONG_SIZE;"]
            source = f"(char *)workspace + workspace->{output.name}_offset"
            lines += [f"{self._name}_copy({field}[!now], {source}, {size});"]
        elif (other := self._feeds[state.output]) is not input:
            lines += [f"{self._name}_copy({field}[!now], state->{other.name}[!now], {size});"]
        if idle is None:
            yield from lines
            return
        yield f"if ({idle}) {{\n  {self._name}_copy({field}[!now], {field}[now], {size});"
        yield f"}} else {{\n{_block(lines)}\n}}" if lines else "}"

    def _idle(self, state: State) -> str | None:
        """When the chunk has no steps, as `runtime/state.py` decides it. `None` if never."""
        sizes: dict[str, Size] = {}
        elements: list[Size] = []
        for position, (key, p) in enumerate(self._inputs.items()):
            fields = (symbol(f"workspace->{field}") for field in p.size_fields)
            shape = self._shapes.get(key) or [
                next(fields) if n is None else n for n in p.port.shape
            ]
            sizes |= {size_name(position, axis): size for axis, size in enumerate(shape)}
            elements += [] if key in self._shapes else [product(shape)]
        counts = [total(elements)] if elements else []
        counts += [] if state.steps is None else [substitute(state.steps, sizes)]
        tests = (f"{self._size(n)} == 0" for n in counts if n == 0 or not isinstance(n, int))
        return " || ".join(dict.fromkeys(tests)) or None

    def _size(self, size: Size) -> str:
        def of_atom(atom: Atom) -> str:
            text, *others = map(self._size, atom.arguments) if atom.function else [atom.text]
            for other in others:
                text = f"{self._name}_{atom.function}({text}, {other})"
            return text

        terms = (
            " * ".join([str(scale)] * (scale != 1 or not atoms) + [*map(of_atom, atoms)])
            for atoms, scale in terms_of(size)
        )
        return " + ".join(terms) or "0"

    def _function(self, usage: str, verb: str, parameters: list[str], body: list[str]) -> str:
        listed = ",\n    ".join([f"{self._name}_state *state", *parameters, self._workspace])
        head = f"/* {usage} */\nstatic inline int {self._name}_{verb}(\n    {listed})"
        return f"{head} {{\n{_block(body)}\n}}"


def _read(p: CPort) -> str:
    return f"const {p.c_type} *{p.name}"


def _written(p: CPort) -> str:
    return f"{p.c_type} *{p.name}"


def _twice(p: CPort, shape: Sequence[int | None]) -> str:
    """C has no array of no elements."""
    return f"{p.c_type} {p.name}[2][{math.prod(size or 0 for size in shape) or 1}];"


def _layout(p: CPort, timed: Timed) -> str:
    """The `rows`, `frames` and `bytes` of `_FRAME_FUNCTIONS`."""
    shape = [size or 0 for size in p.port.shape]
    inner = math.prod(shape[timed.axis + 1 :]) * p.port.dtype.itemsize
    return f"{math.prod(shape[: timed.axis])}, {timed.frames}, {inner}"


def _block(lines: Sequence[str]) -> str:
    return indent("\n".join(lines), "  ")


_STEP_USAGE = """\
Takes a piece of each timed input, of 0 to ..._FRAMES frames, and gives the frames that
 * have become final. Each array is row-major with that many frames along its time axis, and an
 * output needs room for ..._ELEMENTS. No input may get more than two steps ahead of another.
 * A call that fails leaves the state as it was."""

_FLUSH_USAGE = """\
Ends the sequence, and gives the frames that waited for its end. Call it again while it
 * returns ..._MORE. After ..._SUCCESS the state has been reset."""

_COPY_FUNCTION = """\
/* Private: `from` may lie after `to` in one array, and if it is null, gives zeros. */
static inline void {name}_copy(void *to, const void *from, int64_t bytes) {{
  unsigned char *target = (unsigned char *)to;
  const unsigned char *source = (const unsigned char *)from;
  int64_t at;
  if (source) for (at = 0; at < bytes; at++) target[at] = source[at];
  else for (at = 0; at < bytes; at++) target[at] = 0;
}}"""

_SIZE_FUNCTIONS = """\
/* Private: arithmetic on sizes. */
static inline int64_t {name}_min(int64_t a, int64_t b) {{ return a < b ? a : b; }}
static inline int64_t {name}_max(int64_t a, int64_t b) {{ return a < b ? b : a; }}
static inline int64_t {name}_broadcast(int64_t a, int64_t b) {{ return a == 1 ? b : a; }}
static inline int64_t {name}_floordiv(int64_t a, int64_t b) {{
  return b ? a / b - (a % b && (a < 0) != (b < 0)) : 0;
}}"""

_FRAME_FUNCTIONS = """\
/* Private. The array of a step has `rows` of `frames` of `bytes`, and a queue is two of those.
 * This puts the `count` frames of `piece` in a queue, as frames `first` and on of the sequence. */
static inline void {name}_enqueue(void *queue, int64_t rows, int64_t frames, int64_t bytes,
                                  int64_t first, const void *piece, int64_t count) {{
  int64_t done, part, row;
  for (done = 0; done < count; done += part) {{
    int64_t step = (first + done) / frames, at = (first + done) % frames;
    part = count - done < frames - at ? count - done : frames - at;
    for (row = 0; row < rows; row++)
      {name}_copy((char *)queue + ((step % 2 * rows + row) * frames + at) * bytes,
                  piece ? (const char *)piece + (row * count + done) * bytes : 0, part * bytes);
  }}
}}

/* Private: of an array that starts with frame `first`, keeps those from 0 up to `end`. */
static inline int64_t {name}_final(void *array, int64_t rows, int64_t frames, int64_t bytes,
                                   int64_t first, int64_t end) {{
  int64_t skipped = first < 0 ? -first : 0, row;
  int64_t count = (end < first + frames ? end - first : frames) - skipped;
  if (count <= 0) return 0;
  for (row = 0; count < frames && row < rows; row++)
    {name}_copy((char *)array + row * count * bytes,
                (char *)array + (row * frames + skipped) * bytes, count * bytes);
  return count;
}}"""
