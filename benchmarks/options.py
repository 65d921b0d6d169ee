"""rnnc against itself: what dynamic axes, a second thread and the cache do to each row."""

import os
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import rnnc
from benchmarks.rows import GROUPS, model_and_inputs, print_header, print_row
from rnnc.tools.timing import best_times


def ratios(path, inputs):
    """Times relative to one thread with static shapes, and the cache's share of compiling."""
    shapes = {name: array.shape for name, array in inputs.items()}
    seconds = []
    for _ in ("compile", "load"):
        start = time.perf_counter()
        static = rnnc.compile(path, shapes)
        seconds.append(time.perf_counter() - start)
    models = {"static": static, "dynamic": rnnc.compile(path), "two": rnnc.compile(path, shapes, 2)}
    times = best_times({name: partial(model.run, None, inputs) for name, model in models.items()})
    return (
        times["dynamic"] / times["static"],
        times["two"] / times["static"],
        seconds[1] / seconds[0],
    )


def main():
    print_header("Row", "Dynamic axes", "Two threads", "Loading from the cache")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RNNC_CACHE_DIR"] = folder
        for title in ("layers", "models"):
            rows = {name: ratios(*model_and_inputs(name, Path(folder))) for name in GROUPS[title]}
            columns = zip(*rows.values(), strict=True)
            rows[f"Geometric mean of the {title}"] = map(geometric_mean, columns)
            for name, cells in rows.items():
                print_row(name, *(f"{cell:.2f}" for cell in cells))


if __name__ == "__main__":
    main()
