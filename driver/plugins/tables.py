"""Every dialect and pass that can be named: xDSL's, ours, and those of plug-ins."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import TypeVar

from xdsl.context import Context
from xdsl.ir import Dialect
from xdsl.passes import ModulePass
from xdsl.universe import Universe

from rnnc.dialects.prim.elementwise import ADDED_OPS
from rnnc.dialects.upstream import completed
from rnnc.plugins.own import own_dialects, own_passes
from rnnc.support.errors import CompileError
from rnnc.support.plugins import Author, import_installed
from rnnc.support.registry import Table

PassFactories = dict[str, Callable[[], type[ModulePass]]]
_Generator = TypeVar("_Generator", bound=Callable[..., object])
_Pass = TypeVar("_Pass", bound=type[ModulePass])

PASSES = Table[str, Callable[[], type[ModulePass]]](own=own_passes())
DIALECTS = Table[str, Callable[[], Dialect]](own=own_dialects())
GENERATORS = Table[str, Callable[..., object]]()

_universe = cache(Universe.get_multiverse)


def register_pass(pass_class: _Pass) -> _Pass:
    """Let pipelines name a pass. One at the top of a plug-in's module needs no such call."""
    _add_pass(pass_class, None)
    return pass_class


def register_dialect(dialect: Dialect) -> Dialect:
    """Let IR use a dialect. One at the top of a plug-in's module needs no such call."""
    _add_dialect(dialect, None)
    return dialect


def fuzz_generator(function: _Generator) -> _Generator:
    """Let `rnnc fuzz` draw `function(pool, x)`, which makes a tensor from `x`, or else `None`."""
    GENERATORS.add(function.__qualname__, function)
    return function


def _add_pass(pass_class: type[ModulePass], author: Author | None) -> None:
    # A package may offer the same pass to xDSL's own tools.
    taken = (_universe().all_passes | own_passes()).get(pass_class.name)
    if taken is not None and taken() is not pass_class:
        raise CompileError(f"there is a pass {pass_class.name!r} already")
    PASSES.add(pass_class.name, lambda: pass_class, author)


def _add_dialect(dialect: Dialect, author: Author | None) -> None:
    known = (_universe().all_dialects | own_dialects()).get(dialect.name)
    if known is None or known() is not dialect:
        DIALECTS.add(dialect.name, lambda: dialect, author)


def register_contents(module: ModuleType, author: Author) -> list[str]:
    """Register the dialects and the passes of a plug-in's module, and return the passes' names."""
    package = module.__name__.partition(".")[0]
    names: list[str] = []
    for value in vars(module).values():
        if isinstance(value, Dialect):
            _add_dialect(value, author)
        elif (
            isinstance(value, type)
            and value.__module__.partition(".")[0] == package
            and issubclass(value, ModulePass)
            and hasattr(value, "name")
        ):
            _add_pass(value, author)
            names.append(value.name)
    return names


@cache
def _register_installed() -> None:
    for _, named in import_installed():
        if isinstance(named, ModuleType):
            register_contents(named, "installed")


def all_passes() -> PassFactories:
    _register_installed()
    return _universe().all_passes | dict(PASSES)


def new_context() -> Context:
    _register_installed()
    context = Context()
    stock = _universe().all_dialects
    for name, factory in (stock | completed(stock) | dict(DIALECTS)).items():
        context.register_dialect(name, factory)
    for name, kind in ADDED_OPS.items():
        if (known := context.get_optional_op(name)) is None:
            context.load_op(kind)
        elif known is not kind:
            raise CompileError(f"there is an op {name!r} already")
    return context
