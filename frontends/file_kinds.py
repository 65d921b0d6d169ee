"""What a file is, by its first bytes or its name, when it is not what it was taken for."""

import re
from pathlib import Path

from rnnc.support.errors import CompileError

FLATBUFFER_IDENTIFIERS = (b"TFL3", b"CIR0")
"""Those of TFLite and Circle, which follow the first four bytes."""

_EXPORT = "export the model to ONNX or TFLite"
_BY_CONTENT = {
    rb"....(TFL3|CIR0)": "a TFLite or Circle model, which rnnc reads only from a regular file",
    rb"....ORTM": "in ONNX Runtime's own format, which rnnc does not read: use the .onnx file",
    rb"....ET\d\d": "an ExecuTorch program, which rnnc does not read: use torch.export.save",
    rb"\x89HDF": f"an HDF5 file, as Keras saves, which rnnc does not read: {_EXPORT}",
    rb"GGUF": "a GGUF file, which rnnc does not read",
    rb"LITERTLM": "a LiteRT-LM bundle, which rnnc does not read",
    rb'.{4}\0{4}\{"': f"a safetensors file, which has weights but no graph: {_EXPORT}",
    rb"\x80[\x02-\x05]": "a pickle, as torch.save writes, which rnnc does not read: "
    "use torch.export.save",
    rb"\x1f\x8b": "a gzip archive: unpack it",
    rb"7767517": "an ncnn model, which rnnc does not read",
    rb"\s*<(?i:!doctype html|html)": "a web page, and not the file that it links to",
}
_BY_SUFFIX = {
    ".keras": f"a Keras archive, which rnnc does not read: {_EXPORT}",
    ".pb": f"a TensorFlow graph, which rnnc does not read: {_EXPORT}",
    ".mlmodel": "a Core ML model, which rnnc does not read",
    ".task": "a MediaPipe bundle, which is a zip archive of .tflite files: unpack it",
    **dict.fromkeys(
        (".pt", ".pth", ".ckpt", ".jit"),
        "a PyTorch checkpoint or TorchScript, which rnnc does not read: use torch.export.save",
    ),
}


def has_flatbuffer_identifier(path: Path) -> bool:
    """A pipe is not looked into, since that would take its bytes."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(8)[4:] in FLATBUFFER_IDENTIFIERS
    except OSError:
        return False


def refusal(path: Path, content: bytes, expected: str) -> CompileError:
    """For a file that is no valid model of the format `expected`."""
    kinds = (kind for start, kind in _BY_CONTENT.items() if re.match(start, content, re.DOTALL))
    kind = next(kinds, None) or _BY_SUFFIX.get(path.suffix.lower())
    if kind is None and content.startswith(b"PK\3\4"):
        kind = "a zip archive: unpack it"
    reason = kind or "truncated, damaged or of another kind" if content else "empty"
    return CompileError(f"{path} is not a valid {expected} model: it is {reason}")
