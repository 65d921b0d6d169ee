"""Every dialect and pass that can be named: ours, xDSL's, and those of installed plug-ins."""

from collections.abc import Callable
from functools import cache

from xdsl.context import Context
from xdsl.passes import ModulePass
from xdsl.universe import Universe

from rnnc.discovery import own_dialects, own_passes

PassFactories = dict[str, Callable[[], type[ModulePass]]]


@cache
def _multiverse() -> Universe:
    return Universe.get_multiverse()


def all_passes() -> PassFactories:
    return _multiverse().all_passes | own_passes()


def new_context() -> Context:
    context = Context()
    for name, factory in (_multiverse().all_dialects | own_dialects()).items():
        context.register_dialect(name, factory)
    return context
