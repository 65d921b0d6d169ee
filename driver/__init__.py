"""A compiler for recurrent neural networks.

Importing any dialect runs this file, so the public names are imported on first use.
"""

import time
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rnnc import extend, onnx_backend
    from rnnc.api import compile, from_jax, from_torch, interpret, load, schedule
    from rnnc.pipeline.pipeline import Pipeline
    from rnnc.runtime.interface import TensorInfo
    from rnnc.runtime.model import Model
    from rnnc.runtime.stream import Stream
    from rnnc.schedules import Schedules
    from rnnc.support.errors import CompileError, Error, RunError

__version__ = "0.2.0"

IMPORTED_AT = time.time()
"""A source file that has changed since may differ from the module that runs."""

__all__ = [
    "CompileError",
    "Error",
    "Model",
    "Pipeline",
    "RunError",
    "Schedules",
    "Stream",
    "TensorInfo",
    "compile",
    "extend",
    "from_jax",
    "from_torch",
    "interpret",
    "load",
    "onnx_backend",
    "schedule",
]

_HOMES = {
    "CompileError": "support.errors",
    "Error": "support.errors",
    "Model": "runtime.model",
    "Pipeline": "pipeline.pipeline",
    "RunError": "support.errors",
    "Schedules": "schedules",
    "Stream": "runtime.stream",
    "TensorInfo": "runtime.interface",
    "compile": "api",
    "from_jax": "api",
    "from_torch": "api",
    "interpret": "api",
    "load": "api",
    "schedule": "api",
}


def __getattr__(name: str) -> object:
    if name in ("extend", "onnx_backend"):
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
