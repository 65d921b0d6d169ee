"""A seeded sample of ONNX's backend suite, and what the docs say of it."""

import random

import pytest

import rnnc
from tests.frontends.onnx import op_table
from tests.frontends.onnx.conformance import failure, qualifying_cases, run_compiled


def test_docs_list_the_ops():
    assert op_table.table() in op_table.PAGE.read_text("utf-8")


@pytest.mark.full
def test_docs_count_the_cases():
    assert op_table.count() in op_table.PAGE.read_text("utf-8")


@pytest.mark.full
@pytest.mark.parametrize(("run", "count"), [(rnnc.interpret, 400), (run_compiled, 150)])
def test_sample(run, count):
    sample = random.Random(0).sample(qualifying_cases(), count)
    failures = {case.name: failure(case, run) for case in sample}
    assert {name: problem for name, problem in failures.items() if problem} == {}


@pytest.mark.full
def test_a_wrong_answer_is_noticed():
    (case,) = [case for case in qualifying_cases() if case.name == "test_neg"]
    assert "Not equal" in failure(case, lambda _, inputs: list(inputs.values()))
