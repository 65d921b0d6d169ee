"""The plug-in through which stock `xdsl-opt` sees our dialects, passes, front end and target."""

from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.universe import XDSL_UNIVERSE, Universe
from xdsl.utils.frontend import Frontend
from xdsl.utils.target import Target

from rnnc.pipeline.default import NAMED_PIPELINES
from rnnc.plugins.own import own_dialects, own_passes


@dataclass(frozen=True)
class OnnxFrontend(Frontend):
    """Imports an ONNX model at the graph level."""

    name = "onnx"

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        from rnnc.api import load

        # External data lies beside the file, so its path counts and not only its bytes.
        return load(input_name)


@dataclass(frozen=True)
class LlvmTarget(Target):
    """Prints a module in the llvm dialect as LLVM IR, with its names."""

    name = "rnnc-llvm"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        from rnnc.backend.machine import llvm_ir

        output.write(llvm_ir(module))


def _named_pipeline(name: str) -> type[ModulePass]:
    return resolve_name("rnnc.plugins.as_passes:named_pipeline")(name)


_PASSES = own_passes() | {name: partial(_named_pipeline, name) for name in NAMED_PIPELINES}

# A repeated name would stop every xDSL tool in the environment from starting.
UNIVERSE = Universe(
    all_dialects={n: d for n, d in own_dialects().items() if n not in XDSL_UNIVERSE.all_dialects},
    all_passes={n: p for n, p in _PASSES.items() if n not in XDSL_UNIVERSE.all_passes},
    all_frontends={OnnxFrontend.name: lambda: OnnxFrontend},
    all_targets={LlvmTarget.name: lambda: LlvmTarget},
)
