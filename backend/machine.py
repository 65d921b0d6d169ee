"""Optimising LLVM IR and compiling it to machine code, with llvmlite."""

from collections.abc import Generator
from contextlib import contextmanager

from llvmlite import binding
from xdsl.dialects.builtin import ModuleOp

from rnnc.backend.export import export
from rnnc.support.errors import CompileError
from rnnc.targets import Target, target_machine


def llvm_ir(module: ModuleOp, optimized: bool = False, debug: bool = False) -> str:
    """The LLVM IR of a module in the llvm dialect. Large constants are only declared."""
    exported = export(module, debug=debug)
    with _parsed(exported.text, target_machine(exported.target), optimized) as parsed:
        return str(parsed)


def assembly(module: ModuleOp, debug: bool = False) -> str:
    exported = export(module, debug=debug)
    with _parsed(exported.text, target_machine(exported.target), optimized=True) as parsed:
        return target_machine(exported.target).emit_assembly(parsed)


def object_code(text: str, target: Target, anywhere: bool = False) -> bytes:
    """The object file that this LLVM IR compiles to. `anywhere` is as for `target_machine`."""
    machine = target_machine(target, anywhere)
    with _parsed(text, machine, optimized=True) as parsed:
        return machine.emit_object(parsed)


@contextmanager
def _parsed(
    text: str, machine: binding.TargetMachine, optimized: bool
) -> Generator[binding.ModuleRef]:
    """The module lives in a context of its own, since a context never frees its constants."""
    text = text.replace('datalayout = ""', f'datalayout = "{machine.target_data}"', 1)
    with binding.create_context() as context:
        try:
            parsed = binding.parse_assembly(text, context)
        except RuntimeError as error:
            raise CompileError(f"LLVM refuses the module: {error}") from None
        with parsed:
            try:
                parsed.verify()
            except RuntimeError as error:
                raise CompileError(f"LLVM refuses the module: {error}") from None
            if optimized:
                _optimize(parsed, machine)
            yield parsed


def _optimize(module: binding.ModuleRef, machine: binding.TargetMachine) -> None:
    """The loops are vectorised and unrolled already."""
    with binding.create_pipeline_tuning_options(speed_level=1) as options:
        options.loop_vectorization = options.slp_vectorization = False
        options.loop_interleaving = options.loop_unrolling = False
        with binding.create_pass_builder(machine, options) as builder:
            passes = builder.getModulePassManager()
            passes.run(module, builder)
            # llvmlite's `close` finds the `_dispose` of the wrong base class, and frees nothing.
            binding.newpassmanagers.NewPassManager._dispose(passes)
            passes.detach()
