"""Each entry against ATen's schemas, so that no argument is dropped in silence."""

import ast
import inspect
import re
from pathlib import Path

import pytest
import torch

import rnnc.frontends.torch.stand_ins  # noqa: F401
from rnnc.frontends.torch.program import ON_COMPLEX
from rnnc.frontends.torch.table import _WITHOUT_BEARING, ENTRIES
from tests.frontends.torch.eager import Lambda, check, normal
from tests.helpers.engines import interpreted

pytestmark = pytest.mark.full
ATEN = {op: entry for op, entry in ENTRIES.items() if op.startswith("aten.")}


def schema_arguments(op):
    """Of all its overloads, and of its stand-in's."""
    name = op.removeprefix("aten.").removesuffix(ON_COMPLEX)
    schemas = [
        s
        for space in ("aten", "rnnc")
        for s in torch._C._jit_get_schemas_for_operator(f"{space}::{name}")
    ]
    names = {argument.name for schema in schemas for argument in schema.arguments}
    return {"x" if name in ("self", "input") else name for name in names}


def unread_parameters(function):
    (definition,) = ast.parse(inspect.getsource(function)).body
    nodes = (node for statement in definition.body for node in ast.walk(statement))
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    return inspect.signature(function).parameters.keys() - read - {"call"}


def test_an_entry_reads_every_argument_that_it_takes():
    unread = {op: unread_parameters(entry.function) for op, entry in ENTRIES.items()}
    assert {op: names for op, names in unread.items() if names} == {}


def overwriting(call, x, alpha):
    alpha = 1  # noqa: F841
    return x


def test_an_unread_argument_is_noticed():
    assert unread_parameters(overwriting) == {"alpha"}


def test_an_entry_names_only_ops_and_arguments_that_exist():
    arguments = {op: schema_arguments(op) for op in ATEN}
    assert [op for op in ATEN if not arguments[op]] == []
    for op, entry in ATEN.items():
        siblings = [arguments[other] for other in ATEN if ATEN[other].function is entry.function]
        assert {*entry.parameters, *entry.ignored} <= set(_WITHOUT_BEARING).union(*siblings), op


def test_each_core_op_is_imported_or_listed_with_its_reason():
    manual = (Path(__file__).parents[3] / "docs/guide/pytorch.md").read_text("utf-8")
    table = manual.partition("## The Core ATen set")[2].partition("\n## ")[0]
    rows = [row.split("|")[1:3] for row in table.splitlines() if row.startswith("| `")]
    listed = {name: why for names, why in rows for name in re.findall(r"`(\w+)`", names)}
    names = (name for name in torch._C._dispatch_get_all_op_names() if name.startswith("aten::"))
    overloads = (torch._library.utils.lookup_op(name) for name in names)
    core = {op._schema.name.removeprefix("aten::") for op in overloads if torch.Tag.core in op.tags}
    assert len(core) > 150
    imported = {op.removeprefix("aten.").removesuffix(ON_COMPLEX) for op in ENTRIES}
    assert core - imported == listed.keys()
    assert {name for name, why in listed.items() if "Decomposed" in why} == DECOMPOSED.keys()


DECOMPOSED = {
    "grid_sampler_2d": lambda op, x: op(x, x[..., :2], 0, 0, False),
    "native_group_norm": lambda op, x: op(x, None, None, 2, 4, 15, 2, 1e-5),
    "native_layer_norm": lambda op, x: op(x, [5], x[0, 0, 0], None, 1e-5),
}


@pytest.mark.parametrize("name", DECOMPOSED)
def test_a_core_op_that_is_listed_as_decomposed(name):
    model = Lambda(lambda x: DECOMPOSED[name](getattr(torch.ops.aten, name), x))
    check(model, [(normal(2, 4, 3, 5),)], engines=[interpreted])
