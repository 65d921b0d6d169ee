"""A complex tensor is a pair of real ones, and most ops on it follow from their real entries.

An op that is linear acts on each part. A product is expanded by the parts of its factors. Only the
others have entries of their own. At the edge of a model or a region, the pair is one real tensor
with a last axis of 2, as `torch.view_as_real` gives.
"""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial, reduce
from typing import Any, TypeAlias, cast

from xdsl.dialects.builtin import i1

from rnnc.dialects.builder import Complex, Tensor
from rnnc.frontends.torch.program import Node
from rnnc.frontends.torch.table import ENTRIES, Call, Entry
from rnnc.support.errors import CompileError

_Arguments: TypeAlias = Mapping[str, Any]
_Function: TypeAlias = Callable[..., Any]

_VALUES = ("x", "other", "tensors", "src", "value", "values", "fill_value", "s")
"""The arguments in which a linear op is linear. The others say where, or how much."""
_LINEAR = """
    _assert_tensor_metadata _to_copy _unsafe_view add alias broadcast_to cat chunk
    clone concat concatenate constant_pad_nd contiguous copy cumsum detach detach_
    empty empty_like expand expand_as fill flatten flip full full_like gather index
    index_put index_select lift_fresh_copy masked_fill mean movedim mT narrow neg new_empty new_full
    new_zeros numpy_T pad permute reflection_pad1d reflection_pad2d repeat repeat_interleave
    replication_pad1d replication_pad2d reshape reshape_as roll rsub scalar_tensor scatter
    scatter_add select select_scatter slice slice_scatter split split_with_sizes squeeze stack sub
    sum swapaxes swapdims sym_numel sym_size t tile to transpose tril triu type_as unbind unflatten
    unfold unsqueeze view view_as where zero zeros zeros_like
    as_strided col2im diagonal diagonal_scatter im2col masked_select tensor_split
"""
_CONVOLUTIONS = [f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in (1, 2, 3)]
_FACTORS = {
    **dict.fromkeys(("mul", "matmul"), ("x", "other")),
    **dict.fromkeys(("mm", "bmm"), ("x", "mat2")),
    **dict.fromkeys(("linear", "convolution", *_CONVOLUTIONS), ("x", "weight")),
    **{"mv": ("x", "vec"), "dot": ("x", "tensor"), "outer": ("x", "vec2"), "einsum": ("tensors",)},
}
_MOST_FACTORS = 6
"""Each complex factor doubles the number of real products."""


def packed(value: object) -> Any:
    """`value`, or each item of it, as it crosses an edge."""
    if isinstance(value, list):
        return list(map(packed, cast(list[object], value)))
    return value.interleaved() if isinstance(value, Complex) else value


def unpacked(x: Tensor) -> Complex:
    return Complex(*(part[..., 0] for part in x.unflatten(-1, 2).split(2, -1)))


def entry_of(node: Node) -> Entry | None:
    if (own := ENTRIES.get(node.title)) is not None or (real := ENTRIES.get(node.op)) is None:
        return own
    namespace, _, name = node.op.partition(".")
    if namespace == "higher_order":
        rule = _across_edges
    elif namespace != "aten":
        return None
    elif name in _FACTORS:
        rule = partial(_expanded, _FACTORS[name])
    elif name in _LINEAR.split():
        rule = _on_each_part
    else:
        return None

    def function(call: Call, **arguments: object) -> object:
        return rule(call, partial(real.function, call), arguments)

    return replace(real, function=function)


def _across_edges(call: Call, function: _Function, arguments: _Arguments) -> object:
    return function(**{name: packed(value) for name, value in arguments.items()})


def _on_each_part(call: Call, function: _Function, arguments: _Arguments) -> object:
    for name, value in arguments.items():
        if name not in _VALUES and isinstance(value, Complex | complex):
            raise CompileError(f"{name} must be real")

    def of_part(part: int) -> Any:
        return function(
            **{n: _part(value, part) if n in _VALUES else value for n, value in arguments.items()}
        )

    real, (recorded, *_) = of_part(0), call.node.results
    if recorded is None or (not recorded.is_complex and recorded.element != i1):
        return real
    if not recorded.is_complex:
        return real.astype(i1) | of_part(1).astype(i1)
    if isinstance(real, Tensor):
        return Complex(real, of_part(1))
    return list(map(Complex, real, of_part(1)))


def _part(value: object, part: int) -> object:
    """The real part for 0, and the imaginary one for 1."""
    match value:
        case list():
            return [_part(item, part) for item in cast(list[object], value)]
        case Complex():
            return list(value)[part]
        case complex():
            return (value.real, value.imag)[part]
        case Tensor():
            return list(Complex.of_real(value))[part]
        case _:
            return 0 if part and value is not None else value


def _expanded(
    names: tuple[str, ...], call: Call, function: _Function, arguments: _Arguments
) -> Complex:
    """`(a + i b) (c + i d) = a c + i (a d + b c) + i^2 b d`, for any number of factors."""
    is_list = isinstance(arguments[names[0]], list)
    factors: list[Any] = arguments[names[0]] if is_list else [arguments[name] for name in names]
    choices = [range(1 + isinstance(factor, Complex | complex)) for factor in factors]
    if sum(len(choice) > 1 for choice in choices) > _MOST_FACTORS:
        raise CompileError(f"a product may have at most {_MOST_FACTORS} complex factors")
    terms: tuple[list[Tensor], list[Tensor]] = [], []
    for parts in sorted(itertools.product(*choices), key=sum):
        turns, chosen = sum(parts), list(map(_part, factors, parts))
        changed: dict[str, object] = dict(zip(names, [chosen] if is_list else chosen, strict=True))
        if "bias" in arguments:
            changed["bias"] = None if terms[turns % 2] else _part(arguments["bias"], turns)
        term = function(**{**arguments, **changed})
        terms[turns % 2].append(-term if turns % 4 > 1 else term)
    return Complex(*(reduce(Tensor.__add__, part) for part in terms))
