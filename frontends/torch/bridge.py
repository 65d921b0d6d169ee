"""PyTorch itself, and what every part of the tracer needs of it.

PyTorch is optional, so it is imported by name and has no types. Other modules take it from here.
"""

import logging
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, redirect_stderr
from importlib import import_module
from io import StringIO
from typing import Any

from rnnc.support.errors import CompileError, Error
from rnnc.support.users_code import last_users_line, refusal_at

try:
    torch: Any = import_module("torch")
except ImportError:
    raise CompileError("PyTorch is not installed: pip install 'rnnc[torch]'") from None

SYMBOLIC: dict[Any, type] = {torch.SymInt: int, torch.SymFloat: float, torch.SymBool: bool}
"""What stands for a number in a trace, with the type of that number."""

DATA_DEPENDENT = ("GuardOnDataDependentSymNode", "DataDependentOutputException")
_KEEP_IN_TENSORS = (
    "this line is data-dependent: Python needs a tensor's values, which a trace does not have. "
    "Write torch.where or torch.cond for an `if`, and torch.while_loop for a loop, "
    "and pass the tensor itself in place of its .item(), .tolist() or .numpy()"
)
_LIBRARY = torch.library.Library("rnnc", "FRAGMENT")


@contextmanager
def refusing(what: str) -> Generator[None]:
    """Turn whatever PyTorch raises into a refusal, and keep its chatter from the terminal."""
    level = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(StringIO()):
            yield
    except Error:
        raise
    except Exception as error:
        lines = [line for line in str(error).splitlines() if line.strip()] or [repr(error)]
        if type(error).__name__ in DATA_DEPENDENT or lines[0].startswith(".numpy() is not"):
            lines = [_KEEP_IN_TENSORS]
        raise refusal_at(last_users_line(error), f"{what}: " + "\n".join(lines[:4])) from error
    finally:
        logging.disable(level)


def define_op(schema: object, shapes: Callable[..., object]) -> None:
    """An op of ours, which has a rule for the shapes of its results and nothing else."""
    text = str(schema).removeprefix("aten::")
    _LIBRARY.define(text)
    torch.library.register_fake(f"rnnc::{text.partition('(')[0]}", shapes, lib=_LIBRARY)


class Interceptor(torch.overrides.TorchFunctionMode):
    """While it is entered, `intercept` makes each call of a function of PyTorch's."""

    def __torch_function__(
        self, function: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if torch.compiler.is_dynamo_compiling():
            # Dynamo traces the bodies of `scan` and its like, and this method with them.
            return function(*args, **(kwargs or {}))
        return self.intercept(function, args, kwargs or {})

    def intercept(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        raise NotImplementedError


def tensors_in(tree: Any) -> set[Any]:
    return set(filter(torch.is_tensor, torch.utils._pytree.tree_leaves(tree)))


def symbols_in(value: Any) -> set[str]:
    """The names of those in a number, or in a tuple of numbers such as a shape."""
    items = value if issubclass(value.__class__, tuple) else [value]
    return {str(s) for x in items if x.__class__ in SYMBOLIC for s in x.node.expr.free_symbols}


def example_of(size: Any) -> int:
    """Any will do for a size that depends on values, since what a trace assumes is checked."""
    return torch.fx.experimental.symbolic_shapes.optimization_hint(size, 7)
