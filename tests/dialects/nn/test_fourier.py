"""The Fourier ops against their definitions, written out as sums."""

import numpy as np
import pytest
from xdsl.dialects.builtin import f16, f32, f64

import rnnc
from rnnc.dialects import nn, prim
from rnnc.dialects.elements import dtype_of
from tests.helpers.engines import compiled, decomposed, interpreted
from tests.helpers.functions import by_position, function_of

KINDS = ["complex", "of_real", "inverse", "onesided", "inverse_onesided"]
random = np.random.default_rng(0)


def noise(*shape, element=f32):
    return random.normal(size=shape).astype(dtype_of(element))


def matrix(n, sign=-1):
    return np.exp(sign * 2j * np.pi * (np.outer(range(n), range(n)) % n) / n)


def by_definition(kind, parts, n):
    """Along the last axis."""
    x = parts[0] + 1j * parts[1].astype(float) if parts[1:] else parts[0].astype(float)
    if kind == "inverse_onesided":
        whole = np.concatenate([x, x[..., 1 : (n + 1) // 2][..., ::-1].conj()], -1)
        return [(whole @ matrix(n, 1)).real / n]
    y = x @ matrix(n, 1) / n if kind == "inverse" else x @ matrix(n)
    y = y[..., : n // 2 + 1] if kind == "onesided" else y
    return [y.real, y.imag]


def assert_close(outputs, expected, element=f32):
    largest = max(np.abs(y).max(initial=0) for y in expected)
    tolerance = 8 * np.finfo(dtype_of(element)).eps * largest
    for output, wanted in zip(outputs, expected, strict=True):
        assert (output.dtype, output.shape) == (dtype_of(element), wanted.shape)
        np.testing.assert_allclose(output, wanted, rtol=0, atol=tolerance)


def operands(kind, n):
    """How many there are, and their size along the axis."""
    return 1 + (kind not in ("of_real", "onesided")), n // 2 + 1 if kind == KINDS[-1] else n


def dft(b, kind, parts, axis, n):
    flags = {"inverse": "inverse" in kind, "onesided": "onesided" in kind}
    return b.ops(nn.DFTOp, *parts, axis=axis, length=[n], **flags)


def check_dft(engine, kind, n, element=f32):
    count, size = operands(kind, n)
    arguments = [(element, [None, size, 2])] * count
    run = engine(function_of(lambda b, *parts: dft(b, kind, parts, 1, n), *arguments))
    parts = [noise(3, size, 2, element=element) for _ in range(count)]
    expected = by_definition(kind, [x.swapaxes(1, 2) for x in parts], n)
    assert_close(run(by_position(*parts)), [y.swapaxes(1, 2) for y in expected], element)


@pytest.mark.parametrize(
    "n", [1, 2, 7, 32, 33, 64, 127, 131, 128, 262, 320, 323, 400, 512, 960, 1024]
)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("engine", [interpreted, decomposed])
def test_dft(engine, kind, n):
    check_dft(engine, kind, n)


@pytest.mark.parametrize(("kind", "n"), [("onesided", 200), ("inverse_onesided", 60)])
def test_compiled_dft(kind, n):
    check_dft(compiled, kind, n)


@pytest.mark.full
@pytest.mark.parametrize(
    ("kind", "n"),
    [("onesided", 512), ("onesided", 960), ("inverse_onesided", 400), ("complex", 1009)],
)
def test_long_compiled_dft(kind, n):
    check_dft(compiled, kind, n)


@pytest.mark.parametrize("element", [f16, f64])
@pytest.mark.parametrize(("kind", "n"), [("onesided", 128), ("inverse", 131)])
def test_other_floats(element, kind, n):
    check_dft(decomposed, kind, n, element)


@pytest.mark.parametrize("engine", [decomposed, pytest.param(compiled, marks=pytest.mark.full)])
@pytest.mark.parametrize("kind", ["complex", "onesided", "inverse_onesided"])
def test_a_length_left_to_run_time(engine, kind):
    def build(b, like, *parts):
        return dft(b, kind, parts, 1, like.shape[0])

    count, _ = operands(kind, 1)
    run = engine(function_of(build, (f32, [None]), *[(f32, [2, None])] * count))
    for n in (1, 2, 3, 16, 17, 100):
        parts = [noise(2, operands(kind, n)[1]) for _ in range(count)]
        assert_close(run(by_position(noise(n), *parts)), by_definition(kind, parts, n))
    if engine is compiled:
        with pytest.raises(rnnc.RunError, match="must be positive"):
            run(by_position(noise(0), *[noise(2, operands(kind, 0)[1])] * count))


@pytest.mark.parametrize("engine", [interpreted, decomposed])
def test_a_bin_that_is_its_own_conjugate_has_no_imaginary_part(engine):
    module = function_of(lambda b, *x: dft(b, KINDS[-1], x, 0, 4), *[(f32, [3])] * 2)
    inputs = by_position(np.float32([4, 0, 4]), np.float32([np.nan, 0, 1e30]))
    assert_close(engine(module)(inputs), [np.array([2, 0, 2, 0])])


@pytest.mark.parametrize("n", [4096, 48000, 65537])
def test_products_and_constants_grow_as_n_log_n(n):
    module = function_of(lambda b, *x: dft(b, "complex", x, 0, n), *[(f32, [n])] * 2)
    rnnc.Pipeline.parse("form-composites").run(module)
    sizes = {prim.ContractOp: 0, prim.ConstantOp: 0}
    for op in module.walk():
        if type(op) in sizes:
            depth = op.rhs.type.get_shape()[0] if isinstance(op, prim.ContractOp) else 1
            sizes[type(op)] += depth * np.prod(op.results[0].type.get_shape())
    assert n < sizes[prim.ContractOp] < 200 * n * np.log2(n)
    assert sizes[prim.ConstantOp] < 40 * n


def added(frames, stride):
    """Along the last two axes."""
    *batch, count, size = frames.shape
    total = np.zeros((*batch, (count - 1) * stride + size))
    for i, j in np.ndindex(count, size):
        total[..., i * stride + j] += frames[..., i, j]
    return total


@pytest.mark.parametrize(
    ("engine", "size", "stride"),
    [
        *((e, *x) for e in (interpreted, decomposed) for x in [(8, 2), (4, 4), (3, 5), (1, 1)]),
        *((engine, 7, 3) for engine in (interpreted, decomposed, compiled)),
    ],
)
def test_overlap_add(engine, size, stride):
    def build(b, x):
        return b.ops(nn.OverlapAddOp, x, axis=1, stride=stride)

    run = engine(function_of(build, (f32, [2, None, size, 3])))
    for count in (1, 2, 6, *[0] * (size >= stride)):
        x = noise(2, count, size, 3)
        assert_close(run(by_position(x)), [added(np.moveaxis(x, 3, 1), stride).swapaxes(1, 2)])


SHORT_TIME = [
    *((engine, 12, 5, False) for engine in (interpreted, decomposed)),
    *((engine, size, 4, True) for engine in (interpreted, decomposed) for size in (9, 128)),
    pytest.param(compiled, 400, 160, True, marks=pytest.mark.full),
]


@pytest.mark.parametrize(("engine", "size", "stride", "onesided"), SHORT_TIME)
def test_stft(engine, size, stride, onesided):
    def build(b, window, real, *imaginary):
        return b.ops(nn.STFTOp, real, window, *imaginary, stride=stride, onesided=onesided)

    count, window = 1 if onesided else 2, noise(size)
    run = engine(function_of(build, (f32, [size]), *[(f32, [2, None])] * count))
    for length in (size, size + 3 * stride + 1):
        parts = [noise(2, length) for _ in range(count)]
        starts = range(0, length - size + 1, stride)
        frames = [np.stack([x[:, i : i + size] * window for i in starts], 1) for x in parts]
        expected = by_definition("onesided" if onesided else "complex", frames, size)
        assert_close(run(by_position(window, *parts)), expected)
    if engine is not decomposed:
        with pytest.raises(rnnc.RunError, match=f"a frame of {size} samples does not fit"):
            run(by_position(window, *[noise(2, size - 1)] * count))


@pytest.mark.parametrize(("engine", "size", "stride", "onesided"), SHORT_TIME)
def test_istft(engine, size, stride, onesided):
    def build(b, window, real, imaginary):
        return b.ops(nn.InverseSTFTOp, real, window, imaginary, stride=stride, onesided=onesided)

    kind, window = "inverse_onesided" if onesided else "inverse", 1 + np.abs(noise(size))
    bins = operands(kind, size)[1]
    run = engine(function_of(build, (f32, [size]), *[(f32, [2, None, bins])] * 2))
    for count in (1, 5):
        parts = [noise(2, count, bins) for _ in range(2)]
        envelope = added(np.tile(window.astype(float) ** 2, (count, 1)), stride)
        expected = [added(x * window, stride) / envelope for x in by_definition(kind, parts, size)]
        assert_close(run(by_position(window, *parts)), expected)
