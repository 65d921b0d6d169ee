"""Keeps `int(x.size(1) / 2)` and `float(x.max())` in a trace.

Python insists that these give real numbers, so PyTorch fixes the size, or refuses. While a module
is traced, its functions call ours in their place. Any other use of the names is left alone.
"""

import dis
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any, TypeVar

from rnnc.frontends.torch.bridge import is_library, torch
from rnnc.frontends.torch.snapshot import Snapshot
from rnnc.support.errors import CompileError

_Traced = TypeVar("_Traced")
_CASTS = {"int": (int, torch.sym_int), "float": (float, torch.sym_float)}


class _Casts:
    kept_any = False

    def cast(self, name: str, *args: Any, **kwargs: Any) -> Any:
        plain, traced = _CASTS[name]
        if len(args) != 1 or torch.compiler.is_dynamo_compiling():
            return plain(*args, **kwargs)
        x = args[0].item() if isinstance(args[0], torch._subclasses.FakeTensor) else args[0]
        if not isinstance(x, torch.SymInt | torch.SymFloat):
            return plain(x, **kwargs)
        self.kept_any = True
        return traced(x)


def with_traced_casts(module: object, trace: Callable[[], _Traced]) -> _Traced:
    """If the module needs a real number after all, as the key of a dictionary does, it gets one."""
    casts = _Casts()
    try:
        with _diverted(module, casts):
            return trace()
    except CompileError:
        if not casts.kept_any:
            raise
    return trace()


@contextmanager
def _diverted(module: object, casts: _Casts) -> Generator[None]:
    held = (holding.value for holding in Snapshot(module).holdings().values())
    with ExitStack() as undo:
        for function in {x for x in held if isinstance(x, FunctionType)}:
            code, space = function.__code__, function.__globals__
            names = _CASTS.keys() - space.keys()
            if is_library(space.get("__name__", "")) or (new := _renamed(code, names)) == code:
                continue
            undo.callback(setattr, function, "__code__", code)
            function.__code__ = new
            for name in names:
                undo.callback(space.pop, _alias(name), None)
                space[_alias(name)] = partial(casts.cast, name)
        yield


def _alias(name: str) -> str:
    return f"__rnnc_{name}__"


def _renamed(code: CodeType, names: set[str]) -> CodeType:
    """With the alias of each name that the code only ever calls."""
    called = {name for name in names if name in code.co_names and _is_only_called(code, name)}
    return code.replace(
        co_names=tuple(_alias(name) if name in called else name for name in code.co_names),
        co_consts=tuple(
            _renamed(x, names) if isinstance(x, CodeType) else x for x in code.co_consts
        ),
    )


def _is_only_called(code: CodeType, name: str) -> bool:
    """A call starts where its function does, in the source."""
    steps = [x for x in dis.get_instructions(code) if x.opname != "EXTENDED_ARG"]
    calls = {_start(step) for step in steps if step.opname.startswith("CALL")} - {None}
    return all(
        step.opname == "LOAD_GLOBAL"
        and _start(step) in calls
        and following.opname not in ("LOAD_ATTR", "LOAD_METHOD")
        for step, following in pairwise(steps)
        if step.opcode in dis.hasname and step.argval == name
    )


def _start(step: dis.Instruction) -> object:
    place = step.positions
    return None if place is None or place.col_offset is None else (place.lineno, place.col_offset)
