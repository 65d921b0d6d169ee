"""The small ONNX models in `cases/`, whose outputs come from a float64 reading of the ONNX text."""

import json
from pathlib import Path

import numpy as np

CASES = Path(__file__).parents[1] / "data" / "cases"
INDEX = json.loads((CASES / "index.json").read_text(encoding="utf-8"))


def recorded(path):
    """The inputs and the outputs in an `.npz` file, each by name."""
    with np.load(path) as arrays:
        return tuple(
            {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}
            for prefix in ("in:", "out:")
        )
