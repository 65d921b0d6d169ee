"""Keeps `int(x.size(1) / 2)` and `float(x.max())` in a trace.

Python insists that these give real numbers, so PyTorch fixes the size, or refuses.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from rnnc.frontends.torch.bridge import torch
from rnnc.frontends.torch.lending import lending
from rnnc.support.errors import CompileError

_Traced = TypeVar("_Traced")
_TRACED = {int: torch.sym_int, float: torch.sym_float}


class _Casts:
    kept_any = False

    def cast(self, kind: type, *args: Any, **kwargs: Any) -> Any:
        if len(args) != 1:
            return None
        x = args[0].item() if isinstance(args[0], torch._subclasses.FakeTensor) else args[0]
        if not isinstance(x, torch.SymInt | torch.SymFloat):
            return kind(x, **kwargs)
        self.kept_any = True
        return _TRACED[kind](x)


def with_traced_casts(module: object, trace: Callable[[], _Traced]) -> _Traced:
    """If the module needs a real number after all, as the key of a dictionary does, it gets one."""
    casts = _Casts()
    try:
        with lending(module, {kind.__name__: partial(casts.cast, kind) for kind in _TRACED}):
            return trace()
    except CompileError:
        if not casts.kept_any:
            raise
    return trace()
