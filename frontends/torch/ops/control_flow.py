"""Loops and branches. Each region arrives as a function, which builds it on the given values."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from xdsl.dialects.builtin import i1, i64

from rnnc.dialects.builder import Tensor, Tensors
from rnnc.dialects.builder.tensor import Operand
from rnnc.frontends.torch.ops.sizes import as_size
from rnnc.frontends.torch.table import Call, torch_op

_Region: TypeAlias = Callable[..., list[Any]]
_Operands: TypeAlias = Sequence[Operand]


def _as_tensors(call: Call, values: _Operands) -> list[Tensor]:
    return [x if isinstance(x, Tensor) else call.tensor(x, i64) for x in values]


def _as_recorded(call: Call, tensors: Tensors) -> list[Operand]:
    """Each that stands for a Python integer is a size again."""
    pairs = zip(tensors, call.node.results, strict=True)
    return [as_size(x) if recorded is None else x for x, recorded in pairs]


def _truth(call: Call, value: Operand) -> Tensor:
    return call.tensor(value, i1).transpose()


@torch_op("higher_order", "scan")
def scan(
    call: Call, combine_fn: _Region, init: Tensors, xs: Tensors, additional_inputs: _Operands
) -> Tensors:
    def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        results = combine_fn(*states, *rows, *additional_inputs)
        return results[: len(init)], results[len(init) :]

    states, outputs = call.b.scan(step, init, xs)
    return [*states, *outputs]


@torch_op("higher_order", "map_impl")
def map_rows(call: Call, f: _Region, xs: Tensors, pos_args: _Operands) -> Tensors:
    return scan(call, f, [], xs, pos_args)


@torch_op("higher_order", "associative_scan")
def associative_scan(
    call: Call, combine_fn: _Region, xs: Tensors, additional_inputs: _Operands
) -> Tensors:
    """In order, which on a CPU is the least work."""

    def step(totals: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        totals = combine_fn(*totals, *rows, *additional_inputs)
        return totals, totals

    _, later = call.b.scan(step, [x[0] for x in xs], [x[1:] for x in xs])
    return [call.b.concat([x[:1], rest], 0) for x, rest in zip(xs, later, strict=True)]


@torch_op("higher_order", "while_loop")
def while_loop(
    call: Call,
    cond_fn: _Region,
    body_fn: _Region,
    carried_inputs: _Operands,
    additional_inputs: _Operands,
) -> _Operands:
    def goes_on(states: _Operands) -> Tensor:
        return _truth(call, *cond_fn(*states, *additional_inputs))

    def step(states: Tensors) -> tuple[Tensor, Tensors, Tensors]:
        following = body_fn(*_as_recorded(call, states), *additional_inputs)
        return goes_on(following), _as_tensors(call, following), []

    states, _ = call.b.while_loop(goes_on(carried_inputs), step, _as_tensors(call, carried_inputs))
    return _as_recorded(call, states)


@torch_op("higher_order", "cond")
def cond(
    call: Call, pred: Operand, true_fn: _Region, false_fn: _Region, operands: _Operands
) -> _Operands:
    b, holds = call.b, _truth(call, pred)
    if (known := holds.array) is not None:
        return (true_fn if known else false_fn)(*operands)
    branches = (b.branch(lambda f=f: _as_tensors(call, f(*operands))) for f in (true_fn, false_fn))
    return _as_recorded(call, b.choose(holds, *branches))
