"""An error that passes through a user's Python says where."""

import re

import pytest
from xdsl.dialects.builtin import f32

from rnnc import CompileError, Pipeline
from rnnc.dialects import nn, prim
from rnnc.rewrites.composites import form_composites
from rnnc.rewrites.decompose.registry import Decomposition
from rnnc.rewrites.patterns import apply_patterns, rule
from tests.helpers.functions import function_of


def test_in_a_rule():
    @rule
    def wrong(op: prim.TanhOp, b):
        return b.tensor(op.input).reshape(5)

    line = wrong.rewrite.__code__.co_firstlineno + 2
    with pytest.raises(CompileError, match=re.escape(f"4 elements to 5 (at {__file__}:{line})")):
        apply_patterns(function_of(lambda b, x: [b.tanh(x)], (f32, [4])), [wrong])


def test_in_a_decomposition(monkeypatch):
    def wrong(op, b):
        return b.tensor(op.input).reshape(5)

    table = {nn.SoftmaxOp: Decomposition("softmax", 1, wrong)}
    monkeypatch.setattr(form_composites, "DECOMPOSITIONS", table)
    module = function_of(lambda b, x: [b.op(nn.SoftmaxOp, x, axes=[0])], (f32, [4]))
    line = wrong.__code__.co_firstlineno + 1
    with pytest.raises(CompileError, match=re.escape(f"4 elements to 5 (at {__file__}:{line})")):
        Pipeline.parse("form-composites").run(module)
