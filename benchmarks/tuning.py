"""How much the tuner gains over the default schedules, which it should not by much."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import rnnc
from benchmarks.rows import GROUPS, model_and_inputs, print_header, print_row
from rnnc.build import Native
from rnnc.extend import predicted_cycles
from rnnc.lowering.schedule.search import coordinate_descent
from rnnc.survey import Survey
from rnnc.tools.comparison import disagreement
from rnnc.tools.measuring.tuner import Tuner
from rnnc.tools.timing import format_time


def tuned(path, inputs, seconds):
    survey = Survey.of(rnnc.load(path, {name: x.shape for name, x in inputs.items()}), Native())
    tuner = Tuner(survey, inputs, coordinate_descent, predicted_cycles, disagreement, print)
    end = time.monotonic() + seconds
    while time.monotonic() < end and tuner.step():
        pass
    return tuner.finish()


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.tuning", description=__doc__)
    known = [*GROUPS["layers"], *GROUPS["models"]]
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--seconds", type=float, default=60, help="the most for each row")
    args = parser.parse_args(arguments)
    if unknown := [row for row in args.rows if row not in known]:
        parser.error(f"unknown rows: {', '.join(unknown)}")

    print_header("Row", "Schedules tried", "Default", "Tuned", "Gain")
    gains = []
    with tempfile.TemporaryDirectory() as folder:
        for name in args.rows or known:
            result = tuned(*model_and_inputs(name, Path(folder)), args.seconds)
            gains.append(result.before / result.after)
            times = map(format_time, (result.before, result.after))
            print_row(name, str(result.trials), *times, f"{gains[-1]:.2f}")
    print_row("Geometric mean", "", "", "", f"{geometric_mean(gains):.2f}")


if __name__ == "__main__":
    main()
