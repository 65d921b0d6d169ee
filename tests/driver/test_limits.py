"""The stated limits: up to one a model runs, and past it comes a cheap refusal."""

import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest
from onnx import TensorProto, helper

import rnnc
from rnnc.dialects import prim
from rnnc.rewrites import folding
from rnnc.support.limits import MAX_NESTING
from tests.helpers.engines import compiled, interpreted
from tests.helpers.small_models import parse

VECTOR = "tensor<2xf32>"


@contextmanager
def little_memory():
    """Python's objects and NumPy's arrays count. Whatever is built takes time, too."""
    rnnc.compile(parse("g (float x) => (float y) { y = Neg(x) }"), cache=False)  # Imports all.
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < 8 << 20
    finally:
        tracemalloc.stop()


def calling(tmp_path, levels, calls):
    """Each function calls the next `calls` times, and the last negates."""
    signature, text = f"(%x0: {VECTOR}) -> {VECTOR}", ""
    for level in range(levels):
        text += f"func.func {f'private @f{level}' if level else '@main'}{signature} {{\n"
        for i in range(calls):
            text += f"%x{i + 1} = func.call @f{level + 1}(%x{i}) : ({VECTOR}) -> {VECTOR}\n"
        text += f"return %x{calls} : {VECTOR}\n}}\n"
    text += f"func.func private @f{levels}{signature} {{\n"
    text += f"%y = prim.neg %x0 : {VECTOR}\nreturn %y : {VECTOR}\n}}"
    (tmp_path / "calls.mlir").write_text(text)
    return tmp_path / "calls.mlir"


@pytest.mark.full
def test_calls_may_nest_to_the_limit(tmp_path):
    model = rnnc.compile(calling(tmp_path, MAX_NESTING, calls=1))
    np.testing.assert_equal(model([1, 2]), [[-1, -2]])


@pytest.mark.parametrize(
    ("levels", "calls", "words"),
    [(MAX_NESTING + 1, 1, "nest more than 64 deep"), (40, 2, "more than 1,000,000 nodes")],
)
def test_calls_past_a_limit_are_refused_before_they_are_inlined(tmp_path, levels, calls, words):
    with little_memory(), pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(calling(tmp_path, levels, calls))


@pytest.mark.parametrize(("depth", "words"), [(100, "nest more than"), (5000, "nests too deeply")])
def test_deep_text_is_refused(tmp_path, depth, words):
    (tmp_path / "deep.mlir").write_text("builtin.module {" * depth + "}" * depth)
    with pytest.raises(rnnc.CompileError, match=words):
        rnnc.load(tmp_path / "deep.mlir")


def nested_loops(depth):
    """Loops of `n` steps round a negation, built inwards: protobuf copies nothing so deep."""
    model = parse("g (float[2] x0, int64 n) => (float[2] y0) {}")
    graph = model.graph
    for level in range(depth):
        loop = graph.node.add(op_type="Loop", input=["n", "", f"x{level}"], output=[f"y{level}"])
        graph = loop.attribute.add(name="body", type="GRAPH").g
        go = helper.make_tensor_value_info(f"go{level}", TensorProto.BOOL, [])
        graph.input.add(name=f"step{level}")
        graph.input.add(name=go.name)
        graph.input.add(name=f"x{level + 1}")
        graph.output.add(name=go.name)
        graph.output.add(name=f"y{level + 1}")
    graph.node.add(op_type="Neg", input=[f"x{depth}"], output=[f"y{depth}"])
    return model


@pytest.mark.full
def test_loops_may_nest_to_the_limit():
    np.testing.assert_equal(rnnc.compile(nested_loops(MAX_NESTING))([1, 2], 1), [[-1, -2]])


@pytest.mark.parametrize("depth", [MAX_NESTING + 1, 1000])
def test_loops_past_the_limit_are_refused(depth):
    with little_memory(), pytest.raises(rnnc.CompileError, match="nest more than 64 deep"):
        rnnc.compile(nested_loops(depth))


@pytest.mark.parametrize(
    "nodes",
    [
        "big = Range(zero, size, one)",
        "big = Tile(pair, shape)",
        "square = Expand(pair, rows) big = CumSum(square, zero)",
    ],
    ids=["Range", "Tile", "Expand"],
)
def test_a_small_file_does_not_make_folding_build_a_huge_constant(nodes):
    size = 1 << 25
    numbers = {
        "zero": 0,
        "one": 1,
        "size": size,
        "shape": [size],
        "rows": [size, 2],
        "pair": [1, 2],
    }
    graph = f"g (int64[1] i) => (int64[] y) {{ {nodes} y = Gather(big, i) }}"
    model = parse(graph, **{name: np.array(value) for name, value in numbers.items()})
    with little_memory():
        rnnc.compile(model, cache=False)


def test_folding_stops_joining_constants_at_the_limit(monkeypatch):
    monkeypatch.setattr(folding, "MAX_FOLDED_BYTES", 1 << 16)
    nodes = " ".join(f"b{i} = Neg(a{i}) a{i + 1} = Concat<axis = 0>(a{i}, b{i})" for i in range(17))
    model = parse(f"g () => (float[n] a17) <float[2] a0 = {{1, 2}}> {{ {nodes} }}")
    constants = [op for op in rnnc.load(model).walk() if isinstance(op, prim.ConstantOp)]
    assert max(prim.constant_value(op.result).nbytes for op in constants) == 1 << 17

    expected = np.array([1, 2], np.float32)
    for _ in range(17):
        expected = np.concatenate([expected, -expected])
    np.testing.assert_equal(rnnc.compile(model)(), [expected])


def test_folding_stops_when_all_constants_together_reach_the_limit(monkeypatch):
    monkeypatch.setattr(folding, "MAX_CONSTANT_BYTES", 20_000)
    weights = np.arange(1000, dtype=np.float32)
    nodes = " ".join(
        f"c{i} = Constant<value_float = {i}.5>() y{i} = Add(w, c{i})" for i in range(9)
    )
    model = parse(
        f"g () => ({', '.join(f'float[] y{i}' for i in range(9))}) {{ {nodes} }}", w=weights
    )
    module = rnnc.load(model)
    rnnc.Pipeline.default("prim").run(module)
    constants = [op for op in module.walk() if isinstance(op, prim.ConstantOp)]
    assert sum(prim.constant_value(op.result).nbytes for op in constants) < 25_000
    np.testing.assert_equal(rnnc.compile(module)(), [weights + i + 0.5 for i in range(9)])


@pytest.mark.parametrize("engine", [interpreted, compiled])
def test_a_size_past_the_limit_is_refused_even_if_the_tensor_is_empty(engine):
    run = engine(parse("g (int64[2] shape) => (float[a, b] y) { y = ConstantOfShape(shape) }"))
    assert run({"shape": [2**47, 0]})[0].shape == (2**47, 0)
    with pytest.raises(rnnc.RunError, match="too large"):
        run({"shape": [2**50, 0]})


@pytest.mark.parametrize("literal", ["1.0", '"0x0000803F"', " - 1.0 // minus\n"])
def test_a_splat_past_the_limit_is_refused_before_it_is_written_out(tmp_path, literal):
    (tmp_path / "m.mlir").write_text(
        f"%c = prim.constant dense<{literal}> : tensor<99999x99999xf32>"
    )
    with pytest.raises(rnnc.CompileError, match=r"m.mlir:1:1: the splats of the file hold more"):
        rnnc.load(tmp_path / "m.mlir")
