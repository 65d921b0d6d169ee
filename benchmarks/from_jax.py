"""Time recurrent layers from JAX beside `jax.jit`, at batch 1 on one thread."""

import argparse
import os
import sys
from functools import partial
from statistics import geometric_mean

import flax.linen
import jax
import numpy as np

import rnnc
from benchmarks.rows import print_header, print_row
from rnnc.targets import Target
from rnnc.tools.timing import ROUNDS, best_times, format_time

STEPS = 100


def flax_layer(cell, width, x):
    layer = flax.linen.RNN(cell(width))
    return partial(layer.apply, layer.init(jax.random.key(0), x))


def own_cell(width, x):
    """A gated cell with a layer norm, written with `lax.scan`."""
    w, r = np.random.default_rng(1).normal(0, width**-0.5, (2, width, 2 * width)).astype("f")

    def step(h, row):
        gate, candidate = jax.numpy.split(jax.nn.standardize(row @ w + h @ r), 2, -1)
        h += jax.nn.sigmoid(gate) * (jax.numpy.tanh(candidate) - h)
        return h, h

    return lambda x: jax.lax.scan(step, jax.numpy.zeros((1, width)), x.swapaxes(0, 1))[1]


CELLS = {
    "lstm": partial(flax_layer, flax.linen.OptimizedLSTMCell),
    "gru": partial(flax_layer, flax.linen.GRUCell),
    "own": own_cell,
}
ROWS = {f"{name}-{width}": (name, width) for name in CELLS for width in (64, 128, 256)}


def measure(row, rounds):
    name, width = ROWS[row]
    x = np.random.default_rng(0).normal(size=(1, STEPS, width)).astype(np.float32)
    function, placed = CELLS[name](width, x), jax.device_put(x)
    model, jitted = rnnc.compile(rnnc.from_jax(lambda x: function(x), (x,))), jax.jit(function)
    np.testing.assert_allclose(model(x)[0], jitted(placed), 0, 1e-4)
    calls = {"rnnc": partial(model, x), "jax.jit": lambda: jitted(placed).block_until_ready()}
    return best_times(calls, rounds)


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.from_jax", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="take the best of this many")
    args = parser.parse_args(arguments)
    if unknown := [row for row in args.rows if row not in ROWS]:
        parser.error(f"unknown rows: {', '.join(unknown)}")
    # XLA has no option for its number of threads, but takes that of the cores that it may use.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    print(f"{Target.host().cpu}, {STEPS} steps, one thread, best of {args.rounds} rounds.\n")
    print_header("Layer", "rnnc", "jax.jit", "Speed-up")
    ratios = []
    for row in args.rows or ROWS:
        times = measure(row, args.rounds)
        ratios.append(times["jax.jit"] / times["rnnc"])
        print_row(row, *map(format_time, times.values()), f"{ratios[-1]:.2f}")
    print_row("Geometric mean", "", "", f"{geometric_mean(ratios):.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
