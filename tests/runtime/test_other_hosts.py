"""What other hosts do in place of what only 64-bit Linux has, tried on this machine."""

import sys

import numpy as np
import pytest
from llvmlite import binding

import rnnc
from rnnc.runtime import jit
from rnnc.targets import Target, target
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse

X, W = normal(64, 256), normal(256, 256)
PRODUCT = parse("g (float[64, 256] x) => (float[] y) { y = MatMul(x, w) }", w=W)


def test_threads_fall_back_to_one_with_a_warning(monkeypatch):
    monkeypatch.setattr(jit, "_HAS_THREADS", False)
    monkeypatch.setattr(jit, "_pools", {})
    with pytest.warns(RuntimeWarning, match="this model runs on one"):
        model = rnnc.compile(PRODUCT, threads=2, cache=False)
    np.testing.assert_allclose(model(X)[0], X @ W, atol=1e-4)


@pytest.mark.full
def test_code_reaches_its_weights_and_python_without_jit_link(monkeypatch):
    monkeypatch.setattr(jit, "_HAS_JIT_LINK", False)
    np.testing.assert_allclose(rnnc.compile(PRODUCT, cache=False)(X)[0], X @ W, atol=1e-4)


def test_a_python_of_32_bits_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "maxsize", 2**31 - 1)
    with pytest.raises(rnnc.CompileError, match="a 32-bit Python"):
        rnnc.compile(parse("g (float[1] x) => (float[] y) { y = Neg(x) }"), cache=False)


def test_a_mac_that_lists_no_features_has_those_of_its_cpu(monkeypatch):
    monkeypatch.setattr(binding, "get_process_triple", lambda: "arm64-apple-darwin24.1.0")
    monkeypatch.setattr(binding, "get_host_cpu_name", lambda: "apple-m2")
    monkeypatch.setattr(binding, "get_host_cpu_features", dict)
    monkeypatch.setattr(target, "_host", target._host.__wrapped__)
    assert "dotprod" in Target.host().extensions
    assert Target.named("apple-m1").runs_on_host()
