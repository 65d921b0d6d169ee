"""Inputs and weights that are the same on every run."""

import numpy as np


def ramp(*shape):
    return np.linspace(-1, 1, np.prod(shape, dtype=int), dtype=np.float32).reshape(shape)


def normal(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).normal(0, 0.5, shape).astype(np.float32)


def random_bytes(*shape, dtype=np.int8, seed=0):
    limits = np.iinfo(dtype)
    return np.random.default_rng([seed, *shape]).integers(
        limits.min, limits.max, shape, dtype, True
    )
