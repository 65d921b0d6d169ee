"""The runtimes that rnnc is measured against, in float32."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rnnc.tools.peers import is_installed, onnxruntime_call


@dataclass(frozen=True)
class Contender:
    call: Callable[[], object]
    """What is timed."""
    as_outputs: Callable[[object], list] = list
    """Turns its result into ONNX's outputs, for the check alone."""


def _onnxruntime(path, inputs, layer, threads):
    return Contender(onnxruntime_call(path, inputs, threads))


def _openvino(path, inputs, layer, threads):
    import openvino

    core = openvino.Core()
    model = core.read_model(path)
    model.reshape({name: openvino.PartialShape(list(x.shape)) for name, x in inputs.items()})
    settings = {
        "INFERENCE_NUM_THREADS": threads,
        "NUM_STREAMS": 1,
        "INFERENCE_PRECISION_HINT": "f32",
    }
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    call = partial(request.infer, inputs, share_inputs=True)
    return Contender(call, lambda result: list(result.to_tuple()))


def _pytorch(path, inputs, layer, threads):
    return None if layer is None else Contender(*layer.torch_call(inputs, threads))


def installed_peers():
    """By title, functions from an ONNX file, inputs, a `Layer` and threads to a `Contender`."""
    peers = {"ONNX Runtime": _onnxruntime}
    if is_installed("openvino"):
        peers["OpenVINO"] = _openvino
    if is_installed("torch"):
        peers["PyTorch"] = _pytorch
    return peers
