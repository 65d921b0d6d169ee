"""The limits of one core of this machine, measured with loops that do nothing else."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from timeit import repeat

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr, f32
from xdsl.rewriter import InsertPoint

import rnnc
from rnnc.dialects import kernel
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import tensor_type
from rnnc.lowering.emitter import Emitter, Value, buffer_type
from rnnc.runtime.memory import aligned_bytes
from rnnc.targets import Target

_LANES = Target.host().lanes(4)
_SUMS = 12
_STEPS = 1 << 18
_CALLS = 40
_FMA_UNITS = 2

_Sums = Sequence[Value]


def _seconds(floats: int, loop: Callable[[Emitter, Value, _Sums], _Sums]) -> float:
    """The time of `loop(emitter, buffer, sums)` on a buffer of that many floats."""
    e = Emitter.function("probe", {"x": buffer_type(f32), "y": buffer_type(f32)})
    x, y = e.arguments
    sums = loop(e, x, [e.load(x, n, _LANES) for n in range(_SUMS)])
    e.store(sum(sums[1:], sums[0]), y, 0)

    main = func.FuncOp("main", ([tensor_type(f32, [floats])], [tensor_type(f32, [_LANES])]))
    module, b = ModuleOp([main, e.finish()]), Builder(InsertPoint.at_end(main.body.block))
    like, callee = [b.full([_LANES], 0, f32)], SymbolRefAttr("probe")
    total = b.op(kernel.CallOp, [b.tensor(main.args[0])], like=like, callee=callee)
    b.insert(func.ReturnOp(total.value))

    aligned = aligned_bytes(4 * floats, 64).view(np.float32)
    aligned[:] = 1
    return min(repeat(partial(rnnc.compile(module), aligned), number=1, repeat=_CALLS))


@cache
def products_per_second() -> float:
    def loop(e: Emitter, x: Value, sums: _Sums) -> _Sums:
        half = e.load(x, 0, _LANES) * 0.5

        def step(_: Value, *sums: Value) -> _Sums:
            return [e.fma(total, half, half) for total in sums]

        return e.loop(_STEPS, step, sums)

    return _STEPS * _SUMS * _LANES / _seconds(64, loop)


def cycles_per_second() -> float:
    """Of the core that the cost model describes, if it were as fast as this one."""
    return products_per_second() / (_FMA_UNITS * _LANES)


@cache
def bytes_per_second(size: int) -> float:
    """When `size` bytes are read again and again."""
    stride = _SUMS * _LANES
    floats = max(size // 4 // stride, 1) * stride
    sweeps = math.ceil(_STEPS * stride / floats)

    def loop(e: Emitter, x: Value, sums: _Sums) -> _Sums:
        def step(i: Value, *sums: Value) -> _Sums:
            return [e.fma(e.load(x, i + n * _LANES, _LANES), 0.5, s) for n, s in enumerate(sums)]

        def sweep(_: Value, *sums: Value) -> _Sums:
            return e.loop(floats, step, sums, step=stride)

        return e.loop(sweeps, sweep, sums)

    return sweeps * floats * 4 / _seconds(floats, loop)
