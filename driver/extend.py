"""Every way to extend rnnc. Each works in a script, in a `--load` file and in an installed package.

`docs/guide/extending.md` describes them, and `examples/plugin` uses them all.
"""

from rnnc.dialects.builder import Complex
from rnnc.dialects.module.levels import Level, level_of
from rnnc.dialects.schedule import Schedule
from rnnc.dialects.tensor_op import AxisMap, Relation, Scanned, Windowed
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.table import onnx_op
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.interpreters import meaning
from rnnc.lowering.elementwise.added_ops import elementwise_op
from rnnc.lowering.schedule.cost_model import cost_model, predicted_cycles
from rnnc.lowering.schedule.facts import KernelFacts
from rnnc.lowering.schedule.search import schedule_search
from rnnc.plugins.loading import load_plugin
from rnnc.plugins.tables import fuzz_generator, register_dialect, register_pass
from rnnc.rewrites.claims import Claim, register_claim, registered_claims, unregister_claim
from rnnc.rewrites.contract import BUFFERS, LOOPS, TENSORS, Contract, Form
from rnnc.rewrites.decompose.registry import decomposition
from rnnc.rewrites.narrow.formats import weight_format
from rnnc.sources import model_format
from rnnc.targets import (
    Architecture,
    DotProduct,
    Extension,
    System,
    register_architecture,
    register_cpu,
)

__all__ = [
    "BUFFERS",
    "LOOPS",
    "TENSORS",
    "Architecture",
    "AxisMap",
    "Call",
    "Claim",
    "Complex",
    "Contract",
    "DotProduct",
    "Extension",
    "Form",
    "KernelFacts",
    "Level",
    "Node",
    "Relation",
    "Scanned",
    "Schedule",
    "System",
    "Windowed",
    "cost_model",
    "decomposition",
    "elementwise_op",
    "fuzz_generator",
    "level_of",
    "load_plugin",
    "meaning",
    "model_format",
    "onnx_op",
    "predicted_cycles",
    "register_architecture",
    "register_claim",
    "register_cpu",
    "register_dialect",
    "register_pass",
    "registered_claims",
    "schedule_search",
    "torch_op",
    "unregister_claim",
    "weight_format",
]
