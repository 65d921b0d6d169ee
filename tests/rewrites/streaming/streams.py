"""Derives streams, feeds them in pieces, and compares them with the whole model."""

import numpy as np

from rnnc.build import Interpreted, build
from rnnc.dialects.module.verification import verify_module
from rnnc.frontends.case import Case
from rnnc.rewrites.streaming.derive_stream import derive_stream


def derived(module, time_axes, chunk=None):
    step = module.clone()
    derive_stream(step, time_axes, chunk)
    verify_module(step)
    return step


def interpreted_stream(step):
    return build(step, Interpreted, Case())[0].stream()


def fed(stream, inputs, time_axes, random):
    """What each call gives, and then `flush`, when each input is cut at random."""
    count, pieces = random.integers(1, 5), {}
    for name, x in inputs.items():
        if (axis := time_axes.get(name)) is None:
            pieces[name] = [x] * count
        else:
            cuts = np.sort(random.integers(0, x.shape[axis] + 1, count - 1))
            pieces[name] = np.split(x, cuts, axis)
    calls = [stream(**{name: own[i] for name, own in pieces.items()}) for i in range(count)]
    return [*calls, stream.flush()]


def joined(calls, axes):
    return [np.concatenate(parts, axis) for *parts, axis in zip(*calls, axes, strict=True)]
