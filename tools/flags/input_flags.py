"""The inputs on which a command runs a model: from a file, or else seeded."""

import argparse
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from rnnc.dialects.elements import Array
from rnnc.sources import Source
from rnnc.support.archives import read_arrays
from rnnc.support.errors import RunError
from rnnc.tools.exit_status import interruptible
from rnnc.tools.seeding import seeded_inputs, with_named_sizes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--inputs", metavar="IN.npz", type=Path, help="arrays by input name (default: seeded ones)"
    )
    parser.add_argument("--seed", type=int, default=0, help="the seed of those inputs")


def from_arguments(args: argparse.Namespace, source: Source) -> dict[str, Array]:
    declared = source.interface()
    inputs = declared.with_input_shapes(dict(args.shape)).inputs
    if args.inputs is None:
        return seeded_inputs(with_named_sizes(inputs, declared.inputs), args.seed)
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
