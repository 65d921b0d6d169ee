"""The table of PyTorch ops, which the modules of `ops/` and users fill through `torch_op`."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from xdsl.dialects.builtin import i1, i32, i64
from xdsl.ir import Attribute

from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.elements import compute_type, dtype_of, is_bool, is_float, is_integer
from rnnc.dialects.symbolic import Expr
from rnnc.frontends.torch.program import ON_COMPLEX, Node, Reference
from rnnc.support.registry import Table

_Function = TypeVar("_Function", bound=Callable[..., object])

TRAINING_MODE = "training mode is not supported: call .eval() on the module"

_WITHOUT_BEARING = ("device", "layout", "memory_format", "non_blocking", "pin_memory", "dtype")
"""ATen's arguments on where values are kept, or on the result's type, which is recorded anyway."""
_PLAIN_NUMBERS = ("int", "float", "int | None", "float | None")


@dataclass(frozen=True)
class Call:
    """One use of an op, as its entry sees it."""

    b: Builder
    node: Node

    @property
    def name(self) -> str:
        """The op, without its namespace."""
        return self.node.op.partition(".")[2]

    @property
    def element(self) -> Attribute:
        """The element type of the first result."""
        recorded = self.node.results[0]
        assert recorded is not None
        return recorded.element

    @property
    def gives_complex(self) -> bool:
        """Whether the first result is complex. `element` is then the type of its parts."""
        recorded = self.node.results[0]
        return recorded is not None and recorded.is_complex

    @property
    def working_type(self) -> Attribute:
        """The type in which to compute the first result."""
        return i32 if is_bool(self.element) else compute_type(self.element)

    def tensor(self, operand: Operand, element: Attribute | None = None) -> Tensor:
        """A tensor, a size or a number as a tensor of `element`, by default the working type."""
        if isinstance(operand, Expr):
            operand = self.b.sizes([operand]).transpose()
        elif not isinstance(operand, Tensor):
            operand = self.b.constant(operand)
        if element is None and is_bool(self.element):
            operand = operand.astype(i1)
        return converted(operand, element or self.working_type)

    def aligned(self, *operands: Operand, element: Attribute | None = None) -> list[Tensor]:
        """As `tensor`, and broadcast to one shape."""
        return self.b.align(*(self.tensor(operand, element) for operand in operands))


def converted(x: Tensor, element: Attribute) -> Tensor:
    """As PyTorch casts: a float wraps into a narrow integer, so -1.0 is the byte 255."""
    if is_float(x.element) and is_integer(element) and dtype_of(element).itemsize <= 2:
        x = x.astype(i64)
    return x.astype(element)


@dataclass(frozen=True)
class Entry:
    function: Callable[..., object]
    parameters: Mapping[str, inspect.Parameter]
    ignored: Sequence[str]

    def objection(self, node: Node) -> str | None:
        """What the node has or lacks that the function cannot deal with."""
        known = {*self.parameters, *self.ignored, *node.defaulted}
        if unread := [name for name in node.arguments if name not in known]:
            return f"with {', '.join(unread)}"
        required = (name for name, p in self.parameters.items() if p.default is p.empty)
        if missing := [name for name in required if name not in node.arguments]:
            return f"without {', '.join(missing)}"
        numbers = (name for name, p in self.parameters.items() if _is_plain_number(p.annotation))
        if computed := [n for n in numbers if isinstance(node.arguments.get(n), Reference)]:
            return f"with {', '.join(computed)} known only at run time"
        return None


def _is_plain_number(annotation: object) -> bool:
    """An annotation is text where its module postpones them."""
    return getattr(annotation, "__name__", str(annotation)) in _PLAIN_NUMBERS


ENTRIES = Table[str, Entry]("rnnc.frontends.torch.ops")


def torch_op(
    *names: str, ignores: Sequence[str] = (), on_complex: bool = False
) -> Callable[[_Function], _Function]:
    """Import ops with a function. `names` are a namespace and its ops, or each `namespace::op`.

        @torch_op("lab", "leaky")
        def leaky(call: Call, x: Tensor, slope: float) -> Tensor:
            return call.b.where(x < 0, x * slope, x)

    It serves every overload, and takes the arguments by their names in the op's schema, where
    ATen's `self` or `input` is `x`. One that it does not name is refused, unless it has its default
    or is in `ignores`. So is a value known only at run time, for a plain `int` or `float`. Each
    result is converted to the element type that PyTorch recorded.

    With `on_complex` it serves the uses that have a complex argument or result, as a `Complex`.
    """
    ops = list(map(str, names))
    if ops and "::" not in ops[0]:
        ops = [f"{ops[0]}::{name}" for name in ops[1:]]
    if not ops or not all(re.fullmatch(r"\w+::\w+", op) for op in ops):
        raise TypeError(f"torch_op takes ('namespace', 'op') or 'namespace::op', found {names}")

    def register(function: _Function) -> _Function:
        _call, *parameters = inspect.signature(function).parameters.items()
        for op in ops:
            unread = (*ignores, *_WITHOUT_BEARING) if op.startswith("aten::") else ignores
            title = op.replace("::", ".") + ON_COMPLEX * on_complex
            ENTRIES.add(title, Entry(function, dict(parameters), unread))
        return function

    return register
