"""Passes with planted faults, for the tools that must find them."""

import os
import signal

from xdsl.dialects import arith
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from rnnc.dialects import prim
from rnnc.rewrites.patterns import apply_patterns, rule


@rule
def leak_forget_gate(op: prim.AddOp, b):
    """sigmoid(f) * c + i * g, with 0.2% of the first term lost"""
    product = op.lhs.owner
    if isinstance(product, prim.MulOp) and isinstance(product.lhs.owner, prim.SigmoidOp):
        return b.tensor(op.rhs) - b.tensor(op.lhs) * -0.998
    return None


class LeakyGate(ModulePass):
    name = "leaky-gate"

    def apply(self, ctx, op):
        apply_patterns(op, [leak_forget_gate])


@rule
def swap_operands(op: prim.SubOp, b):
    return b.tensor(op.rhs) + -b.tensor(op.lhs)


class SwapSub(ModulePass):
    name = "swap-sub"

    def apply(self, ctx, op):
        apply_patterns(op, [swap_operands])


class SwapScalarSub(ModulePass):
    """Works below the tensor level."""

    name = "swap-scalar-sub"

    def apply(self, ctx, op):
        for sub in [inner for inner in op.walk() if isinstance(inner, arith.SubfOp)]:
            Rewriter.replace_op(sub, arith.SubfOp(sub.rhs, sub.lhs))


class FailInLoops(ModulePass):
    """Fails on a sigmoid inside a loop, in the way that $FAULT says."""

    name = "fail-in-loops"

    def apply(self, ctx, op):
        for inner in op.walk():
            if isinstance(inner, prim.SigmoidOp) and isinstance(inner.parent_op(), prim.ScanOp):
                if os.environ.get("FAULT") == "kill":
                    signal.raise_signal(signal.SIGKILL)
                raise KeyError("planted")


@rule
def subtract_by_adding(op: prim.SubOp, b):
    return b.tensor(op.lhs) + -b.tensor(op.rhs)


@rule
def add_by_subtracting(op: prim.AddOp, b):
    negation = op.rhs.owner
    return b.tensor(op.lhs) - b.tensor(negation.input) if isinstance(negation, prim.NegOp) else None


class SeeSaw(ModulePass):
    name = "see-saw"

    def apply(self, ctx, op):
        apply_patterns(op, [subtract_by_adding, add_by_subtracting])
