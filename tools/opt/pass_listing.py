"""The list of passes, with the summary and the options that each one's class declares."""

import inspect
from collections.abc import Iterator

from xdsl.passes import ModulePass, get_pass_option_infos

from rnnc.pipeline.default import NAMED_PIPELINES
from rnnc.plugins.tables import PASSES, all_passes


def pass_listing() -> str:
    others = sorted(all_passes().keys() - PASSES.keys() - NAMED_PIPELINES.keys())
    lines = ["Pipelines, which take the options of set-target:"]
    for name, level in NAMED_PIPELINES.items():
        lines.append(f"  {name:28} The default passes, down to {level}.")
    lines += ["", "Passes:"]
    for name in sorted(PASSES):
        lines += _describe(PASSES[name]())
    return "\n".join([*lines, "", "From xDSL and other packages:", f"  {', '.join(others)}", ""])


def _describe(pass_class: type[ModulePass]) -> list[str]:
    summary = " ".join((inspect.getdoc(pass_class) or "").split("\n\n")[0].split())
    options = (f"  {'':30} {option}" for option in pass_options(pass_class))
    return [f"  {pass_class.name:28} {summary}", *options]


def pass_options(pass_class: type[ModulePass]) -> Iterator[str]:
    for name, type, default in get_pass_option_infos(pass_class):
        # xDSL gives a default in lower case, and a postponed annotation in quotes.
        if isinstance(text := getattr(pass_class, name, None), str):
            default = f'"{text}"'
        suffix = "" if default is None else f" = {default}"
        yield name.replace("_", "-") + ": " + type.strip("'") + suffix
