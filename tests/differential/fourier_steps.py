"""Steps that add Fourier transforms, windows and mel bands to a graph."""

import numpy as np

from tests.differential.graph import require


def _signal(g, ranks, may_be_complex):
    """With a last axis for its parts. Where a NaN spreads to depends on the algorithm."""
    require(g.opset >= 17)
    x = g.pick("f", ranks, lambda x: x.dtype == np.float32 and x.is_finite and not x.is_empty)
    require(x.is_trusted)
    require(g.depth == 0 or not g.has_non_finite)
    real = g.add("Unsqueeze", x, g.constant([-1]))
    if may_be_complex and g.chance():
        return g.add("Concat", real, g.operand(real.shapes, x.dtype), axis=-1)
    return real


def dft(g):
    inverse, onesided = g.randint(0, 1), g.randint(0, 1)
    x = _signal(g, range(2, 4), may_be_complex=inverse or not onesided)
    require(not (inverse and onesided) or x.size(-1) == 2)
    axis = g.randrange(x.rank - 1) - x.rank * g.chance(0.3)
    lengths = [2, 5, 8, 12, 34, 48, 128, 131, 200]
    length = g.integers(lambda: g.choice(lengths)) if g.chance() else None
    if inverse and onesided:
        # ONNX Runtime neither fills missing bins with zeros nor drops spare ones, as NumPy does.
        bins = set(x.sizes(axis))
        require(min(bins) >= 2 and (length is None or len(bins) == 1))
        length = None if length is None else g.constant(2 * min(bins) - g.randint(1, 2))
    inputs, attributes = ([], {"axis": axis}) if g.opset < 20 else ([g.constant(axis)], {})
    g.add("DFT", x, length, *inputs, inverse=inverse, onesided=onesided, rounds=True, **attributes)


def _window(g, size):
    op = g.choice(["HannWindow", "HammingWindow", "BlackmanWindow"])
    return g.add(op, size, rounds=True, **g.maybe(periodic=0))


def stft(g):
    x = _signal(g, [2], may_be_complex=False)
    require((shortest := min(x.sizes(1))) > 2)
    size = g.constant(g.randint(3, shortest))
    window = _window(g, size) if g.floats is np.float32 and g.chance(0.7) else None
    g.add("STFT", x, g.constant(g.randint(1, 4)), window, size, rounds=True, **g.maybe(onesided=0))


def mel_bands(g):
    require(g.opset >= 17 and g.floats is np.float32)
    sizes = [g.integers(lambda n=n: g.choice(n)) for n in ([1, 4, 9], [16, 33, 64], [8000, 16000])]
    edges = [g.constant(g.choice(hertz), np.float32) for hertz in ([0, 64], [2048, 3072])]
    g.add("MelWeightMatrix", *sizes, *edges, rounds=True)


STEPS = {dft: 3, stft: 2, mel_bands: 0.5}
