"""Compile a few ops of the loops level, and run them on NumPy arrays."""

import ctypes
import mmap

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, i32

from rnnc.dialects.elements import element_of, stored_type
from rnnc.lowering.emitter import Emitter, buffer_type
from rnnc.lowering.llvm.convert import ConvertToLLVMPass
from rnnc.lowering.math.expand import ExpandMathPass
from rnnc.lowering.set_target import SetTargetPass
from rnnc.runtime.jit import MachineCode, NativeFunction
from rnnc.targets import Target

# This machine, and the least CPU of its architecture: on x86-64 it has no FMA, F16C or rounding.
CPUS = ["host", Target.named(None, Target.host().triple).cpu]


def lowered(body, dtypes, cpu=None, symbols=()):
    """The llvm dialect of `main`, whose ops `body(emitter, *buffers)` emits."""
    types = {f"buffer{i}": buffer_type(stored_type(element_of(d))) for i, d in enumerate(dtypes)}
    e = Emitter.function("main", types)
    body(e, *e.arguments)
    module = ModuleOp([*symbols, e.finish(e.constant(0, i32))])
    for step in (SetTargetPass(cpu), ExpandMathPass(), ConvertToLLVMPass()):
        module.verify()
        step.apply(Context(), module)
    module.verify()
    return module


def loaded(module):
    return NativeFunction(MachineCode.compile(module))


def run(body, *arrays, cpu=None):
    return loaded(lowered(body, [array.dtype for array in arrays], cpu))(arrays)


def mapped(formula, input_dtypes, output_dtype, cpu=None, lanes=8):
    """A function of 1-D arrays that applies `formula(emitter, *values)` to their elements."""

    def body(e, size, output, *inputs):
        count = e.convert("index_cast", e.load(size, 0), e.value(0).element)
        with e.each(count, step=lanes or 1) as i:
            values = [e.load(buffer, i, lanes, count=count - i) for buffer in inputs]
            e.store(formula(e, *values), output, i, count=count - i)

    native = loaded(lowered(body, [np.int64, output_dtype, *input_dtypes], cpu))

    def apply(*inputs):
        output = np.empty(len(inputs[0]), output_dtype)
        native((np.array(len(output), np.int64), output, *map(np.ascontiguousarray, inputs)))
        return output

    return apply


def guarded(array, at_end=True):
    """A copy that ends, or starts, at a page whose first touch kills the process."""
    pages = -(-max(array.nbytes, 1) // mmap.PAGESIZE)
    memory = np.frombuffer(mmap.mmap(-1, (pages + 2) * mmap.PAGESIZE), np.uint8)
    for page in (0, pages + 1):
        address = ctypes.c_void_p(memory.ctypes.data + page * mmap.PAGESIZE)
        assert ctypes.CDLL(None).mprotect(address, mmap.PAGESIZE, 0) == 0
    start = (pages + 1) * mmap.PAGESIZE - array.nbytes if at_end else mmap.PAGESIZE
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
