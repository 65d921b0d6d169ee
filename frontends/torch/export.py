"""Traces a PyTorch module into a `Program`, leaving the module and its examples as they are."""

import inspect
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

from rnnc.frontends.torch.bridge import read_program, refusing, torch
from rnnc.frontends.torch.program import Program
from rnnc.frontends.torch.stand_ins import Diversion
from rnnc.frontends.torch.watch import watch
from rnnc.support.errors import CompileError

_STATIC_AT_SIZE_1 = (torch.export.Dim.STATIC, torch.export.Dim.AUTO)
"""`AUTO` does not promise that the module works at another size: the axis may be of channels."""


def export_program(
    module: Any, args: Any, kwargs: Mapping[str, Any] | None, dynamic_shapes: Any
) -> Program:
    """The arguments are those of `torch.export.export`."""
    if not isinstance(module, torch.nn.Module):
        raise CompileError(f"expected a torch.nn.Module, found {type(module).__name__}")
    with refusing(f"torch.export refuses {type(module).__name__}"):
        given = (args,) if torch.is_tensor(args) else tuple(args), dict(kwargs or {})
        # PyTorch would take a tensor that is given twice, as in `(h, h)`, for one input.
        positional, named = torch.utils._pytree.tree_map_only(torch.Tensor, _copied, given)
        examples = inspect.signature(module.forward).bind(*positional, **named)
        examples.arguments = _enlarged(examples.arguments, dynamic_shapes)
        twin = _twin(module, {})
        branches = watch(twin)
        with Diversion():
            exported = torch.export.export(
                twin,
                examples.args[: len(positional)],
                {name: examples.arguments.get(name, x) for name, x in named.items()},
                dynamic_shapes=dynamic_shapes,
                strict=False,
            )
    return replace(read_program(exported), branches=branches)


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


def _twin(module: Any, twins: dict[int, Any]) -> Any:
    """A copy that shares the tensors, and takes whatever tracing writes to its attributes."""
    if id(module) not in twins:
        twin = twins[id(module)] = object.__new__(module.__class__)
        attributes: dict[str, object] = module.__dict__
        for name, value in attributes.items():
            vars(twin)[name] = copy(value) if type(value) in (dict, list, set) else value
        children = module._modules.items()
        vars(twin)["_modules"] = {n: c if c is None else _twin(c, twins) for n, c in children}
        if isinstance(module, torch.nn.RNNBase):
            # It would fix the batch size of a packed sequence. The `rnn` ops check the same.
            twin.check_forward_args = _accept
    return twins[id(module)]


def _accept(*arguments: object) -> None:
    pass
