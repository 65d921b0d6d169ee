"""Drives one `for` statement through its first step and a step that stands for all the others."""

from __future__ import annotations

from collections.abc import Iterator
from types import FrameType
from typing import Any

from rnnc.frontends.torch.bridge import torch
from rnnc.frontends.torch.loops import marks
from rnnc.frontends.torch.loops.frames import assign, line_of, refusal
from rnnc.frontends.torch.loops.marks import Added, Traced
from rnnc.frontends.torch.loops.scene import Scene, is_same_number, numbers_set, shares_memory
from rnnc.frontends.torch.loops.sequences import Block, Collected, Steps, Withheld

_MAX_PEELED = 3
"""How many steps may differ from the rest, as while a history of `None` fills up."""


class Iteration:
    def __init__(self, number: int, steps: Steps, frame: FrameType):
        self.number, self.steps, self.frame = number, steps, frame
        self.traced = Traced(line_of(frame))
        self.symbols: set[str] = set()
        """Those that stand for the numbers of its steps."""
        self._collections: list[Collected] = []
        self._added: list[dict[int, tuple[Any, int]]] = []
        """For each step, what it added to each collection, and that tensor's version then."""
        self._numbers: dict[str, Any] = {}
        """The variables that steps set to a number: to which, if it has always been the same."""

    def __iter__(self) -> Iterator[Any]:
        scenes = [before := Scene(self.frame)]
        self._mark(before)
        for step in range(_MAX_PEELED + 1):
            sizes = {key: len(x.parts) for key, x in before.collections.items()}
            yield self.steps.item(self._position(step))
            after = self._end_step(before, sizes)
            self._mark(after)
            if (changed := before.difference(after)) is None and step > 0:
                self.traced.is_settled = [scene.is_kept_in(after) for scene in scenes]
                self._finish(before, after)
                return
            if step == _MAX_PEELED:
                raise self._refusal(
                    f"{changed!r} is not the same after each step. A step may hand on only "
                    "tensors that keep their shape, and add one tensor to a list"
                )
            scenes.append(before := after)

    def _refusal(self, problem: str) -> Exception:
        return refusal(problem, self.traced.line)

    def _mark(self, scene: Scene) -> None:
        added = self._added[-1] if self._added else {}
        tensors = scene.tensors | {Added(n): x for n, (x, _) in added.items()}
        self.traced.keys.append(list(tensors))
        self._next = marks.mark(self.number, self.steps.count, list(tensors.values()))

    def _position(self, step: int) -> Any:
        """From the second step on it has no value, so that Python cannot branch on it."""
        if step == 0:
            return 0
        position = self._next.item()
        self.symbols.add(str(position))
        torch._check(position >= step)
        # PyTorch would conclude that there is such a step, so it is told only if it thinks so.
        count = self.steps.count
        if _least(count) > step:
            torch._check(count - 1 - position >= 0)
        return position

    def _end_step(self, before: Scene, sizes: dict[int, int]) -> Scene:
        """Takes from Python what grows with the steps: its lists and its numbers."""
        self._withhold_numbers(before)
        scene = Scene(self.frame)
        grown = [(x, old) for x, old in before.lists.values() if len(x) > len(old)]
        for items, old in grown:
            if (collection := _collected(items, old)) is not None and scene.replace(
                items, collection
            ):
                sizes[id(collection)] = len(old)
                items[:] = [Withheld("a list that the loop fills must be its function's own")]
        scene = Scene(self.frame) if grown else scene
        added: dict[int, tuple[Any, int]] = {}
        for key, collection in scene.collections.items():
            if new := collection.parts[sizes.get(key, len(collection.parts)) :]:
                if len(new) > 1 or not torch.is_tensor(new[0]):
                    raise self._refusal("a step may add only one tensor to each list")
                known = [x is collection for x in self._collections]
                self._collections += [] if any(known) else [collection]
                collection.is_growing = True
                added[[*known, True].index(True)] = new[0], new[0]._version
        self._added.append(added)
        return scene

    def _withhold_numbers(self, before: Scene) -> None:
        """A step may then use a number that it has set itself, but not one from the step before."""
        withheld: dict[str, Withheld] = {}
        for name, number in numbers_set(before.variables, self.frame.f_locals).items():
            withheld[name] = Withheld(
                f"{name!r} is a Python number that an earlier step has set. "
                "Compute it from the loop's own variable, or keep it in a tensor"
            )
            if not is_same_number(self._numbers.setdefault(name, number), number):
                self._numbers[name] = withheld[name]
        assign(self.frame, withheld)

    def _finish(self, before: Scene, after: Scene) -> None:
        kept = self.frame.f_locals
        numbers = {n: x for n, x in self._numbers.items() if isinstance(kept.get(n), Withheld)}
        assign(self.frame, numbers)
        overwritten = [after.tensors[key] for key in before.written(after)]
        for number, collection in enumerate(self._collections):
            collection.is_growing = False
            if number in self._added[-1]:
                self._close(number, collection, overwritten)
        self.traced.is_finished = True

    def _close(self, number: int, collection: Collected, overwritten: list[Any]) -> None:
        """Puts one block in the place of what the steps added."""
        items = [step.get(number) for step in self._added]
        last, _ = self._added[-1][number]
        is_written = any(item is not None and item[0]._version != item[1] for item in items)
        if is_written or any(shares_memory(last, x) for x in overwritten):
            raise self._refusal("a step changes in place a tensor that it has put in a list")
        looks = [item and (item[0].dtype, str(item[0].shape)) for item in items]
        first = 0 if len(set(looks)) == 1 else len(items) - 1
        rows = marks.rows(self.number, number, first, last, self.steps.count - first)
        collection.parts[first - len(items) :] = [Block(rows, last, last._version)]


def _least(count: Any) -> Any:
    is_fixed = isinstance(count, int)
    return count if is_fixed else count.node.shape_env.bound_sympy(count.node.expr).lower


def _collected(items: list[Any], old: list[Any]) -> Collected | None:
    """`items` as a collection, if it is `old` with more tensors at one end."""
    if all(map(torch.is_tensor, items)):
        for way in (1, -1):
            if all(x is y for x, y in zip(old[::way], items[::way], strict=False)):
                return Collected(items[::way], is_reversed=way < 0)
    return None
