"""Writes the reference from the ops and passes themselves: `python scripts/write_reference.py`."""

import inspect
import re
from pathlib import Path

from xdsl.irdl import IRDLOperation, OptionalDef, VariadicDef

from rnnc import Pipeline
from rnnc.pipeline.default import STAGES
from rnnc.plugins.own import own_dialects, own_passes
from rnnc.rewrites.contract import Form
from rnnc.tools.opt.pass_listing import pass_options

PATH = Path(__file__).parents[1] / "docs" / "reference" / "ops-and-passes.md"
RULE = re.compile(r"^(?=\(C\d+\))", re.MULTILINE)


def own_docstring(cls):
    return inspect.cleandoc(vars(cls).get("__doc__") or "")


def description(op):
    """The op's own words, then the numbered rules of its bases and its own, as a list."""
    family = [cls for cls in reversed(op.__mro__) if cls.__module__.startswith("rnnc.")]
    parts = (part for cls in family for part in RULE.split(own_docstring(cls))[1:])
    # An op's own rule replaces the one of that number in a base.
    rules = {part.split()[0]: f"- {part.strip()}" for part in parts}
    return [RULE.split(own_docstring(op))[0].strip(), "\n".join(rules.values())]


def field(name, definition):
    if isinstance(definition, OptionalDef):
        return f"`{name}?`"
    return f"`{name}...`" if isinstance(definition, VariadicDef) else f"`{name}`"


def fields(op):
    definition = op.get_irdl_definition()
    properties = [(n, d) for n, d in definition.properties.items() if "Segment" not in n]
    groups = {
        "Operands": definition.operands,
        "Properties": properties,
        "Regions": definition.regions,
        "Results": definition.results,
    }
    listed = {title: ", ".join(field(*pair) for pair in pairs) for title, pairs in groups.items()}
    return " ".join(f"{title}: {names}." for title, names in listed.items() if names)


def dialect_section(dialect):
    yield f"## The `{dialect.name}` dialect"
    for op in sorted(dialect.operations, key=lambda op: op.name):
        yield f"### `{op.name}` ({op.__name__})"
        yield from description(op)
        if issubclass(op, IRDLOperation):
            yield fields(op)


def contract_line(contract):
    first, last = contract.levels
    parts = [f"Level: {first}." if first == last else f"Levels: {first} to {last}."]
    stated = {"Needs": contract.needs, "Prefers": contract.prefers, "Leaves": contract.leaves}
    for title, forms in stated.items():
        if forms:
            parts.append(f"{title}: {', '.join(f'`{form.name}`' for form in forms)}.")
    return " ".join(parts)


def pass_section():
    yield "## Passes"
    yield "The default pipeline, by the level that it leads to. Optimisations are in italics."
    needed = {step.name for step in Pipeline.needed()}
    rows = ["| Level | Passes |", "|---|---|"]
    for level, text in STAGES.items():
        names = re.sub(r"\{.*?\}", "", text).split(",")
        rows.append(f"| {level} | {', '.join(n if n in needed else f'*{n}*' for n in names)} |")
    yield "\n".join(rows)
    yield "A [contract](../guide/pipelines.md#contracts) speaks of these forms:"
    forms = re.findall(r'(\w+) = auto\(\)\n +"""(.*)"""', inspect.getsource(Form))
    yield "\n".join(["| Form | Meaning |", "|---|---|", *(f"| `{n}` | {m} |" for n, m in forms)])
    for name, load in sorted(own_passes().items()):
        yield f"### `{name}`"
        yield own_docstring(load())
        yield contract_line(load().contract)
        yield "\n".join(f"- Option `{option}`" for option in pass_options(load()))


def reference():
    dialects = sorted(own_dialects())
    links = [f"[`{name}`](#the-{name}-dialect)" for name in dialects]
    blocks = [
        "# Ops and passes",
        "`python scripts/write_reference.py` writes this page from the code. A field with `?` is\n"
        "optional, and one with `...` takes any number of values.",
        f"Contents: [passes](#passes), and the dialects {', '.join(links)}.",
        *pass_section(),
        *(block for name in dialects for block in dialect_section(own_dialects()[name]())),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    PATH.write_text(reference(), encoding="utf-8")
