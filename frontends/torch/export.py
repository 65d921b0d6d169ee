"""Traces a PyTorch module into a `Program`, leaving the module and its examples as they are."""

import inspect
from collections.abc import Generator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from rnnc.frontends.torch.bridge import refusing, torch
from rnnc.frontends.torch.loops.capture import Capture, with_loops
from rnnc.frontends.torch.loops.folding import fold_loops
from rnnc.frontends.torch.program import Program
from rnnc.frontends.torch.quantized import traceable
from rnnc.frontends.torch.reader import read_program
from rnnc.frontends.torch.snapshot import Snapshot
from rnnc.frontends.torch.stand_ins import Diversion
from rnnc.frontends.torch.state.phases import Phase, tell_apart_repeats
from rnnc.frontends.torch.state.search import KeepsState
from rnnc.frontends.torch.watch import Watch
from rnnc.support.errors import CompileError

_STATIC_AT_SIZE_1 = (torch.export.Dim.STATIC, torch.export.Dim.AUTO)
"""`AUTO` does not promise that the module works at another size: the axis may be of channels."""


def export_programs(
    module: Any, args: Any, kwargs: Mapping[str, Any] | None, dynamic_shapes: Any
) -> list[Program]:
    """One, or one for each phase of the state. The arguments are those of `torch.export.export`."""
    if not isinstance(module, torch.nn.Module):
        raise CompileError(f"expected a torch.nn.Module, found {type(module).__name__}")
    with traceable(module) as module:
        return with_loops(partial(_phases, module, args, kwargs, dynamic_shapes))


def _phases(
    module: Any, args: Any, kwargs: Mapping[str, Any] | None, sizes: Any, loops: Capture | None
) -> list[Program]:
    export = partial(_export, module, args, kwargs, sizes, loops)
    try:
        return [export(None)]
    except KeepsState as found:
        phases = [Phase(found.plan, index) for index in range(len(found.plan.phases))]
    return [phase.completed(export(phase), module) for phase in phases]


def _export(
    module: Any,
    args: Any,
    kwargs: Mapping[str, Any] | None,
    dynamic_shapes: Any,
    loops: Capture | None,
    phase: Phase | None,
) -> Program:
    with refusing(f"torch.export refuses {type(module).__name__}"):
        given = (args,) if torch.is_tensor(args) else tuple(args), dict(kwargs or {})
        # PyTorch would take a tensor that is given twice, as in `(h, h)`, for one input.
        positional, named = torch.utils._pytree.tree_map_only(torch.Tensor, _copied, given)
        examples = inspect.signature(module.forward).bind(*positional, **named)
        examples.arguments = _enlarged(examples.arguments, dynamic_shapes)
        lending = nullcontext() if loops is None else loops.tracing(module)
        with lending, Snapshot(module).restoring(), Diversion(), _advising_on_dims():
            tell_apart_repeats(module)
            watch = Watch(module, phase)
            for layer in module.modules():
                if isinstance(layer, torch.nn.RNNBase):
                    # It would fix the batch of a packed sequence. The `rnn` ops check the same.
                    layer.check_forward_args = _accept
            exported = torch.export.export(
                module,
                examples.args[: len(positional)],
                {name: examples.arguments.get(name, x) for name, x in named.items()},
                dynamic_shapes=dynamic_shapes,
                strict=False,
            )
    program, needless = read_program(exported), watch.guards_on_layout()
    program = program if loops is None else fold_loops(program, loops.traced)
    guards = [guard for guard in program.guards if guard not in needless]
    return replace(program, guards=guards, branches=watch.branches)


@contextmanager
def _advising_on_dims() -> Generator[None]:
    try:
        yield
    except Exception as error:
        # The second comes from PyTorch's attempt to suggest a fix for the first.
        if not str(error).startswith(("Constraints violated", "Cannot create Dim")):
            raise
        reason = "\n".join(str(error).splitlines()[:2])
        if "specialized it to be a constant" in reason:
            raise CompileError(
                "the trace fixes a size that is declared dynamic: an op or a Python function takes "
                f"it as a plain number.\n{reason}"
            ) from error
        raise CompileError(
            "torch.export cannot prove that the trace holds for all sizes of a named Dim. Write "
            f"Dim.DYNAMIC in its place, and rnnc checks the sizes at each call instead.\n{reason}"
        ) from error


def _copied(tensor: Any) -> Any:
    return tensor.detach().clone()


def _enlarged(example: Any, sizes: Any) -> Any:
    """`example` with each dynamic axis of size 1 doubled, since PyTorch would take it as static.

    `sizes` is its part of `dynamic_shapes`, by name or by position.
    """
    entries = _entries(sizes)
    if torch.is_tensor(example):
        for axis, size in entries.items():
            is_static = size is None or isinstance(size, int) or size in _STATIC_AT_SIZE_1
            if not is_static and example.shape[axis] == 1:
                example = torch.cat([example, example], axis)
        return example
    if not entries or type(example) not in (dict, list, tuple):
        return example
    parts = {
        key: _enlarged(part, entries.get(key, entries.get(position)))
        for position, (key, part) in enumerate(_entries(example).items())
    }
    return parts if isinstance(example, dict) else example.__class__(parts.values())


def _entries(container: Any) -> dict[Any, Any]:
    if container.__class__ in (list, tuple):
        return dict(enumerate[Any](container))
    return container if container.__class__ is dict else {}


def _accept(*arguments: object) -> None:
    pass
