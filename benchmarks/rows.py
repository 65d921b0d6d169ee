"""The rows of the tables: where each one's model comes from, and how a row is printed."""

import onnx

from benchmarks.cells import CELLS
from benchmarks.layers import LAYERS
from tests.helpers.models import MODELS, model_path, reference

_TIMED = [name for name, model in MODELS.items() if model.get("benchmark", True)]
GROUPS = {"layers": list(LAYERS), "models": _TIMED, "others": list(CELLS)}


def model_and_inputs(name, folder):
    """The ONNX file of a row, written to `folder` if it is one of ours, and its inputs."""
    if name in MODELS:
        return model_path(name), reference(name)[0]
    made, path = (LAYERS | CELLS)[name], folder / f"{name}.onnx"
    onnx.save(made.onnx_model(), path)
    return path, made.inputs()


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*columns, labels=1):
    """The first `labels` columns are aligned to the left, and the figures to the right."""
    print_row(*columns)
    print_row(*["---"] * labels, *["---:"] * (len(columns) - labels))
