"""JAX's functions, each against JAX."""

import numpy as np
import pytest

import rnnc
from tests.frontends.stablehlo.tracing import assert_as_in_jax, normal, symbolic

pytestmark = pytest.mark.full

X = normal(3, 7, 4)
X[0, :4, 0] = [0.5, -2.5, 0.0, 1.5]
INDICES = np.array([2, -1, 9, 0, -8], np.int32)
"""Some are out of range."""

# Of `x` (3, 7, 4) and `i`. Those in the first list also take a symbolic second size.
AT_ANY_LENGTH = [
    "jnp.tanh(x) + jnp.sin(x) * jnp.cos(x) - jnp.expm1(x) / jnp.log1p(jnp.abs(x) + 1)",
    "nn.sigmoid(x), nn.gelu(x), nn.gelu(x, approximate=False), nn.softplus(x), nn.elu(x)",
    "lax.rsqrt(x * x + 1), jnp.cbrt(x), jnp.sign(x), jnp.round(x), lax.round(x), x**3, 2**x",
    "jnp.sinh(x), jnp.arctan(x), jnp.arctan2(x, 1 - x), jnp.square(x), lax.erf(x), x % 0.7",
    "jnp.isfinite(1 / x), jnp.where(x > 0, x, -x), jnp.clip(x, -1, 1), (x * 9).astype('int8')",
    "i << 2, i >> 1, lax.shift_right_logical(i, 28), i // 3, i % 3, i**2, i & 6, ~i ^ 1",
    "x.astype('bfloat16') * jnp.arange(4, dtype='bfloat16') + jnp.bfloat16(np.arange(4) / 3)",
    "x.sum(1), x.max((0, 2)), x.min(), x.prod(0), (x > 0).any(1), (x > 0).all(), x.var(1)",
    "nn.softmax(x, 1), nn.logsumexp(x, 1), jnp.argmax(x, 1), jnp.argmin(x, 2), jnp.argmax(i)",
    "lax.reduce(x, 2.0, lambda a, b: jnp.maximum(jnp.abs(a), jnp.abs(b)), (0, 1))",
    "jnp.einsum('btc,bsc->bts', x, x), jnp.einsum('btc,btd->dc', x, x), x @ x[0, 0]",
    "x[:, ::-1], x[1:, 1::2], x.reshape(-1, 2), x.T, jnp.tile(x, (1, 2, 1)), jnp.roll(x, 2, 1)",
    "jnp.pad(x, 1), lax.pad(x, 9.0, [(0, -1, 0), (1, 2, 2), (-1, 1, 1)])",
    "jnp.arange(x.shape[1]) / x.shape[1], jnp.tril(x), nn.one_hot(i, 4)",
    "x[:, i], x[i, :, i], x[i[:, None], :, i[None]], jnp.take(x, i, 2, mode='fill', fill_value=3)",
    "jnp.take_along_axis(x, jnp.argmax(x, 1, keepdims=True), 1)",
    "x.at[:, i].add(1.0), x.at[i[:3]].set(7.0), x.at[i, :, i].max(0.5), x.at[:, 1:3, i].mul(2)",
    "lax.dynamic_slice(x, (i[0], i[2], i[1]), (2, 3, 1))",
    "lax.dynamic_update_slice(x, -x[:1, :2, :], (i[3], i[2], 0))",
    "lax.cond(i[0] > 1, jnp.sin, jnp.cos, x), lax.switch(i[0], [jnp.sin, jnp.abs, jnp.cos], x)",
    "lax.while_loop(lambda y: jnp.abs(y).max() > 0.1, lambda y: y / 2, x)",
    "lax.conv(x.swapaxes(1, 2), np.ones((2, 4, 3), 'f') * np.float32([1, 2, 3]), (2,), 'SAME')",
    "jnp.cumsum(x, 1), lax.cumprod(x, 2, reverse=True), lax.cummax(x, 1)",
    "lax.reduce_window(x, -np.inf, lax.max, (1, 3, 2), (1, 2, 1), 'SAME')",
    "lax.cumsum(x, 1, reverse=True), lax.top_k(x.swapaxes(1, 2), x.shape[1] - 1)",
    "jnp.asarray((x.shape[1] - 6) // 4), jnp.asarray(x.shape[1]) // -3, i[1] // 2",
]
AT_ONE_LENGTH = [
    "jnp.sort(x, 1), jnp.argsort(x, 0), jnp.sort(i), lax.top_k(x, 2), jnp.median(x, 1)",
    "lax.reduce_window(x, 0.0, lax.add, (2, 2, 1), (1, 1, 2), 'VALID', (1, 2, 1), (1, 2, 1))",
    "lax.conv_transpose(x, normal(3, 4, 2), (2,), 'SAME')",
    "lax.conv_general_dilated(x, normal(2, 2, 6), (1,), [(-1, 2)], None, (2,), "
    "('NWC', 'WIO', 'NCW'), 2)",
    "jax.vmap(lambda row, k: lax.dynamic_slice(row, (k, 1), (3, 2)))(x, i[:3])",
    "jax.vmap(lambda row, k: lax.dynamic_update_slice(row, jnp.ones((2, 3)), (k, 1)))(x, i[:3])",
    "jnp.pad(x, 2, 'reflect'), jnp.pad(x, 2, 'edge'), lax.associative_scan(jnp.add, x, axis=1)",
]  # fmt: skip


def function_of(text):
    import jax

    names = {"jax": jax, "jnp": jax.numpy, "lax": jax.lax, "nn": jax.nn, "np": np, "normal": normal}
    return eval(f"lambda x, i: ({text})", names)


@pytest.mark.parametrize("text", AT_ANY_LENGTH + AT_ONE_LENGTH)
def test_with_fixed_sizes(text):
    assert_as_in_jax(function_of(text), (X, INDICES))


@pytest.mark.parametrize("text", AT_ANY_LENGTH)
def test_with_a_symbolic_size(text):
    import jax

    specs = symbolic("3, t, 4", scope=jax.export.SymbolicScope(["t >= 4"])), INDICES
    feeds = [(X[:, :length], INDICES) for length in (7, 4)]
    assert_as_in_jax(function_of(text), *feeds, specs=specs)


def test_all_that_is_missing_is_listed():
    function = function_of("lax.population_count(i), lax.clz(i), lax.bitcast_convert_type(x, 'i')")
    with pytest.raises(
        rnnc.CompileError, match=r"bitcast_convert .* count_leading_zeros .* popcnt"
    ):
        rnnc.from_jax(function, (X, INDICES))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jnp.fft.rfft(x).real", r"complex<f32>> are not supported"),
        ("x.at[i].apply(jnp.sin)", "scatter: it must update one tensor, by"),
        ("lax.sort((x, -x), num_keys=2)", "sort: its comparator must"),
        ("x if x[0, 0, 0] > 0 else -x", "JAX cannot export the function: .*boolean conversion"),
    ],
)
def test_a_refusal_names_its_cause(text, message):
    with pytest.raises(rnnc.CompileError, match=message):
        rnnc.from_jax(function_of(text), (X, INDICES))
