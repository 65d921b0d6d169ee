import gc
import pickle
import sys
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest
from llvmlite import binding
from xdsl.dialects import memref
from xdsl.dialects.builtin import MemRefType, StringAttr, UnitAttr, f32, i64

from rnnc.dialects.elements import to_attribute
from rnnc.runtime.jit import NativeFunction
from rnnc.support.errors import CompileError
from tests.lowering.native import loaded, lowered, run


def scaling(weights):
    type = MemRefType(f32, weights.shape)
    name = StringAttr('w"\n')
    constant = memref.GlobalOp.get(name, type, to_attribute(weights), constant=UnitAttr())

    def body(e, x):
        with e.each(len(weights)) as i:
            e.store(e.load(x, i) * e.load(e.get_global(constant), i), x, i)

    return lowered(body, [np.float32], symbols=[constant])


def scale_by(weights):
    return loaded(scaling(weights))


@pytest.mark.parametrize("size", [3, 1000])
def test_each_function_reads_its_own_weights_also_after_pickling(size):
    weights = [np.arange(size, dtype=np.float32) + offset for offset in (1, 2)]
    natives = [scale_by(weights[0]), pickle.loads(pickle.dumps(scale_by(weights[1])))]
    for native, expected in zip(natives, weights, strict=True):
        x = np.ones(size, np.float32)
        assert native([x]) == 0
        np.testing.assert_array_equal(x, expected)
        assert all(data.ctypes.data % 64 == 0 for data in native.code.weights.values())


def test_loading_leaves_no_second_copy_of_the_weights():
    module = scaling(np.ones(1000, np.float32))
    (data,) = (op.value.data.data for op in module.ops if op.name == "llvm.mlir.global")
    native, alone = loaded(module), bytes(bytearray(data))
    gc.collect()
    assert sys.getrefcount(data) == sys.getrefcount(alone)
    assert [x.tobytes() for x in native.code.weights.values()] == [alone]


def test_code_lives_as_long_as_it_can_be_called_and_no_longer():
    native = scale_by(np.full(1000, 2, np.float32))
    memory = weakref.ref(next(iter(native.code.weights.values())))
    call, x = native.__call__, np.ones(1000, np.float32)
    del native
    gc.collect()
    assert (call((x,)), x[-1]) == (0, 2)
    del call
    assert memory() is None


@pytest.mark.parametrize("arguments", [(), [b"bytes"], [np.ones(3)] * 2, None])
def test_only_the_right_number_of_arrays_reaches_native_code(arguments):
    with pytest.raises(TypeError):
        scale_by(np.ones(3, np.float32))(arguments)


def test_denormals_are_flushed_only_during_the_call():
    x = np.array([1e-30, 1e-40, 1], np.float32)
    scale_by(np.array([1e-10, 1e10, 3], np.float32))([x])
    assert x.tolist() == [0, 0, 3]
    assert (np.float32(1e-30) * np.float32(1e-10)).view(np.uint32) != 0


def test_other_threads_run_during_a_call():
    """The native loop goes on until Python, having seen it start, tells it to stop."""
    flags = np.zeros(2, np.int64)

    # LLVM cannot keep either flag in a register, since the two arguments may be one.
    def body(e, started, stop):
        def round(left):
            e.store(left, started, 0)
            return [left - 1]

        def goes_on(left):
            return e.load(stop, 0).equals(0) & (left > 0)

        (left,) = e.loop_while(goes_on, round, [e.constant(10**10, i64)])
        e.store(left, stop, 0)

    thread = threading.Thread(target=run, args=(body, flags[:1], flags[1:]))
    thread.start()
    while thread.is_alive() and not flags[0]:
        pass
    flags[1] = -1
    thread.join()
    assert flags[1] > 0


def test_a_target_that_cannot_run_here_is_refused():
    with pytest.raises(CompileError, match=r"code for cortex-m4 .* cannot run on this machine"):
        loaded(lowered(lambda e: None, [], cpu="cortex-m4"))


def test_code_of_another_calling_convention_is_refused():
    code = scale_by(np.ones(3, np.float32)).code
    with pytest.raises(CompileError, match="pickled by another version"):
        NativeFunction(replace(code, revision=code.revision - 1))


def test_llvmlite_still_leaks_its_pass_managers():
    """Once this fails, `machine._optimize` can simply close them."""
    assert binding.ModulePassManager._dispose is binding.ffi.ObjectRef._dispose
