"""The ONNX importer. `table` says how an op is added."""

from rnnc.frontends.onnx.files import external_files, read_model
from rnnc.frontends.onnx.model import declared_ports, import_onnx
from rnnc.frontends.onnx.undecided import Undecided

__all__ = ["Undecided", "declared_ports", "external_files", "import_onnx", "read_model"]
