"""Each entry against ATen's schemas, so that no argument is dropped in silence."""

import ast
import inspect

import pytest
import torch

import rnnc.frontends.torch.stand_ins  # noqa: F401
from rnnc.frontends.torch.program import ON_COMPLEX
from rnnc.frontends.torch.table import _WITHOUT_BEARING, ENTRIES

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
