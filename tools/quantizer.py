"""Measures what each format costs each layer of a model, and chooses the formats under a bound."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from rnnc.build import Native
from rnnc.dialects import prim
from rnnc.dialects.module.entry import Signature, entry_function
from rnnc.interpreters import Interpreter
from rnnc.rewrites.narrow.formats import FORMATS, Bytes, Format
from rnnc.rewrites.narrow.quantize import Weights, quantize, weights_of
from rnnc.runtime.interface import Interface
from rnnc.runtime.model import Model
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError
from rnnc.support.locations import source_name
from rnnc.tools import streams
from rnnc.tools.comparison import decibels
from rnnc.tools.timing import best_times

Plan = Mapping[str, str]
"""The format of each layer that is not left in float32."""


class Recording:
    """The inputs of a stream's calls. An array with one axis too many has an entry for each."""

    def __init__(self, interface: Interface, arrays: Mapping[str, Array]):
        ranks = {info.name: len(info.shape) for info in interface.inputs}
        states = {state.input for state in interface.states}
        self.initial = {name: x for name, x in arrays.items() if name in states}
        given = {name: x for name, x in arrays.items() if name not in states}
        stacks = {name: x for name, x in given.items() if x.ndim - 1 == ranks.get(name)}
        counts = {len(x) for x in stacks.values()} or {1}
        if empty := [name for name, x in stacks.items() if not len(x)]:
            raise RunError(f"input {empty[0]!r} holds no calls")
        if len(counts) > 1:
            raise RunError(f"the inputs must hold one number of calls, found {sorted(counts)}")
        self.calls = [given | {n: x[i] for n, x in stacks.items()} for i in range(*counts)]

    def first_not_finite(self) -> str:
        """The end of a message; empty if every number is finite."""
        for call, inputs in enumerate(self.calls):
            for name, x in (self.initial | inputs).items():
                if not np.isfinite(x).all():
                    return f": input {name!r} is not finite in call {call + 1}"
        return ""

    def outputs(self, model: Model, calls: int | None = None) -> list[Array]:
        """All the elements of each output that is not state."""
        if model.interface.timing is not None:
            runs = [[*streams.whole_outputs(model, x).values()] for x in self.calls[:calls]]
        else:
            stream = model.stream(initial=self.initial)
            runs = [stream(**inputs) for inputs in self.calls[:calls]]
        return [np.concatenate([y.ravel() for y in each]) for each in zip(*runs, strict=True)]


@dataclass(frozen=True)
class Measurement:
    decibels: float
    """Of the worst float output, against float32."""
    bytes: int
    """Of all constants."""
    call: Callable[[], object]

    @property
    def noise(self) -> float:
        return 10 ** (-self.decibels / 10)


class Quantizer:
    """`module` stands at the place `constant-weights`. A layer is the weights of one source op."""

    def __init__(self, module: ModuleOp, recording: Recording, backend: Native, is_static: bool):
        self.module, self.recording, self.backend = module, recording, backend
        self.weights = weights_of(module)
        self.layers: dict[str, list[int]] = defaultdict(list)
        for position, weights in enumerate(self.weights):
            self.layers[source_name(weights.op.location) or f"#{position}"].append(position)
        self.bounds = self._bounds() if is_static else {}
        self._expected: list[Array] = []
        self.reference = self.measure({})
        if not any(y.size for y in self._expected):
            raise RunError("the model gives no float output on which to measure an error")
        # No format would differ from a NaN, so each would seem to lose nothing.
        if any(np.isnan(y).any() for y in self._expected):
            raise RunError(f"the model gives NaN in float32{recording.first_not_finite()}")

    def suits(self, layer: str, format: str) -> bool:
        own = (self.weights[position] for position in self.layers[layer])
        return any(FORMATS[format].pays(weights.depth, weights.sums) for weights in own)

    def float_bytes(self, layer: str) -> int:
        return sum(self.weights[position].array.nbytes for position in self.layers[layer])

    def quantized(self, plan: Plan) -> ModuleOp:
        module = self.module.clone()
        copies, formats = weights_of(module), dict[Operation, Format]()
        for layer, name in plan.items():
            for position in self.layers[layer]:
                if (format := self._format(name, self.weights[position])) is not None:
                    formats[copies[position].op] = format
        quantize(module, formats)
        return module

    def _format(self, name: str, weights: Weights) -> Format | None:
        format = FORMATS[name]
        # A state that the inputs never move from zero tells nothing of its range.
        if isinstance(format, Bytes) and self.bounds.get(weights.rows):
            format = replace(format, bound=self.bounds[weights.rows])
        return format if format.pays(weights.depth, weights.sums) else None

    def measure(self, plan: Plan) -> Measurement:
        module = self.quantized(plan)
        size = sum(len(x.value.data.data) for x in module.walk() if isinstance(x, prim.ConstantOp))
        program = self.backend(module, partial(self.quantized, plan))
        model = Model(program.interface, program.run)
        outputs = [y for y in self.recording.outputs(model) if y.dtype.kind not in "biu"]
        self._expected = self._expected or outputs
        worst = min(map(decibels, outputs, self._expected), default=np.inf)
        if model.interface.timing is not None:
            return Measurement(worst, size, partial(self.recording.outputs, model, 1))
        stream = model.stream(initial=self.recording.initial)
        return Measurement(worst, size, partial(stream, **self.recording.calls[0]))

    def times(self, measurements: Sequence[Measurement]) -> list[float]:
        calls = {str(position): x.call for position, x in enumerate(measurements)}
        return list(best_times(calls, rounds=5, threads=self.backend.threads).values())

    def choose(
        self, alone: Mapping[str, Mapping[str, Measurement]], least: float
    ) -> tuple[Plan, Measurement]:
        """From the smallest formats, widen whichever layer sheds most noise for a byte.

        `alone` has each layer in each format. Their noises roughly add, so only a plan whose sum
        meets the bound is measured.
        """
        ladders = {
            layer: sorted([*own.items(), ("", self.reference)], key=lambda pair: pair[1].bytes)
            for layer, own in alone.items()
        }

        def gain(layer: str) -> float:
            (_, now), (_, wider), *_ = ladders[layer]
            return min(now.noise - wider.noise, 1e30) / max(wider.bytes - now.bytes, 1)

        while True:
            plan = {layer: steps[0][0] for layer, steps in ladders.items() if steps[0][0]}
            if sum(steps[0][1].noise for steps in ladders.values()) <= 10 ** (-least / 10):
                measured = self.measure(plan)
                if measured.decibels >= least or not plan:
                    return plan, measured
            del ladders[max(plan, key=gain)][0]

    def _bounds(self) -> dict[SSAValue, float]:
        """The largest finite magnitude that the other operand of each product reaches."""
        products = (x for x in self.weights if isinstance(x.op, prim.ContractOp))
        rows: dict[Operation, SSAValue] = {x.op: x.rows for x in products}
        bounds: dict[SSAValue, float] = {}

        class Watching(Interpreter):
            def op(self, op: Operation) -> list[Array]:
                if (value := rows.get(op)) is not None:
                    x = abs(self[value])
                    bounds[value] = float(x[np.isfinite(x)].max(initial=bounds.get(value, 0)))
                return super().op(op)

        def run(inputs: list[Array], spare: object = None) -> list[Array]:
            results = Watching().block(entry_function(self.module).body.block, inputs)
            return [np.array(y, order="C") for y in results]

        self.recording.outputs(Model(Interface.of(Signature.of(self.module)), run))
        return bounds
