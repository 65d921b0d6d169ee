"""Holds the interpreter and compiled code to ONNX Runtime on random models.

`python -m tests.differential.campaign 0 5000` runs a range of seeds, in a worker that is replaced
when a model kills it or hangs. `--show` prints each model.
"""

import argparse
import faulthandler
import sys
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from multiprocessing import get_context

import onnx.printer

from tests.differential.models import random_case
from tests.frontends.onnx.graphs import compiled, interpreted
from tests.rounding import assert_same

_PATIENCE_SECONDS = 60


def check(case, engine):
    run = engine(case.model)
    for feed, expected in zip(case.feeds, case.expected, strict=True):
        assert_same(run(feed), expected)


def _failure(seed, show):
    faulthandler.enable()
    faulthandler.dump_traceback_later(_PATIENCE_SECONDS, exit=True)
    case = random_case(seed)
    if show:
        print(onnx.printer.to_text(case.model), flush=True)
    for engine in (interpreted, compiled):
        try:
            check(case, engine)
        except Exception as error:
            return f"{engine.__name__}: {type(error).__name__}: {' '.join(str(error).split())}"
    return None


def _failures(seeds, show):
    """What goes wrong with each seed, or `None`."""
    seeds = list(reversed(seeds))
    while seeds:
        with ProcessPoolExecutor(1, get_context("spawn")) as worker:
            while seeds:
                seed = seeds.pop()
                try:
                    yield seed, worker.submit(_failure, seed, show).result()
                except BrokenProcessPool:
                    yield seed, "the process died"
                    break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds")
    parser.add_argument("--show", action="store_true", help="print each model")
    arguments = parser.parse_args()
    seeds, failed = range(arguments.first, arguments.first + arguments.count), 0
    for done, (seed, failure) in enumerate(_failures(seeds, arguments.show), 1):
        if failure is not None:
            failed += 1
            print(f"seed {seed}: {failure[:400]}", flush=True)
        if done % 100 == 0 or done == len(seeds):
            print(f"{done - failed} of {done} models agree", flush=True)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
