"""The inputs on which a command runs a model: from a file, or else seeded."""

from __future__ import annotations

import argparse
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from rnnc.runtime.interface import Interface, quoted
from rnnc.support.archives import read_array, read_arrays
from rnnc.support.arrays import Array
from rnnc.support.errors import RunError
from rnnc.tools.exit_status import interruptible
from rnnc.tools.seeding import seeded_inputs, with_lengths, with_named_sizes
from rnnc.tools.streams import first_chunk


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--inputs",
        metavar="IN.npz",
        type=Path,
        help="arrays by input name, or an .npy file for the only input (default: seeded)",
    )
    parser.add_argument("--seed", type=int, default=0, help="the seed of those inputs")


def of_one_call(
    args: argparse.Namespace, declared: Interface, built: Interface
) -> dict[str, Array]:
    inputs = from_arguments(args, declared, built)
    return inputs if built.timing is None else first_chunk(built.timing, inputs)


def from_arguments(
    args: argparse.Namespace, declared: Interface, built: Interface | None = None
) -> dict[str, Array]:
    """If the model was `built` as a derived stream, these are whole sequences and no state."""
    timing = built and built.timing
    if built is not None and timing is not None:
        names = {info.name for info in built.pieces()}
        declared = Interface(tuple(x for x in declared.pieces() if x.name in names), ())
    inputs = declared.with_input_shapes(dict(args.shape)).inputs
    if args.inputs is None:
        inputs = with_named_sizes(inputs, declared.inputs)
        return seeded_inputs(inputs if timing is None else with_lengths(inputs, timing), args.seed)
    if args.inputs.suffix.lower() == ".npy":
        state = {*(state.input for state in declared.states), *dict(args.state).values()}
        names = [info.name for info in inputs if info.name not in state]
        if len(names) != 1:
            raise RunError(f"{args.inputs} holds one array, but the inputs are {quoted(names)}")
        arrays = {names[0]: read_array(args.inputs)}
    else:
        arrays = read_arrays(args.inputs)
    # A recording of a run holds both sides, as `in:<name>` and `out:<name>`.
    if not any(info.name in arrays for info in inputs):
        recorded = {key[3:]: x for key, x in arrays.items() if key.startswith("in:")}
        arrays = recorded or {key: x for key, x in arrays.items() if not key.startswith("out:")}
    # The format stores a type that NumPy itself lacks as opaque bytes.
    for info in inputs:
        is_foreign = info.dtype.isbuiltin == 2 and info.name in arrays
        if is_foreign and arrays[info.name].dtype == f"V{info.dtype.itemsize}":
            arrays[info.name] = arrays[info.name].view(info.dtype)
    return arrays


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
