"""The plug-in through which stock `xdsl-opt` sees our dialects, passes, front end and target."""

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.universe import XDSL_UNIVERSE, Universe
from xdsl.utils.frontend import Frontend
from xdsl.utils.target import Target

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


# A repeated name would stop every xDSL tool in the environment from starting.
UNIVERSE = Universe(
    all_dialects={n: d for n, d in own_dialects().items() if n not in XDSL_UNIVERSE.all_dialects},
    all_passes={n: p for n, p in own_passes().items() if n not in XDSL_UNIVERSE.all_passes},
    all_frontends={OnnxFrontend.name: lambda: OnnxFrontend},
    all_targets={LlvmTarget.name: lambda: LlvmTarget},
)
