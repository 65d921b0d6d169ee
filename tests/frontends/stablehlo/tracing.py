"""Holds an imported function to what JAX itself computes."""

import os

import numpy as np

import rnnc

os.environ["KERAS_BACKEND"] = "jax"


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def symbolic(spec, dtype=np.float32, scope=None):
    import jax

    return jax.ShapeDtypeStruct(jax.export.symbolic_shape(spec, scope=scope), dtype)


def assert_as_in_jax(function, *feeds, specs=None, compiled=False):
    """Each feed is a tuple of arrays. Gives the module."""
    import jax

    module = rnnc.from_jax(function, specs or feeds[0])
    model = rnnc.compile(module) if compiled else None
    names = [name.data for name in module.attributes["rnnc.input_names"]]
    for feed in feeds:
        actual = (
            model(*feed)
            if compiled
            else rnnc.interpret(module, dict(zip(names, feed, strict=True)))
        )
        expected = jax.tree.leaves(jax.jit(function)(*feed))
        for ours, theirs in zip(actual, map(np.asarray, expected), strict=True):
            assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
            tolerance = 2e-5 if ours.itemsize > 2 else 2e-2
            np.testing.assert_allclose(
                ours.astype(float), theirs.astype(float), tolerance, tolerance
            )
    return module


def ops_after(module, passes):
    copy = module.clone()
    rnnc.Pipeline.parse(passes).run(copy)
    return [op.name for op in copy.walk()]
