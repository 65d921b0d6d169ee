"""Lends the user's modules a `range`, and a few other builtins, that take a symbolic length."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial, reduce
from typing import Any

from rnnc.frontends.torch.bridge import DATA_DEPENDENT, SYMBOLIC, Interceptor, symbols_in, torch
from rnnc.frontends.torch.coverage import decompose_or_refuse
from rnnc.frontends.torch.lending import lending
from rnnc.frontends.torch.loops.frames import (
    feeds_for_statement,
    refusal,
    refusing_text,
    starts_for_statement,
    users_frame,
)
from rnnc.frontends.torch.loops.indexing import indexed
from rnnc.frontends.torch.loops.iteration import Iteration
from rnnc.frontends.torch.loops.marks import Traced
from rnnc.frontends.torch.loops.sequences import ITERATE, Collected, Steps, Withheld
from rnnc.frontends.torch.program import Program
from rnnc.support.errors import CompileError
from rnnc.support.users_code import last_users_line

LONG_LOOP = 32
"""From this many steps on, a loop of a fixed length is worth tracing only once too."""
_SEQUENCES: tuple[object, ...] = ((), range(0), enumerate(""), zip(strict=True), reversed(""))


class Capture(Interceptor):
    """With `fixed`, also of long loops whose length is no symbol."""

    def __init__(self, fixed: bool):
        self._iterations: list[Iteration] = []
        self._fixed = fixed
        self.met_symbolic = self.met_fixed = False
        """Whether the user's code was given something that Python would not have given it."""

    @property
    def traced(self) -> list[Traced]:
        return [iteration.traced for iteration in self._iterations]

    @contextmanager
    def tracing(self, module: Any) -> Generator[None]:
        own = {"range": self._range, "len": _len, "enumerate": _enumerate, "zip": _zip}
        own |= {"reversed": _reversed, "isinstance": self._isinstance, "type": self._type}
        token = ITERATE.set(self._iterate)
        try:
            with lending(module, {name: partial(self._noted, x) for name, x in own.items()}), self:
                yield
        except Exception as error:
            self._explain(error)
            raise
        finally:
            ITERATE.reset(token)

    def _noted(self, builtin: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        found = builtin(*args, **kwargs)
        if isinstance(found, Steps) and isinstance(found.count, int):
            self.met_fixed = True
        elif found is not None:
            self.met_symbolic = True
        return found

    def _explain(self, error: Exception) -> None:
        """PyTorch takes the step's number for a value that was read from a tensor."""
        line = last_users_line(error)
        open_loops = [x for x in self._iterations if not x.traced.is_finished]
        read = set(map(str, getattr(getattr(error, "cond", None), "free_symbols", ())))
        is_of_step = not read or any(read & x.symbols for x in open_loops)
        if type(error).__name__ in DATA_DEPENDENT and line and open_loops and is_of_step:
            problem = (
                "Python needs the number of the step here, and can tell only the first from the "
                "others. Use it in tensor operations, such as torch.where"
            )
            raise refusal(problem, line) from error

    def intercept(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if not all(iteration.traced.is_finished for iteration in self._iterations):
            args = indexed(function, args)
        if function in _CUTS:
            steps = _CUTS[function](*args, **kwargs)
            if steps is not None and _is_symbolic(steps.count):
                self.met_symbolic = True
                return steps
        return function(*args, **kwargs)

    def _range(self, *bounds: Any) -> Steps | list[Any] | None:
        if not any(map(_is_symbolic, bounds)):
            whole = range(*bounds)
            if self._fixed and whole[LONG_LOOP - 1 :] and feeds_for_statement(users_frame()):
                return Steps(len(whole), lambda position: whole.start + whole.step * position)
            return None
        start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
        step = int(step)
        distance = stop - start if step > 0 else start - stop
        count = distance if abs(step) == 1 else (distance + abs(step) - 1) // abs(step)
        if not _is_symbolic(count) and int(count) < LONG_LOOP:
            return [start + step * position for position in range(int(count))]
        return Steps(count, lambda position: start + step * position)

    def _isinstance(self, value: Any, kinds: Any) -> bool | None:
        if isinstance(value, Steps) and not any(isinstance(x, kinds) for x in _SEQUENCES):
            return None
        kind = self._type(value)
        return (kind and issubclass(kind, kinds)) or None

    def _type(self, value: Any, *others: Any, **named: Any) -> type | None:
        """A stand-in must not send the code down another branch than what it stands for."""
        if isinstance(value, Withheld):
            value.refuse()
        if isinstance(value, Steps):
            raise refusal("the steps are no tuple or range here, so their type cannot be tested")
        if isinstance(value, Collected):
            return list
        return SYMBOLIC[value.__class__] if self._is_of_step(value) else None

    def _is_of_step(self, value: Any) -> bool:
        """A size stays no `int`, since code written for export tells a dynamic one by that."""
        read = symbols_in(value) if value.__class__ in SYMBOLIC else set[str]()
        return any(read & iteration.symbols for iteration in self._iterations)

    def _iterate(self, steps: Steps) -> Iterator[Any]:
        if not starts_for_statement(frame := users_frame()):
            raise refusal("only a `for` statement can go through the steps, in a plain function")
        self._iterations.append(iteration := Iteration(len(self._iterations), steps, frame))
        return self._watched(iteration)

    def _watched(self, iteration: Iteration) -> Iterator[Any]:
        items = iter(iteration)
        yield next(items)  # The first step has a real number.
        for item in items:
            with refusing_text(self._is_of_step):
                yield item


def with_loops(trace: Callable[[Capture | None], list[Program]]) -> list[Program]:
    """What cannot be traced once is unrolled, if that is possible without fixing a dynamic size."""
    capture = Capture(fixed=True)
    try:
        programs = trace(capture)
        for program in programs if capture.met_fixed else ():
            decompose_or_refuse(program.nodes)
        return programs
    except CompileError as error:
        refused = error
    if capture.met_fixed:
        try:
            return trace(capture := Capture(fixed=False))
        except CompileError as error:
            refused = error
    if capture.met_symbolic:
        with suppress(CompileError):
            return trace(None)
    raise refused


def _is_symbolic(size: Any) -> bool:
    return isinstance(size, torch.SymInt) and not size.node.expr.is_number


def _steps(items: Any) -> Steps | None:
    if torch.is_tensor(items) and items.dim() and _is_symbolic(items.size(0)):
        return Steps.along(items, 0)
    if isinstance(items, Collected):
        return items.steps()
    return items if isinstance(items, Steps) else None


def _len(items: Any) -> Any:
    steps = _steps(items)
    return None if steps is None else torch.sym_max(steps.count, 0)


def _reversed(items: Any) -> Steps | None:
    steps = _steps(items)
    return None if steps is None else steps.__reversed__()


def _enumerate(iterable: Any, start: Any = 0) -> Steps | None:
    steps = _steps(iterable)
    return None if steps is None else Steps(steps.count, lambda n: (start + n, steps.item(n)))


def _zip(*iterables: Any, strict: bool = False) -> Steps | None:
    parts = [steps for steps in map(_steps, iterables) if steps is not None]
    if not parts or len(parts) < len(iterables):
        return None
    for part in parts if strict else ():
        torch._check(part.count == parts[0].count)
    count = reduce(torch.sym_min, {repr(part.count): part.count for part in parts}.values())
    return Steps(count, lambda position: tuple(part.item(position) for part in parts))


def _unbind(input: Any, dim: int = 0) -> Steps:
    return Steps.along(input, dim)


def _split(tensor: Any, split_size: Any = None, dim: int = 0, **others: Any) -> Steps | None:
    if not isinstance(split_size, int) or split_size != 1:
        return None
    return Steps(tensor.size(dim), lambda position: tensor.select(dim, position).unsqueeze(dim))


_CUTS: dict[object, Callable[..., Steps | None]] = {
    **dict.fromkeys((torch.unbind, torch.Tensor.unbind), _unbind),
    **dict.fromkeys((torch.split, torch.Tensor.split), _split),
}
