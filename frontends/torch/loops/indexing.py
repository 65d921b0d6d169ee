"""Indexing by the number of a step, which has no value while it is traced."""

from collections.abc import Sequence
from typing import Any

from rnnc.frontends.torch.bridge import torch


def indexed(function: Any, args: Sequence[Any]) -> Sequence[Any]:
    """Arguments that do the same, with which PyTorch will not ask for the value of an index."""
    if function is torch.ops.aten.slice and len(args) == 5:
        _expect_whole(*args)
    elif function in (torch.Tensor.__getitem__, torch.Tensor.__setitem__):
        return (*_narrowed(*args[:2]), *args[2:])
    return args


def _is_symbolic(part: Any) -> bool:
    bounds = (part.start, part.stop) if part.__class__ is slice else (part,)
    return any(isinstance(x, torch.SymInt) for x in bounds)


def _narrowed(x: Any, index: Any) -> tuple[Any, Any]:
    """A view and an index without symbols, which give what `x[index]` does."""
    parts = list[Any](index if index.__class__ is tuple else [index])
    if not any(map(_is_symbolic, parts)):
        return x, index
    widths = list(map(_axes_taken, parts))
    if any(part is ... for part in parts):
        widths[[part is ... for part in parts].index(True)] = x.dim() - sum(widths)
    # From the last, since a select renumbers the axes behind it.
    for at in reversed(range(len(parts))):
        part, dim = parts[at], sum(widths[:at])
        if isinstance(part, torch.SymInt):
            x = x.select(dim, parts.pop(at))
        elif _is_symbolic(part):
            bounds = x, dim, part.start, part.stop, part.step or 1
            _expect_whole(*bounds)
            x, parts[at] = torch.ops.aten.slice(*bounds), slice(None)
    return x, tuple(parts)


def _axes_taken(part: Any) -> int:
    if torch.is_tensor(part) and part.dtype in (torch.bool, torch.uint8):
        return part.dim()
    return 0 if part is None or part is ... or isinstance(part, bool) else 1


def _expect_whole(x: Any, dim: int, start: Any, stop: Any, step: Any) -> None:
    """A moving slice of a fixed width is never cut short, as the compiled model then checks."""
    if not all(isinstance(bound, torch.SymInt) for bound in (start, stop)):
        return
    if start.node.hint is None and (stop.node.expr - start.node.expr).is_number:
        torch._check(start >= 0)
        torch._check(start <= x.size(dim))
        torch._check(stop <= x.size(dim))
