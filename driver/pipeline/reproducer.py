"""What a pass that raises leaves behind: the IR that it was given, and a command."""

import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.frontends.mlir import write_mlir
from rnnc.plugins.loading import loaded_files
from rnnc.support.errors import Error


def pass_flags(passes: Sequence[ModulePass]) -> list[str]:
    """The flags with which a command runs `passes`."""
    loads = [word for file in loaded_files() for word in ("--load", str(file))]
    return [*loads, "-p", ",".join(map(str, passes))]


def leave_reproducer(start: ModuleOp, passes: Sequence[ModulePass], context: Context) -> str:
    """Write what the last of `passes` is given when they run on `start`, and say where it is.

    Running the others again costs less than a copy of the module before every pass.
    """
    module, remaining = start.clone(), passes[-1:]
    try:
        for step in passes[:-1]:
            step.apply(context, module)
    # A pass that keeps state need not work twice.
    except Exception:
        module, remaining = start, passes
    try:
        path = Path(tempfile.mkdtemp(prefix="rnnc-")) / "reproducer.mlir"
        write_mlir(module, path)
    except (OSError, Error) as error:
        return f"No reproducer could be written: {error}"
    command = ["rnnc-opt", str(path), *pass_flags(remaining)]
    return f"To reproduce: {shlex.join(command)}"
