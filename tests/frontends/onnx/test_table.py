"""Entries that a user adds, and the opsets that rnnc's own entries answer for."""

import subprocess
import sys

import numpy as np
import onnx
import pytest

import rnnc
from rnnc.frontends.onnx.table import ENTRIES, OPSETS, canonical, onnx_op
from tests.frontends.onnx.graphs import assert_same, engines
from tests.frontends.onnx.nested_models import branching
from tests.helpers.arrays import normal
from tests.helpers.small_models import parse

X = normal(3)
FUNCTION = '<domain: "local", opset_import: ["" : {}]> F (a) => (c) {{ c = Neg(a) }}'


@pytest.fixture
def register():
    keys = []

    def add(domain, op_type, function):
        onnx_op(domain, op_type)(function)
        keys.append((canonical(domain), op_type))

    yield add
    for key in keys:
        ENTRIES.remove(key)


def model_of(node, opsets, functions="", element="float"):
    graph = f"g ({element}[3] x) => (float[3] y) {{ y = {node} }}"
    return onnx.parser.parse_model(f"<ir_version: 10, opset_import: [{opsets}]>{graph}{functions}")


@engines
@pytest.mark.parametrize("others", ["", ', "" : 20', ', "" : 99'])
def test_an_op_of_another_domain(register, others, engine):
    register("lab.ops", "Times", lambda node, b: node.input(0) * node.opset + node.number("plus"))
    model = model_of("lab.ops.Times<plus = 0.5>(x)", f'"lab.ops" : 3{others}')
    assert_same(engine(model)({"x": X}), [X * 3 + 0.5])


def test_a_domain_is_part_of_the_name(register):
    register("lab.ops", "Neg", lambda node, b: node.input(0))
    assert_same(rnnc.interpret(model_of("Neg(x)", '"" : 20'), {"x": X}), [-X])
    with pytest.raises(rnnc.CompileError, match=r"unsupported ops: other\.Neg"):
        rnnc.load(model_of("other.Neg(x)", '"other" : 1'))


@pytest.mark.parametrize("registered", ["", "ai.onnx"])
@pytest.mark.parametrize("written", ["", "ai.onnx"])
def test_an_entry_replaces_ours_at_any_opset(register, registered, written):
    register(registered, "Neg", lambda node, b: node.input(0) + node.opset)
    model = model_of("Neg(x)", f'"{written}" : 99')
    model.graph.node[0].domain = written
    assert_same(rnnc.interpret(model, {"x": X}), [X + 99])


def test_an_entry_replaces_a_function_of_the_model(register):
    register("local", "F", lambda node, b: abs(node.input(0)))
    model = model_of("local.F(x)", '"local" : 1', FUNCTION.format(20))
    assert_same(rnnc.interpret(model, {"x": X}), [abs(X)])


def test_an_entry_chooses_its_own_types(register):
    register("lab", "Widen", lambda node, b: node.input(0).astype(node.element("to")))
    model, x = model_of("lab.Widen<to = 1>(x)", '"lab" : 1', element="float16"), np.float16(X)
    assert_same(rnnc.interpret(model, {"x": x}), [np.float32(x)])


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (lambda node, b: None, "must return a Tensor or a list of them, not None"),
        (lambda node, b: X, "not ndarray"),
        (lambda node, b: [2.0], "not float"),
        (lambda node, b: node.input(0).value, "not BlockArgument"),
        (lambda node, b: [], "output 0, 'y', is not supported"),
        (lambda node, b: node.input(1), "input 1 is missing"),
        (lambda node, b: node.integer("gain"), "attribute 'gain' is missing"),
    ],
)
def test_an_entry_that_goes_wrong(register, entry, words):
    register("lab", "Wrong", entry)
    with pytest.raises(rnnc.CompileError, match=f"node 'Wrong#0'.*{words}"):
        rnnc.load(model_of("lab.Wrong(x)", '"lab" : 1'))


def test_an_entry_that_keeps_a_tensor_from_one_model_to_the_next(register):
    kept, model = {}, model_of("lab.Keeps(x)", '"lab" : 1')
    register("lab", "Keeps", lambda node, b: kept.setdefault("x", node.input(0)))
    rnnc.load(model)
    with pytest.raises(rnnc.CompileError, match="another Builder"):
        rnnc.load(model)


def test_an_attribute_that_the_entry_does_not_read_is_refused(register):
    register("lab", "Same", lambda node, b: node.input(0))
    with pytest.raises(rnnc.CompileError, match="attribute 'gain' is not supported"):
        rnnc.load(model_of("lab.Same<gain = 2>(x)", '"lab" : 1'))


def test_the_decorator_needs_two_names():
    with pytest.raises(TypeError, match="a domain and an op type"):
        onnx_op("lab", abs)


@pytest.mark.full
def test_registering_does_not_import_onnx():
    code = "import sys, rnnc.frontends.onnx.table; sys.exit('onnx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.fixture
def later():
    """The opset of an `onnx` package in which Neg has a new definition."""
    opset = onnx.defs.onnx_opset_version() + 1
    onnx.defs.register_schema(onnx.defs.OpSchema("Neg", "", opset))
    yield opset
    onnx.defs.deregister_schema("Neg", opset, "")
    onnx.defs.C.set_domain_to_version("", 1, opset - 1, opset - 1)


def test_a_definition_that_is_newer_than_ours_is_refused_by_name(later):
    in_branch = branching("Neg(x)", "Abs(x)")
    in_branch.opset_import[0].version = later
    in_function = model_of("local.F(x)", '"" : 20, "local" : 1', FUNCTION.format(later))
    for model in (model_of("Neg(x)", f'"" : {later}'), in_branch, in_function):
        with pytest.raises(rnnc.CompileError, match=rf"ops: Neg of opset {later} \(rnnc [^,]*$"):
            rnnc.load(model)


def test_a_definition_that_a_later_opset_keeps_is_imported(later):
    assert_same(rnnc.interpret(model_of("Abs(x)", f'"" : {later}'), {"x": X}), [abs(X)])
    assert_same(rnnc.interpret(model_of("Neg(x)", f'"" : {OPSETS[-1]}'), {"x": X}), [-X])
    assert_same(rnnc.interpret(model_of("Neg(x)", '"local" : 1'), {"x": X}), [-X])


@pytest.mark.parametrize("opset", [onnx.defs.onnx_opset_version() + 1, 1000])
def test_past_the_installed_onnx_every_op_is_refused_by_name(opset):
    model = parse("g (float[3] x) => (float[3] y) { a = Abs(x) y = Shrink(a) }", opset)
    with pytest.raises(rnnc.CompileError, match=f"Abs of opset {opset}.*Shrink of opset {opset}"):
        rnnc.load(model)
    with pytest.raises(rnnc.CompileError, match=f"Neg of opset {opset}"):
        rnnc.load(model_of("local.F(x)", '"" : 20, "local" : 1', FUNCTION.format(opset)))


def test_one_error_lists_all_that_is_missing():
    model = parse("""g (float[3, 3] x, string[1] s, bool c) => (float[] y, seq(float[]) list) {
        a = Det(x)
        coins = Bernoulli(x)
        list = SequenceConstruct(a, coins)
        y = If(c) <then_branch = t () => (float[] p) { p = lab.Own(x) },
                   else_branch = e () => (float[] q) { q = Neg(x) }>
    }""")
    words = r"ops: Det, RandomUniformLike, lab\.Own; input 's'.* string .*; output 'list' must be a"
    with pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(model)
