"""The ops by which a trace tells where a loop's steps begin, and what they collected."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from rnnc.frontends.torch.bridge import define_op, torch
from rnnc.support.users_code import Line

MARK, ROWS = "aten.loop_mark", "aten.loop_rows"


@dataclass
class Traced:
    """What the marks of one loop leave unsaid. Mark `k` stands before step `k`."""

    line: Line
    keys: list[Sequence[Hashable]] = field(default_factory=list[Sequence[Hashable]])
    """For each mark, where Python held each of its tensors."""
    is_finished: bool = False
    is_settled: Sequence[bool] = ()
    """For each mark, whether Python was there as it is after the loop, but for new variables."""


@dataclass(frozen=True)
class Added:
    """The key of what the step before a mark added to one of the loop's lists."""

    collection: int


def _mark(loop: int, count: Any, tensors: Sequence[Any]) -> Any:
    return torch.empty((), dtype=torch.int64)


def _rows(loop: int, collection: int, first: int, like: Any, count: Any) -> Any:
    return like.new_empty(count, *like.shape)


define_op("loop_mark(int loop, SymInt count, Tensor[] tensors) -> Tensor", _mark)
define_op(
    "loop_rows(int loop, int collection, int first, Tensor like, SymInt count) -> Tensor", _rows
)
torch.fx.node.has_side_effect(torch.ops.rnnc.loop_mark.default)

mark = torch.ops.rnnc.loop_mark.default
"""Holds every tensor that Python does. Its result is the number of the step that follows."""
rows = torch.ops.rnnc.loop_rows.default
"""What the steps from `first` on added to a list, stacked."""
