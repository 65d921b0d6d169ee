"""Recurrences written as Python loops, beside eager PyTorch, `torch.compile` and ONNX Runtime."""

import argparse
import ctypes
import io
import multiprocessing
import os
import platform
import signal
import subprocess
import tempfile
import time
import warnings
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper

import rnnc
from benchmarks.blocks import BLOCKS, SelectiveScan
from benchmarks.rows import print_header, print_row
from rnnc.tools.timing import best_times, format_time

TABLES = ("blocks", "scan", "compiling")
LENGTHS = (8, 64, 1024, 16384)


class _Method(torch.nn.Module):
    def __init__(self, block, name):
        super().__init__()
        self.block, self.forward = block, getattr(block, name)


def _exported(block, method, *examples):
    """The ONNX model of one method, whose inputs are `x0`, `x1` and so on."""
    names, file = [f"x{i}" for i in range(len(examples))], io.BytesIO()
    torch.onnx.export(
        _Method(block, method).eval(), examples, file, input_names=names, dynamo=False
    )
    return onnx.load_from_string(file.getvalue())


def _session(model, threads):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    places = {port.name: int(port.name[1:]) for port in session.get_inputs()}
    return lambda *arrays: session.run(None, {name: arrays[at] for name, at in places.items()})


def _unrolled(block, x, threads):
    session = _session(_exported(block, "forward", x), threads)
    return lambda: session(x.numpy())[0]


def _scanned(block, x, threads):
    """Three sessions: what comes before the loop, a `Scan` of the step, and what comes after."""
    states, (rows, kept) = block.start(x), block.before(x)
    count, given = len(states), [*states, *rows]
    step = _exported(block, "step", *states, *(row[:, 0] for row in rows))
    # An output that is also a state needs a name of its own.
    step.graph.node.append(helper.make_node("Identity", [step.graph.output[-1].name], ["row"]))
    step.graph.output[-1].name = "row"
    inputs, outputs = (
        [
            helper.make_tensor_value_info(f"{letter}{i}", onnx.TensorProto.FLOAT, None)
            for i in range(n)
        ]
        for letter, n in (("s", len(given)), ("y", count + 1))
    )
    axes = {"scan_input_axes": [1] * len(rows), "scan_output_axes": [1]}
    ports = ([port.name for port in side] for side in (inputs, outputs))
    node = helper.make_node("Scan", *ports, body=step.graph, num_scan_inputs=len(rows), **axes)
    graph = helper.make_graph([node], "scan", inputs, outputs)
    model = helper.make_model(graph, opset_imports=step.opset_import, ir_version=step.ir_version)
    before, scan = _session(_exported(block, "before", x), threads), _session(model, threads)
    states = [state.numpy() for state in states]
    ys = torch.from_numpy(scan(*(tensor.numpy() for tensor in given))[-1])
    after = _session(_exported(block, "after", ys, *kept), threads)

    def call():
        found = before(x.numpy())
        return after(scan(*states, *found[: len(rows)])[-1], *found[len(rows) :])[0]

    return call


PEERS = {
    "eager": lambda block, x, threads: partial(block, x),
    "ort-scan": _scanned,
    "ort-unrolled": _unrolled,
    "torch.compile": lambda block, x, threads: partial(torch.compile(block), x),
}


@torch.no_grad()
def _serve(pipe, peer, block, x, threads):
    os.setpgrp()
    warnings.simplefilter("ignore")
    torch.set_num_threads(threads)
    call = PEERS[peer](block, x, threads)
    pipe.send(np.asarray(call()))
    while pipe.recv():
        call()
        pipe.send(None)


@contextmanager
def _peer(peer, block, x, expected, args):
    """A call of the peer, in a process of its own. None if it is not ready in time."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.blocks", "benchmarks.rows", "onnxruntime", "rnnc"])
    pipe, other = context.Pipe()
    process = context.Process(target=_serve, args=(other, peer, block, x, args.threads))
    process.start()
    other.close()
    try:
        if is_ready := pipe.poll(args.patience):
            np.testing.assert_allclose(pipe.recv(), expected, rtol=1e-3, atol=1e-3, err_msg=peer)
        yield (lambda: (pipe.send(True), pipe.recv())) if is_ready else None
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # With the compilers that it has started.
        process.kill()
        process.join()


def compiled(block, *examples, threads=1):
    """The model for every length, and the seconds that tracing and compiling took."""
    start, steps = time.perf_counter(), torch.export.Dim("steps")
    module = rnnc.from_torch(block, examples, dynamic_shapes=({1: steps},) * len(examples))
    return rnnc.compile(module, threads=threads, cache=False), time.perf_counter() - start


def _block(name, width, steps):
    torch.manual_seed(0)
    return BLOCKS[name](width).eval(), torch.randn(1, steps, width)


def blocks_table(args):
    print_header("Block", "Width", "rnnc", *args.peers, "Speed-up")
    late = set()
    for width in sorted(args.widths):
        ratios = []
        for name in args.blocks:
            block, x = _block(name, width, args.steps)
            (model, _), expected = compiled(block, x[:, :8], threads=args.threads), block(x)
            np.testing.assert_allclose(*model(x.numpy()), expected, rtol=1e-3, atol=1e-3)
            with ExitStack() as stack:
                calls = {"rnnc": partial(model, x.numpy())}
                for peer in (peer for peer in args.peers if (name, peer) not in late):
                    if call := stack.enter_context(_peer(peer, block, x, expected, args)):
                        calls[peer] = call
                times = best_times(calls, args.rounds, args.threads)
            late |= {(name, peer) for peer in args.peers if peer not in times}
            cells = [format_time(times[x]) if x in times else "-" for x in ("rnnc", *args.peers)]
            own = times.pop("rnnc")
            ratios.append(min(times.values(), default=np.nan) / own)
            print_row(name, str(width), *cells, f"{ratios[-1]:.1f}")
        blanks = [""] * (1 + len(args.peers))
        print_row("Geometric mean", str(width), *blanks, f"{np.exp(np.log(ratios).mean()):.1f}")
    print(
        f"\nA peer with no time was not ready in {args.patience:g} s, at this or a smaller width."
    )


def _library(folder):
    """Linked apart, since linking with -ffast-math would change this process's float mode."""
    source, code, library = Path(__file__).with_name("selective_scan.c"), "scan.o", "scan.so"
    flags = ["-O3", "-march=native", "-ffast-math", "-fopenmp-simd", "-fPIC"]
    flags += ["-mprefer-vector-width=512"] if platform.machine() == "x86_64" else []
    subprocess.run(["gcc", *flags, "-c", source, "-o", code], cwd=folder, check=True)
    subprocess.run(["gcc", "-shared", code, "-o", library, "-lmvec", "-lm"], cwd=folder, check=True)
    return ctypes.CDLL(str(Path(folder, library)))


def _in_c(function, rates, *inputs):
    _, steps, channels = inputs[0].shape
    state, y = np.zeros_like(rates), np.empty_like(inputs[0])
    pointers = (ctypes.c_void_p(x.ctypes.data) for x in (rates, *inputs, state, y))
    function(ctypes.c_long(steps), ctypes.c_long(channels), *pointers)
    return y


def scan_table(args):
    print_header("Selective scan", "rnnc", "C, states inside", "C, channels inside", "Speed-up")
    with tempfile.TemporaryDirectory() as folder:
        library = _library(folder)
    for width in args.widths:
        torch.manual_seed(0)
        scan = SelectiveScan(2 * width)
        tensors = [torch.rand(1, args.steps, n) for n in (2 * width, 2 * width, 16, 16)]
        model, _ = compiled(scan, *(x[:, :8] for x in tensors))
        rates, arrays = scan.rates.numpy(), [x.numpy() for x in tensors]
        calls = {
            "rnnc": lambda model=model, arrays=arrays: model(*arrays)[0],
            "states": partial(_in_c, library.states_inside, rates, *arrays),
            "channels": partial(_in_c, library.channels_inside, rates.T.copy(), *arrays),
        }
        expected = scan(*tensors)
        for call in calls.values():
            np.testing.assert_allclose(call(), expected, rtol=1e-3, atol=1e-3)
        own, *others = best_times(calls, 3 * args.rounds).values()
        cells = map(format_time, (own, *others))
        print_row(f"{2 * width} channels of 16 states", *cells, f"{min(others) / own:.2f}")


def compiling_table(args):
    print_header("Tracing and compiling", *(f"{steps} steps" for steps in LENGTHS))
    for name in args.blocks:
        block, x = _block(name, min(args.widths), max(LENGTHS))
        # The first time also imports, and fills caches.
        _, *seconds = (compiled(block, x[:, :steps])[1] for steps in (8, *LENGTHS))
        print_row(name, *(f"{each:.1f} s" for each in seconds))


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser("python -m benchmarks.recurrences", description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument("--blocks", nargs="+", choices=BLOCKS, default=list(BLOCKS))
    parser.add_argument("--widths", nargs="+", type=int, default=[128, 768])
    parser.add_argument("--steps", type=int, default=1024)
    parser.add_argument("--threads", type=int, default=1, help="for each contender on the blocks")
    parser.add_argument("--rounds", type=int, default=5, help="take the best of this many")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    note = "leave out a peer that needs more seconds than these to give its first result"
    parser.add_argument("--patience", type=float, default=20, help=note)
    args = parser.parse_args()
    torch.set_num_threads(1)
    for table in args.tables:
        {"blocks": blocks_table, "scan": scan_table, "compiling": compiling_table}[table](args)
        print()


if __name__ == "__main__":
    main()
