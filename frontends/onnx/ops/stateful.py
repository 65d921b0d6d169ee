"""Layers of language models that hand a state from one call to the next.

ONNX Runtime had the first two in its own domain, before ONNX took them over.
"""

from xdsl.dialects.builtin import f32, i64

from rnnc.dialects import nn, prim
from rnnc.dialects.builder import Builder, Tensor, Tensors
from rnnc.dialects.shape_rules import ShapeError
from rnnc.dialects.symbolic import Size, maximum
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.operands import shaped
from rnnc.frontends.onnx.table import ORT, onnx_op
from rnnc.frontends.operations.checks import require_all
from rnnc.frontends.operations.indexing import as_rows, flat_offsets, positions
from rnnc.support.errors import CompileError


def _heads(node: Node) -> tuple[int, int, int]:
    """How many the queries, the keys and the values have."""
    queries, keys = node.integer("q_num_heads"), node.integer("kv_num_heads")
    values = node.integer("v_num_heads", 0) or keys
    if (
        min(queries, keys, values) < 1
        or queries % keys
        or values % keys
        or keys not in (queries, values)
    ):
        raise CompileError(f"{queries} query, {keys} key and {values} value heads do not fit")
    return queries, keys, values


def _gate(node: Node, position: int, name: str, is_needed: bool) -> Tensor | None:
    if ((gate := node.optional(position)) is not None) != is_needed:
        raise CompileError(f"this update_rule {'needs' if is_needed else 'takes no'} {name}")
    return gate


@onnx_op("", "LinearAttention")
@onnx_op(ORT, "LinearAttention")
def linear_attention(node: Node, b: Builder) -> list[Tensor | None]:
    """S = exp(decay) * S;  u = beta * (v - k S);  S += outer(k, u);  y = scale * q S"""
    node.ignore("chunk_size")
    rule = node.choice("update_rule", "gated_delta", "linear", "gated", "delta")
    decay, beta = _gate(node, 4, "decay", "gated" in rule), _gate(node, 5, "beta", "delta" in rule)
    (queries, keys, heads), past = _heads(node), node.optional(3)
    query = shaped(node.input(0), [None] * 3, "query")
    batch, steps, width = query.shape

    def by_head(x: Tensor, count: int, what: str) -> Tensor:
        """(steps, batch, count, features)"""
        x = shaped(x, [batch, steps, None], what)
        b.require(-(x.shape[2] % count), f"{what} does not split into {count} heads")
        return x.astype(f32).unflatten(2, count, x.shape[2] // count).transpose(1, 0, 2, 3)

    def shared(x: Tensor, count: int) -> Tensor:
        """With each head repeated, so that there are `count`."""
        t, n, own, size = x.shape
        return (
            x[:, :, :, None]
            .broadcast_to([t, n, own, count // own, size])
            .reshape(t, n, count, size)
        )

    size, readers = width // queries, max(queries, heads)
    q = shared(by_head(query, queries, "query"), readers).unflatten(2, heads, readers // heads)
    k = shared(by_head(shaped(node.input(1), [None, None, keys * size], "key"), keys, "key"), heads)
    inputs = {"q": q, "k": k, "v": by_head(node.input(2), heads, "value")}
    if decay is not None:
        inputs["decay"] = b.exp(by_head(decay, heads, "decay")).broadcast_to(k.shape)
    if beta is not None:
        rates = shaped(beta, [batch, steps, None], "beta").broadcast_to([batch, steps, heads])
        inputs["beta"] = by_head(rates, heads, "beta")
    shape, stored = [batch, heads, size, inputs["v"].shape[3]], (past or query).element
    first = b.full(shape, 0, f32) if past is None else shaped(past, shape, "past_state").astype(f32)

    def step(states: Tensors, rows: Tensors) -> tuple[Tensors, Tensors]:
        (state,), row = states, dict(zip(inputs, rows, strict=True))
        update = row["v"]
        if decay is not None:
            state *= row["decay"][..., None]
        if beta is not None:
            update = row["beta"] * (update - b.contract("bhk,bhkv->bhv", row["k"], state))
        state += row["k"][..., None] * update[:, :, None]
        y = b.contract("bhgk,bhkv->bhgv", row["q"], state)
        return [state], [y, state] if node.wants(2) else [y]

    (last,), (y, *history) = b.scan(step, [first], list(inputs.values()))
    y *= node.number("scale", 0.0) or 1 / b.sqrt(b.sizes([size]).astype(f32))
    y = y.move_axis(0, 1).reshape(batch, steps, readers * shape[3]).astype(query.element)
    return [y, last.astype(stored), *(h.move_axis(0, 1).astype(stored) for h in history)]


@onnx_op("", "CausalConvWithState")
@onnx_op(ORT, "CausalConvWithState")
def causal_conv(node: Node, b: Builder) -> list[Tensor]:
    """It is no `nn.conv`, which would refuse a chunk of no steps."""
    if (dilation := node.integer("dilation", 1)) < 1 or node.integer("ndim", 1) != 1:
        raise CompileError("dilation must be positive, and ndim 1")
    x = shaped(node.input(0), [None] * 3, "the input")
    bias = node.optional(2)
    past = node.optional(3)
    batch, channels, steps = x.shape
    weight = shaped(node.input(1), [channels, 1, None], "weight")[:, 0]
    b.require(weight.shape[1] - 1, "the kernel is empty")
    shape: list[Size] = [batch, channels, (weight.shape[1] - 1) * dilation]
    past = b.full(shape, 0, x.element) if past is None else shaped(past, shape, "past_state")
    whole = b.concat([past, x], 2)
    windows = whole.widened().window(2, steps, weight.shape[1], 1, dilation)
    y = b.contract("nctk,ck->nct", windows, weight.widened())
    if bias is not None:
        y += shaped(bias, [channels], "bias").widened()[:, None]
    if node.choice("activation", "none", "silu", "swish") != "none":
        y = b.op(nn.ActivationOp, y, kind="swish", alpha=1.0)
    return [y.astype(x.element), whole.narrow(2, steps, shape[2])]


@onnx_op("", "TensorScatter")
def tensor_scatter(node: Node, b: Builder) -> Tensor:
    cache, starts = node.input(0), node.optional(2)
    if (axis := cache.axis(node.integer("axis", -2))) == 0:
        raise ShapeError("axis must not be that of the batch")
    expected = [None if other == axis else n for other, n in enumerate(cache.shape)]
    update, length = shaped(node.input(1), expected, "update"), cache.shape[axis]
    count = update.shape[axis]
    b.require(length - count, "an update of {} does not fit a cache of {}", count, length)
    starts = b.full(cache.shape[:1], 0, i64) if starts is None else starts
    starts = shaped(starts, cache.shape[:1], "write_indices")[(..., *[None] * axis)]
    require_all(starts >= 0, "write_indices must not be negative")
    like = b.full(update.shape[: axis + 1], 0, i64)
    if node.choice("mode", "linear", "circular") == "circular":
        starts = b.elementwise(prim.RemOp, starts, maximum(length, 1))
        places = b.elementwise(prim.RemOp, starts + positions(like, axis), length)
    else:
        require_all(starts <= length - count, "an update runs past the end of the cache")
        places = starts + positions(like, axis)
    offsets = flat_offsets(cache, [*(positions(like, other) for other in range(axis)), places])
    operands = (as_rows(x, axis + 1) for x in (cache, offsets, update))
    return b.op(prim.ScatterOp, *operands).reshape(*cache.shape)
