"""The inputs on which a command runs a model: from a file, or else seeded."""

import argparse
import signal
import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from rnnc.dialects.elements import Array
from rnnc.runtime.interface import TensorInfo, format_shape
from rnnc.support.archives import read_arrays
from rnnc.support.errors import RunError

OPEN_SIZE = 4
"""What a seeded input has for a size that nothing fixes."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--inputs", metavar="IN.npz", type=Path, help="arrays by input name (default: seeded ones)"
    )
    parser.add_argument("--seed", type=int, default=0, help="the seed of those inputs")
    parser.add_argument("--no-cache", action="store_true", help="do not use the cache on disk")


def from_arguments(args: argparse.Namespace, inputs: Sequence[TensorInfo]) -> dict[str, Array]:
    if args.inputs is None:
        return seeded_inputs(inputs, args.seed)
    arrays = read_arrays(args.inputs)
    # A recording of a run holds both sides, as `in:<name>` and `out:<name>`.
    if not any(info.name in arrays for info in inputs):
        recorded = {key[3:]: x for key, x in arrays.items() if key.startswith("in:")}
        arrays = recorded or {key: x for key, x in arrays.items() if not key.startswith("out:")}
    # The format has no name for bfloat16, and stores it as two opaque bytes.
    for info in inputs:
        if info.element == "bfloat16" and info.name in arrays and arrays[info.name].dtype == "V2":
            arrays[info.name] = arrays[info.name].view(info.dtype)
    return arrays


def seeded_inputs(inputs: Sequence[TensorInfo], seed: int) -> dict[str, Array]:
    """Floats are normal. Integers are 1, which suits indices, lengths and divisors alike."""
    random = np.random.default_rng(abs(seed))
    arrays: dict[str, Array] = {}
    for info in inputs:
        shape = [OPEN_SIZE if size is None else size for size in info.static_shape]
        try:
            values = np.ones(shape) if info.dtype.kind in "iu" else random.standard_normal(shape)
            arrays[info.name] = np.asarray(
                values > 0 if info.element == "bool" else values, info.dtype
            )
        except (MemoryError, ValueError):
            raise RunError(f"input {info.name!r} is too large: {format_shape(shape)}") from None
    return arrays


@contextmanager
def interruptible() -> Generator[None]:
    """Lets Ctrl-C stop native code. Python's own handler would wait for it to return."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL) if in_main_thread else None
    try:
        yield
    finally:
        if previous is not None:
            signal.signal(signal.SIGINT, previous)


@contextmanager
def running(args: argparse.Namespace) -> Generator[None]:
    """Around calls of a model: lets Ctrl-C stop them, and explains seeded inputs."""
    try:
        with interruptible():
            yield
    except RunError as error:
        if args.inputs is not None:
            raise
        raise RunError(
            f"{error}\nThe inputs were seeded; --inputs or --shape can give others."
        ) from None
