"""PyTorch's own definitions of ops by other ops, for those that have no entry.

Each use is traced as a small program of its own. That leaves the model's trace as it is, and an op
whose definition leads nowhere is still refused by the name that the user wrote.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

from rnnc.frontends.torch.bridge import example_of, torch
from rnnc.frontends.torch.export import export_programs
from rnnc.frontends.torch.program import Decomposition, Node, Program, Reference
from rnnc.support.errors import CompileError

_IN_PYTHON: Any = import_module("torch._decomp").decomposition_table
_COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd


class Decompositions:
    def __init__(self) -> None:
        self._traces: dict[object, Program | None] = {}

    def of(self, node: Node) -> Iterator[Decomposition]:
        """Each that PyTorch has, and can trace for these arguments."""
        call: Any = node.origin
        values = [operand.meta.get("val") for operand in call.all_input_nodes]
        if not isinstance(call.target, torch._ops.OpOverload) or not all(map(_is_operand, values)):
            return
        operands = [Reference(operand.name) for operand in call.all_input_nodes]
        types = [(getattr(x, "dtype", int), _shape(x)) for x in values]
        for definition in _definitions(call.target):
            key = definition, repr((_arguments(call, [f"%{i}" for i in range(len(types))]), types))
            if key not in self._traces:
                self._traces[key] = _trace(definition, call, values)
            if (program := self._traces[key]) is not None:
                yield Decomposition(
                    program, operands, isinstance(call.meta.get("val"), list | tuple)
                )


class _Definition(NamedTuple):
    function: Callable[..., Any]
    mode: Callable[[], Any]
    """Within it, the function runs itself and is traced as ATen ops."""


class _WithoutPrims(torch.overrides.TorchFunctionMode):
    def __torch_function__(
        self, function: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        return getattr(function, "impl_aten", function)(*args, **(kwargs or {}))


def _definitions(op: Any) -> Iterator[_Definition]:
    if torch._C._dispatch_has_kernel(op.name()) and op.has_kernel_for_dispatch_key(_COMPOSITE):
        yield _Definition(op.decompose, torch._C.DisableTorchFunction)
    if op in _IN_PYTHON:
        yield _Definition(_IN_PYTHON[op], _WithoutPrims)


def _is_operand(value: Any) -> bool:
    return isinstance(value, torch.Tensor | torch.SymInt)


def _shape(value: Any) -> Sequence[Any]:
    """A size goes in as a vector of that length."""
    return value.shape if torch.is_tensor(value) else [value]


def _arguments(call: Any, operands: Sequence[Any]) -> Any:
    given = dict(zip(call.all_input_nodes, operands, strict=True))
    return torch.utils._pytree.tree_map_only(
        torch.fx.Node, given.get, (tuple(call.args), dict(call.kwargs))
    )


def _trace(definition: _Definition, call: Any, values: Sequence[Any]) -> Program | None:
    def forward(operands: Sequence[Any], _: None) -> Any:
        """PyTorch cannot export a call that has no argument at all."""
        pairs = zip(operands, values, strict=True)
        args, kwargs = _arguments(call, [x if torch.is_tensor(v) else x.shape[0] for x, v in pairs])
        with definition.mode():
            return definition.function(*args, **kwargs)

    module = torch.nn.Module()
    module.forward = forward
    sizes = [
        [None if isinstance(n, int) else torch.export.Dim.AUTO for n in _shape(x)] for x in values
    ]
    with suppress(CompileError, RuntimeError):
        examples = [
            torch.empty(list(map(example_of, _shape(x))), dtype=getattr(x, "dtype", None))
            for x in values
        ]
        # As in PyTorch's own use of them, their tests of sizes 0 and 1 are taken for short cuts.
        (program,) = export_programs(module, (examples, None), None, (sizes, None))
        return replace(program, branches=())
    return None
