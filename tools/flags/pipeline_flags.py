"""The flags that choose and edit a pipeline, the same in every command."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from rnnc.support.errors import CompileError

if TYPE_CHECKING:
    from rnnc.pipeline.pipeline import Pipeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("choosing passes")
    # rnnc-opt inherits -p, with a description that lists some 150 passes.
    group.conflict_handler = "resolve"
    group.add_argument(
        "-p", "--passes", help="the whole pipeline; to-prim and the like name the default passes"
    )
    group.add_argument(
        "--quantize", metavar="FORMAT", help="store weights as float16 or bfloat16, or use int8"
    )
    for flag, names, help in (
        ("--insert-at", ("PLACE", "NEW"), "run the passes NEW at a place, such as graph or loops"),
        ("--insert-before", ("PASS", "NEW"), "run the passes NEW before PASS"),
        ("--insert-after", ("PASS", "NEW"), "run the passes NEW after PASS"),
        ("--replace", ("PASS", "NEW"), "run the passes NEW in place of PASS"),
        ("--remove", ("PASS",), "leave PASS out; PASS#2 names only its second run"),
    ):
        group.add_argument(
            flag, metavar=names, nargs=len(names), action="append", default=[], help=help
        )


def is_edited(args: argparse.Namespace) -> bool:
    edits = args.insert_at, args.insert_before, args.insert_after, args.replace, args.remove
    return any((*edits, args.loaded, args.quantize))


def from_arguments(args: argparse.Namespace, default: str) -> Pipeline:
    """The pipeline of `-p`, or else `default`, with the edits that the flags ask for."""
    from rnnc.pipeline.pipeline import Pipeline

    pipeline = Pipeline.parse(default if args.passes is None else args.passes)
    if args.quantize is not None:
        pipeline = pipeline.quantizing(args.quantize)
    for place, new in args.insert_at:
        pipeline = pipeline.insert_at(place, new)
    for name, new in args.insert_before:
        pipeline = pipeline.insert_before(name, new)
    for name, new in args.insert_after:
        pipeline = pipeline.insert_after(name, new)
    for name, new in args.replace:
        pipeline = pipeline.replace(name, new)
    for (name,) in args.remove:
        pipeline = pipeline.remove(name)

    # Measuring the default pipeline in the belief that it holds one's pass would mislead.
    for path, names in args.loaded.items():
        if default and not any(step.name in names for step in pipeline):
            raise CompileError(
                f"no pass of {path} is in the pipeline: add `--insert-at PLACE {names[0]}`"
            )
    return pipeline
