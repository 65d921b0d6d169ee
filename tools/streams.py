"""A derived stream, as the commands run it and describe it."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from rnnc.dialects.module.convention import Timing
from rnnc.runtime.interface import Interface
from rnnc.runtime.model import Model
from rnnc.support.arrays import Array


def whole_outputs(model: Model, inputs: Mapping[str, Array]) -> dict[str, Array]:
    """Of one call, or for a derived stream, of all its steps."""
    if (timing := model.interface.timing) is None:
        return dict(
            zip((x.name for x in model.get_outputs()), model.run(None, inputs), strict=True)
        )
    stream, axes = model.stream(), {timed.name: timed.axis for timed in timing.outputs}
    names = [info.name for info in model.get_outputs() if info.name in axes]
    parts = zip(names, stream(**inputs), stream.flush(), strict=True)
    return {name: np.concatenate([first, last], axes[name]) for name, first, last in parts}


def first_chunk(timing: Timing, inputs: Mapping[str, Array]) -> dict[str, Array]:
    chunk = dict(inputs)
    for timed in timing.inputs:
        if timed.name in chunk and timed.axis < chunk[timed.name].ndim:
            chunk[timed.name] = np.split(chunk[timed.name], [timed.frames], timed.axis)[0]
    return chunk


def report(interface: Interface) -> str:
    """Lines on a derived stream. Any other model has none."""
    if (timing := interface.timing) is None:
        return ""
    lines = [f"input {t.name!r}: chunk {t.frames} along axis {t.axis}" for t in timing.inputs]
    for t in timing.outputs:
        rate = Fraction(t.frames, timing.inputs[0].frames)
        lines.append(f"output {t.name!r}: rate {rate}, delay {t.delay} along axis {t.axis}")
    size = interface.state_bytes
    lines.append(f"state: {'of a dynamic size' if size is None else f'{size} bytes'}")
    return "".join(f"{line}\n" for line in lines)
