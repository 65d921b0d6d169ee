"""Holds the interpreter and compiled code to ONNX Runtime on random models.

`python -m tests.differential.campaign 0 5000` runs a range of seeds, in a worker that is replaced
when a model kills it or hangs. `--show` prints each model.
"""

import argparse
import sys
from collections import Counter
from functools import partial

import onnx.printer

import rnnc
from tests.differential import worker
from tests.differential.models import random_case
from tests.frontends.onnx.graphs import interpreted
from tests.helpers.engines import compiled, sanitized
from tests.helpers.rounding import assert_same

_PATIENCE_SECONDS = 60
_AGREED, _AGREED_IN_PART = "agreed", "agreed, with the interpreter as reference for an output"


def check(case, engine):
    run = engine(case.model)
    for feed, expected in zip(case.feeds, case.expected, strict=True):
        assert_same(run(feed), _references(case, feed, expected))


def _references(case, feed, expected):
    """The interpreter's numbers stand in where ONNX Runtime's are not trusted."""
    if all(case.trusted):
        return expected
    choices = zip(case.trusted, expected, rnnc.interpret(case.model, feed), strict=True)
    return [
        theirs if is_trusted else ours.astype(theirs.dtype).reshape(theirs.shape)
        for is_trusted, theirs, ours in choices
    ]


def _outcome(seed, arguments):
    """The verdict on a seed's model, and what went wrong."""
    case = random_case(seed, arguments.steps)
    if arguments.show:
        print(onnx.printer.to_text(case.model), flush=True)
    native = partial(sanitized if arguments.sanitize else compiled, cpu=arguments.cpu)
    for name, engine in {"interpreted": interpreted, "compiled": native}.items():
        try:
            check(case, engine)
        except Exception as error:
            problem = f"{name}: {type(error).__name__}: {' '.join(str(error).split())}"
            return "refused" if isinstance(error, rnnc.Error) else "failed", problem
    return _AGREED if all(case.trusted) else _AGREED_IN_PART, None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds")
    parser.add_argument("--show", action="store_true", help="print each model")
    parser.add_argument("--sanitize", action="store_true", help="check each access too")
    parser.add_argument("--cpu", help="one whose code this machine can run (default: its own)")
    parser.add_argument("--steps", type=int, help="how many to draw (default: from 1 to 12)")
    arguments = parser.parse_args()
    seeds, verdicts = range(arguments.first, arguments.first + arguments.count), Counter()
    job = partial(_outcome, arguments=arguments)
    lost = "failed", "the process died or hung"
    outcomes = worker.results(job, seeds, _PATIENCE_SECONDS, lost)
    for seed, (verdict, problem) in zip(seeds, outcomes, strict=True):
        verdicts[verdict] += 1
        if problem is not None:
            print(f"seed {seed}: {problem[:400]}", flush=True)
        if verdicts.total() % 100 == 0 or seed == seeds[-1]:
            counts = "; ".join(f"{count} {name}" for name, count in verdicts.most_common())
            print(f"{verdicts.total()} models: {counts}", flush=True)
    return int(verdicts["refused"] + verdicts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
