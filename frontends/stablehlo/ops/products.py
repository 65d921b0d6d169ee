"""Products and convolutions."""

from string import ascii_letters

import numpy as np

from rnnc.dialects import nn
from rnnc.dialects.builder import Tensor
from rnnc.frontends.stablehlo.ops.views import padded
from rnnc.frontends.stablehlo.program import Node
from rnnc.frontends.stablehlo.table import Scope, entry
from rnnc.support.errors import CompileError


@entry("dot_general")
def product(scope: Scope, node: Node, x: Tensor, y: Tensor) -> Tensor:
    numbers, element = node.attributes, node.results[0].element
    left, right = ascii_letters[: x.rank], list(ascii_letters[x.rank : x.rank + y.rank])
    for kind in ("batching", "contracting"):
        pairs = zip(*(numbers[f"{side}_{kind}_dimensions"] for side in ("lhs", "rhs")), strict=True)
        for own, other in pairs:
            right[other] = left[own]
    batch = [left[axis] for axis in numbers["lhs_batching_dimensions"]]
    free = [letter for letter in (*left, *right) if (letter in left) != (letter in right)]
    equation = f"{left},{''.join(right)}->{''.join(batch + free)}"
    return scope.b.contract(equation, x.astype(element), y.astype(element))


@entry("convolution", "dynamic_conv")
def convolution(scope: Scope, node: Node, x: Tensor, weight: Tensor, *given: Tensor) -> Tensor:
    b, numbers, element, rank = scope.b, node.attributes, node.results[0].element, x.rank - 2
    if numbers["batch_group_count"] != 1:
        raise CompileError("a batch_group_count other than 1 is not supported")

    def order(tensor: str, first: str, second: str) -> list[int]:
        leading = (numbers[f"{tensor}_{name}_dimension"] for name in (first, second))
        return [*leading, *numbers[f"{tensor}_spatial_dimensions"]]

    x = x.astype(element).transpose(*order("input", "batch", "feature"))
    weight = weight.astype(element).transpose(*order("kernel", "output_feature", "input_feature"))
    for axis, is_reversed in enumerate(numbers.get("window_reversal", ()), 2):
        weight = weight.flip(axis) if is_reversed else weight
    stated = numbers.get("padding", np.zeros(2 * rank, int)).ravel().tolist()
    pads = given[0].items() if given else stated
    gaps = [dilation - 1 for dilation in numbers.get("lhs_dilation", [1] * rank)]
    # Plain padding is left to the convolution, which needs no copy for it.
    own = [pad if isinstance(pad, int) and pad > 0 else 0 for pad in pads]
    rest = [pad - kept for pad, kept in zip(pads, own, strict=True)]
    x = padded(x, b.constant(0, element), [0, 0, *rest[::2]], [0, 0, *rest[1::2]], [0, 0, *gaps])
    y = b.op(
        nn.ConvOp,
        x,
        weight,
        groups=numbers["feature_group_count"],
        strides=numbers.get("window_strides", [1] * rank),
        dilations=numbers.get("rhs_dilation", [1] * rank),
        pads=[*own[::2], *own[1::2]],
    )
    return y.transpose(*np.argsort(order("output", "batch", "feature")).tolist())
