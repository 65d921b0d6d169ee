"""Ten times the nodes or the steps is about ten times the work, which is counted, not timed."""

import re
import sys
from functools import partial

import numpy as np
import onnx
import pytest

import rnnc
from rnnc.runtime import executable
from tests.helpers.commands import printed
from tests.helpers.small_models import classifier, parse

STEPS = {
    "layers": "a{i} = MatMul(x{i}, w) b{i} = Relu(a{i}) x{j} = Add(b{i}, x{i})",
    "views": """a{i}, b{i} = Split<axis = 1, num_outputs = 2>(x{i})
                c{i} = Abs(a{i}) x{j} = Concat<axis = 1>(b{i}, c{i})""",
    "branches": """x{j} = If(c) <then_branch = t () => (float[] a) {{ a = Neg(x{i}) }},
                                 else_branch = e () => (float[] b) {{ b = Abs(x{i}) }}>""",
}


# What is made of every step's result, if not only of the last.
ENDS = {
    "concat": "(float[] y) {{ {nodes} y = Concat<axis = 0>({names}) }}",
    "outputs": "({outputs}) {{ {nodes} }}",
}


def chain(step, count, end="(float[] x{count}) {{ {nodes} }}"):
    nodes = "\n".join(step.format(i=i, j=i + 1) for i in range(count))
    names = [f"x{i + 1}" for i in range(count)]
    outputs = ", ".join(f"float[] {name}" for name in names)
    body = end.format(count=count, nodes=nodes, names=", ".join(names), outputs=outputs)
    return parse(f"g (float[t, 8] x0, float[8, 8] w, bool c) => {body}")


def calls_to_compile(*chained):
    return calls_in(partial(rnnc.compile, chain(*chained), cache=False))


def calls_in(work):
    """Calls of Python functions measure the work, and do not depend on the machine."""
    calls = 0

    def note_call(frame, event, argument):
        nonlocal calls
        calls += 1

    previous = sys.gettrace()
    sys.settrace(note_call)
    try:
        work()
    finally:
        sys.settrace(previous)
    return calls


@pytest.mark.full
@pytest.mark.parametrize("kind", STEPS)
def test_ten_times_the_nodes_is_about_ten_times_the_work(kind):
    calls_to_compile(STEPS[kind], 2)  # Imports the passes.
    assert calls_to_compile(STEPS[kind], 60) < 12 * calls_to_compile(STEPS[kind], 6)


@pytest.mark.full
def test_finding_a_tensors_last_reader_does_not_walk_the_function():
    def calls_to_bufferize(count):
        module = rnnc.load(chain(STEPS["layers"], count), {"x0": (1, 8)})
        rnnc.Pipeline.default("prim").remove("roll-loops").run(module)
        return calls_in(partial(rnnc.Pipeline.parse("bufferize").run, module))

    calls_to_bufferize(2)
    assert calls_to_bufferize(800) < 10.5 * calls_to_bufferize(80)


@pytest.mark.full
@pytest.mark.parametrize("end", ENDS)
def test_ten_times_the_operands_is_about_ten_times_the_work(end):
    step = "x{j} = Neg(x{i})"
    calls_to_compile(step, 2, ENDS[end])
    assert calls_to_compile(step, 400, ENDS[end]) < 11 * calls_to_compile(step, 40, ENDS[end])


@pytest.mark.full
def test_ten_times_the_steps_runs_at_most_ten_times_the_kernels_in_the_same_code(tmp_path):
    def measure(steps):
        path = tmp_path / "model.onnx"
        onnx.save(classifier(steps), path)
        kernels = re.search(r"(\d+)  in all", printed("profile", path, "--calls", 1))[1]
        report = printed("compile", path, "--emit", "obj", "-o", tmp_path / "net.o")
        code, _, workspace = map(int, re.findall(r"\d+", report))
        return np.array([int(kernels), workspace, code])

    kernels, workspace, code = measure(2400) / measure(240)
    assert 9 < kernels <= 10
    assert workspace <= 10
    assert code < 1.5


def test_a_loop_of_unknown_length_is_started_again_only_a_few_times(monkeypatch):
    """A call starts again in each larger workspace, so together they bound its work."""
    graph = """
        g (float[1] x) => (float[] y) <bool always = {1}, float[1] one = {1}> {
            last, y = Loop<body = b (int64 i, bool go, float[1] v) => (bool on, w, row) {
                w = Sub(v, one)
                row = Identity(w)
                is_large = Greater(w, one)
                on = Squeeze(is_large)
            }>("", always, x)
        }"""
    model, sizes, allocate = rnnc.compile(parse(graph)), [], executable.aligned_bytes

    def counting(size, *alignment):
        sizes.append(size)
        return allocate(size, *alignment)

    monkeypatch.setattr(executable, "aligned_bytes", counting)
    (y,) = model([100_001])
    np.testing.assert_array_equal(y.ravel(), np.arange(100_000, 0, -1))
    assert y.nbytes < sum(sizes) < 16 * y.nbytes
