"""Build a padded bidirectional LSTM, compile it, check it against the interpreter, and time it."""

import sys
import time
from functools import partial

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, f32
from xdsl.rewriter import InsertPoint

import rnnc
from rnnc.dialects import nn, rnn
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import tensor_type
from rnnc.frontends.mlir import format_mlir
from rnnc.tools.comparison import disagreement
from rnnc.tools.timing import best_times, format_time

FEATURES, HIDDEN = 40, 64


def padded_bilstm(random):
    """A sequence of any length and batch size, reflected by two steps at each end, then an LSTM."""
    main = func.FuncOp("main", ([tensor_type(f32, [None, None, FEATURES])], []))
    module = ModuleOp([main])
    b = Builder(InsertPoint.at_end(main.body.block))

    x = b.tensor(main.args[0]).named("x")
    padded = b.op(nn.PadOp, x, before=[2, 0, 0], after=[2, 0, 0], mode="reflect").named("padded")
    zeros = b.full((x.shape[1], 2 * HIDDEN), 0, f32).named("zeros")
    rows = {"weight_ih": [FEATURES], "weight_hh": [HIDDEN], "bias": []}
    rows |= {f"{name}_back": row for name, row in rows.items()}
    weights = {
        name: b.constant(random.normal(0, 0.1, (4 * HIDDEN, *row)), f32).named(name)
        for name, row in rows.items()
    }
    y, _, _ = b.ops(rnn.LstmOp, padded, zeros, zeros, direction="bidirectional", **weights)
    b.insert(func.ReturnOp(y.named("y").value))
    main.update_function_type()
    return module


def main():
    random = np.random.default_rng(0)
    module = padded_bilstm(random)
    print(format_mlir(module, elide=True))

    start = time.perf_counter()
    model = rnnc.compile(module)
    print(f"Compiled in {time.perf_counter() - start:.2f} s, once for every length and batch size.")

    for steps, batch in ((100, 1), (25, 8)):
        x = random.standard_normal((steps, batch, FEATURES), np.float32)
        difference = disagreement(["y"], model(x), rnnc.interpret(module, {"input0": x}))
        if difference is not None:
            sys.exit(f"error: compiled code differs from the interpreter: {difference}")
        taken = format_time(best_times({"rnnc": partial(model, x)})["rnnc"])
        print(f"{steps} steps, batch {batch}: matches the interpreter, {taken} a call")


if __name__ == "__main__":
    main()
