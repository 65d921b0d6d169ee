"""Lends the user's functions other builtins, such as `int` and `range`, while they are traced.

Only their calls are diverted. Any other use of a name, as in `isinstance(x, int)`, is left alone.
"""

import builtins
import dis
from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any

from rnnc.frontends.torch.bridge import torch
from rnnc.frontends.torch.snapshot import Snapshot
from rnnc.support.users_code import is_users

_NAMES_IN_A_BYTE = 128
"""The argument of `LOAD_GLOBAL` is twice the index of its name, and 1 more for a call."""


@contextmanager
def lending(module: object, ours: Mapping[str, Callable[..., Any]]) -> Generator[None]:
    """To each function that `module` reaches. Where one of `ours` gives None, Python's own runs."""
    held = (holding.value for holding in Snapshot(module).holdings().values())
    with ExitStack() as undo:
        for function in {x for x in held if isinstance(x, FunctionType)}:
            code, space = function.__code__, function.__globals__
            names = ours.keys() - space.keys()
            if not is_users(space) or (new := _diverted(code, names)) == code:
                continue
            undo.callback(setattr, function, "__code__", code)
            function.__code__ = new
            for name in names:
                plain = getattr(builtins, name)
                # The alias stays, since a closure that the call makes may outlive it in a cache.
                undo.callback(space.update, {_alias(name): plain})
                space[_alias(name)] = partial(_call, ours[name], plain)
        yield


def _call(ours: Callable[..., Any], plain: Any, /, *args: Any, **kwargs: Any) -> Any:
    if torch.compiler.is_dynamo_compiling() or torch._guards.detect_fake_mode() is None:
        return plain(*args, **kwargs)
    found = ours(*args, **kwargs)
    return plain(*args, **kwargs) if found is None else found


def _alias(name: str) -> str:
    return f"__rnnc_{name}__"


def _diverted(code: CodeType, names: set[str]) -> CodeType:
    """`code`, which calls the alias of each name in its place."""
    content, table = bytearray(code.co_code), list(code.co_names)
    used = sorted(names.intersection(table))
    steps = list(pairwise(instructions(code))) if used else []
    for name in used:
        uses = [(x, then) for x, then in steps if x.opcode in dis.hasname and x.argval == name]
        calls = [x.offset for x, then in uses if _loads_callee(x, then)]
        if len(calls) == len(uses):
            table[table.index(name)] = _alias(name)
        elif calls and len(table) < _NAMES_IN_A_BYTE:
            for offset in calls:
                content[offset + 1] = 2 * len(table) + 1
            table.append(_alias(name))
    constants = (_diverted(x, names) if isinstance(x, CodeType) else x for x in code.co_consts)
    return code.replace(co_code=bytes(content), co_names=tuple(table), co_consts=tuple(constants))


def instructions(code: CodeType) -> list[dis.Instruction]:
    return [x for x in dis.get_instructions(code) if x.opname != "EXTENDED_ARG"]


def _loads_callee(step: dis.Instruction, following: dis.Instruction) -> bool:
    is_marked = step.opname == "LOAD_GLOBAL" and (step.arg or 0) % 2 == 1
    return is_marked and following.opname not in ("LOAD_ATTR", "LOAD_METHOD")
