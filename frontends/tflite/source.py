"""A TFLite or Circle file, whichever its identifier says."""

from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rnnc.frontends.file_kinds import FLATBUFFER_IDENTIFIERS, refusal
from rnnc.frontends.source import ModuleSource, Source
from rnnc.frontends.tflite.importer import import_model
from rnnc.frontends.tflite.reader import read_model
from rnnc.support.files import read_bytes


def tflite_source(path: Path) -> Source:
    return ModuleSource(lambda: _read(path))


def _read(path: Path) -> ModuleOp:
    content = read_bytes(path)
    if content[4:8] not in FLATBUFFER_IDENTIFIERS:
        raise refusal(path, content, "TFLite or Circle")
    return import_model(read_model(content, str(path)))
