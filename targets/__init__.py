"""The machines that code is generated for, as data: one file for each architecture.

Nothing here imports xDSL, since a model that comes from the cache needs its target too.
"""

from rnnc.targets.description import (
    Architecture,
    DotProduct,
    Extension,
    register_architecture,
    register_cpu,
)
from rnnc.targets.systems import System
from rnnc.targets.target import LINE_BYTES, MAX_THREADS, Target, check_threads, target_machine

__all__ = [
    "LINE_BYTES",
    "MAX_THREADS",
    "Architecture",
    "DotProduct",
    "Extension",
    "System",
    "Target",
    "check_threads",
    "register_architecture",
    "register_cpu",
    "target_machine",
]
