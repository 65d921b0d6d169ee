"""`rnnc tune`: schedules that were measured, as a file to replay."""

import argparse
import sys
import time
from contextlib import suppress

from tqdm import tqdm

from rnnc.lowering.schedule.cost_model import COST_MODELS, DEFAULT
from rnnc.lowering.schedule.search import SEARCHES
from rnnc.support.names import check_known
from rnnc.survey import Survey
from rnnc.tools.comparison import within
from rnnc.tools.flags import compile_flags, input_flags, model_flags, output_flags
from rnnc.tools.flags.number_flags import add_tolerance, seconds
from rnnc.tools.measuring.tuner import Tuner
from rnnc.tools.timing import format_time

_BAR = "rnnc tune {bar:30} {n:.0f}/{total:.0f} s{postfix}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    input_flags.add_arguments(parser)
    output_flags.add_output(parser, "the file to write, which --schedule reads")
    parser.add_argument("--seconds", type=seconds, default=60, help="search for this long (60)")
    parser.add_argument("--search", default=DEFAULT, help="a search that a plug-in has registered")
    parser.add_argument("--cost-model", default=DEFAULT, help="a cost model of a plug-in")
    add_tolerance(parser)
    compile_flags.add_arguments(parser)


def _note(text: str) -> None:
    tqdm.write(text, file=sys.stderr)


def run(args: argparse.Namespace) -> None:
    if args.output is not None and (args.output.is_dir() or not args.output.parent.is_dir()):
        args.usage_error(f"-o must name a file in a folder that exists, found {args.output}")
    check_known("search", [args.search], SEARCHES)
    check_known("cost model", [args.cost_model], COST_MODELS)
    start, backend = time.monotonic(), compile_flags.options(args).backend()
    module, inputs = model_flags.load_with_inputs(args)
    survey = Survey.of(module, backend)
    search, cost = SEARCHES[args.search], COST_MODELS[args.cost_model]
    with input_flags.running(args):
        tuner = Tuner(survey, inputs, search, cost, within(args.tolerance), _note)

    bar = tqdm(total=args.seconds, bar_format=_BAR, leave=False, disable=None)
    with bar, suppress(KeyboardInterrupt):
        while (spent := time.monotonic() - start) < args.seconds:
            bar.update(spent - bar.n)
            bar.set_postfix_str(f"kernels {tuner.speedup:.2f} times as fast")
            if not tuner.step():
                break
    tuned = tuner.finish()
    output_flags.write_text(str(tuned.survey.schedules()), args)
    changed = sum(x != survey.kernels[name] for name, x in tuned.survey.kernels.items())
    _note(
        f"Tried {tuned.trials} schedules, and changed {changed} of {len(survey.kernels)} kernels. "
        f"A call took {format_time(tuned.before)} and takes {format_time(tuned.after)}: "
        f"{tuned.before / tuned.after:.2f} times as fast."
    )
