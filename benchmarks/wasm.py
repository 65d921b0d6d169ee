"""One step of each streaming model as WebAssembly in Node, beside onnxruntime-web's."""

import argparse
import gzip
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import onnx

import rnnc
from benchmarks.rows import print_header, print_row
from rnnc.tools.comparison import disagreement
from rnnc.tools.timing import format_time
from tests.helpers.commands import printed
from tests.helpers.javascript import NODE, PACKAGES
from tests.helpers.models import MODELS, model_path, reference

ROWS = ["silero_stream", "dtln_1", "dtln_2", "gtcrn", "dfn3_stream"]
_PEER = PACKAGES / "node_modules" / "onnxruntime-web"
_PEER_FILES = ("ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm")
"""The least that a page downloads of it, beside the model."""


def weights(graph):
    """The bytes of the tensors in an ONNX file."""
    attributes = [attribute for node in graph.node for attribute in node.attribute]
    tensors = [*graph.initializer, *(x.t for x in attributes if x.HasField("t"))]
    inner = b"".join(weights(x.g) for x in attributes if x.HasField("g"))
    return inner + b"".join(onnx.numpy_helper.to_array(x).tobytes() for x in tensors)


def measure(name, folder, rounds, flags):
    """The seconds of a step, once a few steps have given the same outputs on both sides."""
    inputs, state, path = reference(name)[0], MODELS[name]["state"], model_path(name)
    shapes = [f"--shape={key}={'x'.join(map(str, x.shape))}" for key, x in inputs.items() if x.ndim]
    pairs = [f"--state={output}={input}" for output, input in state.items()]
    printed("compile", path, *shapes, *pairs, *flags, "--emit", "wasm", "-o", folder / "net.wasm")
    described = {
        key: {"element": x.dtype.name, "shape": x.shape, "values": x.ravel().tolist()}
        for key, x in inputs.items()
    }
    row = {"path": str(path), "inputs": described, "state": state, "rounds": rounds}
    (folder / "row.json").write_text(json.dumps(row | {"checkedSteps": 3}))
    (folder / "package.json").write_text('{"type": "module"}')
    words = [NODE, Path(__file__).with_suffix(".mjs"), PACKAGES, folder]
    found = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
    names, own, peers = zip(*found["outputs"], strict=True)
    if difference := disagreement(names, [*map(np.float32, own)], [*map(np.float32, peers)]):
        raise rnnc.Error(f"{name}: rnnc differs from onnxruntime-web: {difference}")
    return found["seconds"]["rnnc"], found["seconds"]["peer"]


def main(words=None):
    parser = argparse.ArgumentParser("python -m benchmarks.wasm", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=200, help="take the best of this many")
    parser.add_argument("--cpu", default="generic", help="as for rnnc compile")
    args = parser.parse_args(words)
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"unknown rows: {', '.join(unknown)}")
    node = subprocess.run([NODE, "--version"], capture_output=True, text=True).stdout.strip()
    peer = json.loads((_PEER / "package.json").read_text())["version"]
    size = sum((_PEER / "dist" / name).stat().st_size for name in _PEER_FILES)
    print(f"Node {node}, one thread, best of {args.rounds} rounds.")
    print(f"onnxruntime-web {peer} is a download of {size:,} bytes, and the model comes on top.\n")
    sizes = ["Weights", "`.wasm` and `.js`", "Over the weights", "The same, both gzipped"]
    print_header("Model", "rnnc", "onnxruntime-web", "Speed-up", *sizes)
    ratios = []
    for name in args.rows or ROWS:
        with tempfile.TemporaryDirectory() as folder:
            own, peers = measure(name, Path(folder), args.rounds, ["--cpu", args.cpu])
            files = [Path(folder, file).read_bytes() for file in ("net.wasm", "net.js")]
        tensors = weights(onnx.load(model_path(name)).graph)
        download = sum(map(len, files))
        zipped = sum(len(gzip.compress(x)) for x in files) - len(gzip.compress(tensors))
        ratios.append(peers / own)
        sizes = [f"{len(tensors):,}", f"{download:,}", f"{download - len(tensors):+,}"]
        times = [format_time(own), format_time(peers), f"{ratios[-1]:.2f}"]
        print_row(name, *times, *sizes, f"{zipped:+,}")
    print_row("Geometric mean", "", "", f"{geometric_mean(ratios):.2f}", "", "", "", "")


if __name__ == "__main__":
    main()
