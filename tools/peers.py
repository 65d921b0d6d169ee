"""ONNX Runtime, for comparison where it is installed."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from rnnc.support.arrays import Array

Call = Callable[[], list[Array]]


def is_installed(package: str) -> bool:
    return find_spec(package) is not None


def onnxruntime_call(model: Path, inputs: Mapping[str, Array], threads: int = 1) -> Call:
    onnxruntime = import_module("onnxruntime")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return partial(session.run, None, inputs)
