"""A weight format of 4 bits, in which 32 weights share a scale: `--quantize int4`."""

import numpy as np
from xdsl.dialects.builtin import f32

from rnnc.extend import weight_format


def encode(weights):
    """[..., 4 words, 8 weights] -> the words [..., 4] and their scale [..., 1]"""
    scales = abs(weights).max((-2, -1), keepdims=True) / 7
    steps = np.rint(weights / np.where(scales == 0, 1, scales)).astype(np.int32)
    words = np.bitwise_or.reduce((steps & 15) << np.arange(0, 32, 4, np.int32), -1)
    return words, scales[..., 0]


def nibble(words, position):
    """Shifting it to the top and back extends its sign, in NumPy as in a kernel."""
    return (words << (28 - 4 * position)) >> 28


def decode(position, words, scales):
    return nibble(words, position) * scales


@weight_format("int4", group=32, per_word=8, encode=encode, decode=decode)
def load(e, position, words, scales):
    return e.convert("sitofp", nibble(words, position), f32) * scales
