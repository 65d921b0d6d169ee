"""One frame of a derived stream, beside tract's and beside the network as streamed by hand."""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import onnx
import tract
from onnx import TensorProto, helper, numpy_helper

import rnnc
from benchmarks.rows import print_header, print_row
from rnnc.targets import Target
from rnnc.tools.comparison import disagreement
from rnnc.tools.peers import onnxruntime_call
from rnnc.tools.timing import ROUNDS, best_times, format_time
from tests.helpers.models import WHOLE_SEQUENCE, input_shapes, model_path
from tests.helpers.small_models import parse

ROWS = [*WHOLE_SEQUENCE, "conv-gru-64"]
_CHECKED_FRAMES = 12


def small_network():
    """So small that the cost of a call from Python shows."""
    random = np.random.default_rng(0)
    shapes = {"K": (64, 40, 3), "W": (1, 192, 64), "R": (1, 192, 64), "H": (64, 2)}
    weights = {name: random.normal(0, 0.1, x).astype(np.float32) for name, x in shapes.items()}
    graph = """
        g (float[1, 40, T] x) => (float[T, 1, 1, 2] y) <int64[6] past = {0, 0, 2, 0, 0, 0}> {
            padded = Pad(x, past)
            sums = Conv<kernel_shape = [3]>(padded, K)
            features = Relu(sums)
            steps = Transpose<perm = [2, 0, 1]>(features)
            states = GRU<hidden_size = 64, linear_before_reset = 1>(steps, W, R)
            y = MatMul(states, H)
        }"""
    return parse(graph, 17, **weights)


def row(name, folder):
    """Its file, its time axes, and the shapes of its inputs, with `None` for time."""
    if name not in WHOLE_SEQUENCE:
        onnx.save(small_network(), path := folder / "small.onnx")
        return path, {"x": 2}, {"x": [1, 40, None]}
    axes = WHOLE_SEQUENCE[name]["time_axes"]
    shapes = {input: list(shape) for input, shape in input_shapes(name).items()}
    for input, axis in axes.items():
        shapes[input][axis] = None
    return model_path(name), axes, shapes


def by_hand(path, axes, shapes):
    """As people rewrite a model: each GRU gets a state, and each pad of an input a cache."""
    model, state = onnx.load(path), {}
    graph, nodes = model.graph, []

    def add_state(shape):
        old, new = f"state{len(state)}", f"state{len(state)}.next"
        graph.input.append(helper.make_tensor_value_info(old, TensorProto.FLOAT, shape))
        graph.output.append(helper.make_tensor_value_info(new, TensorProto.FLOAT, shape))
        state[new] = old
        return old, new

    def attribute(node, name):
        return helper.get_attribute_value(next(x for x in node.attribute if x.name == name))

    for node in graph.node:
        if node.op_type == "GRU":
            old, new = add_state([1, 1, attribute(node, "hidden_size")])
            inputs, outputs = [*node.input, "", ""][:5], [node.output[0], new]
            nodes.append(helper.make_node("GRU", [*inputs, old], outputs))
            nodes[-1].attribute.extend(node.attribute)
        elif node.op_type == "Pad" and (axis := axes.get(source := node.input[0])) is not None:
            (reader,) = (x for x in graph.node if node.output[0] in x.input)
            past = attribute(reader, "kernel_shape")[axis - 2] - 1
            old, new = add_state([past if size is None else size for size in shapes[source]])
            bounds = {f"{old}.start": 1, f"{old}.stop": past + 1, f"{old}.axis": axis}
            graph.initializer.extend(
                numpy_helper.from_array(np.array([n]), x) for x, n in bounds.items()
            )
            nodes.append(helper.make_node("Concat", [old, source], node.output, axis=axis))
            nodes.append(helper.make_node("Slice", [node.output[0], *bounds], [new]))
        else:
            nodes.append(node)
    graph.CopyFrom(
        helper.make_graph(nodes, "by hand", graph.input, graph.output, graph.initializer)
    )
    frame = {input: [size or 1 for size in shape] for input, shape in shapes.items()}
    return rnnc.compile(model, frame, state=state, cache=False).stream()


def pulsed(path, shapes):
    model = tract.onnx().load(path)
    for position in range(model.input_count()):
        sizes = (size or "S" for size in shapes[model.input_name(position)])
        model.set_input_fact(position, ",".join([*map(str, sizes), "f32"]))
    for position in range(model.output_count()):
        model.set_output_fact(position, None)
    model = model.into_model()
    model.transform(tract.Pulse(1, symbol="S"))
    state = model.into_runnable().spawn_state()
    return lambda *inputs: state.run(list(inputs))


def measure(name, folder, rounds):
    """Each contender must first give, frame by frame, what ONNX Runtime gives for the whole."""
    path, axes, shapes = row(name, folder)
    model = rnnc.compile(path, shapes, time_axes=axes, chunk=1, cache=False)
    streams = {
        "rnnc": model.stream(),
        "By hand": by_hand(path, axes, shapes),
        "tract": pulsed(path, shapes),
    }

    random, timing = np.random.default_rng(0), model.interface.timing
    whole = {
        input: random.standard_normal([size or _CHECKED_FRAMES for size in shape], np.float32)
        for input, shape in shapes.items()
    }
    frames = [[x.take([t], axes[key]) for key, x in whole.items()] for t in range(_CHECKED_FRAMES)]
    names, expected = [timed.name for timed in timing.outputs], onnxruntime_call(path, whole, 1)()
    for title, stream in streams.items():
        calls = [[x.to_numpy() if title == "tract" else x for x in stream(*f)] for f in frames]
        found = [np.concatenate(x, t.axis) for *x, t in zip(*calls, timing.outputs, strict=True)]
        if (difference := disagreement(names, found, expected)) is not None:
            raise rnnc.Error(f"{name}: {title} differs from ONNX Runtime: {difference}")
    return best_times({title: partial(s, *frames[0]) for title, s in streams.items()}, rounds)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.streams", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="take the best of this many")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"unknown rows: {', '.join(unknown)}")
    print(f"{Target.host().cpu}, one thread, best of {args.rounds} rounds.\n")
    print_header("Model", "rnnc", "By hand", "tract", "Time over by hand", "Speed-up over tract")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name in args.rows or ROWS:
            times = measure(name, Path(folder), args.rounds)
            ratios.append((times["rnnc"] / times["By hand"], times["tract"] / times["rnnc"]))
            print_row(name, *map(format_time, times.values()), *(f"{x:.2f}" for x in ratios[-1]))
    means = map(geometric_mean, zip(*ratios, strict=True))
    print_row("Geometric mean", "", "", "", *(f"{mean:.2f}" for mean in means))


if __name__ == "__main__":
    main()
