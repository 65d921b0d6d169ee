"""Names kernels by their source and their role, for schedules, profiles and LLVM's functions."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from rnnc.dialects import kernel, prim
from rnnc.rewrites.contract import BUFFERS, Contract
from rnnc.support.locations import source_name
from rnnc.support.names import UniqueNames, identifier


def _source(op: kernel.LaunchOp) -> str:
    """The model's node, or else the value that the kernel computes."""
    (*_, end) = op.body.block.ops
    hints = (value.name_hint for value in (*end.operands, *op.outputs))
    return identifier(source_name(op.location) or next(filter(None, hints), "kernel"))


def _is_in_loop(op: Operation) -> bool:
    parent = op.parent_op()
    return parent is not None and (
        isinstance(parent, scf.ForOp | scf.WhileOp) or _is_in_loop(parent)
    )


def role_of(op: kernel.LaunchOp) -> str:
    """`step` for a product in a loop; else its first reduction, its costliest op, or `copy`."""
    if any(map(kernel.is_product, op.term_kinds)):
        return "step" if _is_in_loop(op) else kernel.DOT
    reduction = next((kind for kind in op.term_kinds if kind != kernel.ELEMENT), None)
    ops = (inner for inner in op.body.block.ops if isinstance(inner, prim.ElementwiseOp))
    costliest = max(ops, key=lambda inner: inner.COST, default=None)
    return reduction or ("copy" if costliest is None else costliest.name.rpartition(".")[2])


def name_kernels(module: ModuleOp) -> list[str]:
    """Label the kernels that have no label, and give the labels of all."""
    launches = [op for op in module.walk() if type(op) is kernel.LaunchOp]
    taken = [op.label.data for op in launches if op.label is not None]
    parts = {op: (_source(op), role_of(op)) for op in launches if op.label is None}
    recurrent = {source for source, role in parts.values() if role == "step"}
    names = UniqueNames(*taken)
    for op, (source, role) in parts.items():
        role = "input" if role == kernel.DOT and source in recurrent else role
        taken.append(names.claim(f"{source}/{role}"))
        op.label = StringAttr(taken[-1])
    return taken


@dataclass(frozen=True)
class NameKernelsPass(ModulePass):
    """Label each `kernel.launch` by its source and its role, as in `enc.lstm0/step`.

    Kernels that would have one name are numbered in the order in which they run.
    """

    name = "name-kernels"
    contract = Contract(BUFFERS)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        name_kernels(op)
