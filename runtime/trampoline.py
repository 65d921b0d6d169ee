"""The C function through which Python calls a model, as LLVM text.

It reads each array's data pointer straight from the object: ctypes takes a microsecond for one.
Where that lies depends on the build of Python, so each process tells the code as it links it.
"""

import ctypes
from functools import cache

import numpy as np

from rnnc.support.errors import CompileError

SYMBOL = "call_from_python"

# An object's header ends with its type, and an array's data pointer comes right after.
_DATA_OFFSET = object.__basicsize__
_TYPE_OFFSET = _DATA_OFFSET - ctypes.sizeof(ctypes.c_void_p)
_OFFSETS = np.array([_TYPE_OFFSET, _DATA_OFFSET], np.int64)

_PYTHON_API = {
    "PySequence_Tuple": ("ptr", "ptr"),
    "PyTuple_Size": ("i64", "ptr"),
    "PyTuple_GetItem": ("ptr", "ptr, i64"),
    "PyType_IsSubtype": ("i32", "ptr, ptr"),
    "PyEval_SaveThread": ("ptr", ""),
    "PyEval_RestoreThread": ("void", "ptr"),
    "PyLong_FromLongLong": ("ptr", "i64"),
    "PyErr_SetString": ("void", "ptr, ptr"),
    "Py_DecRef": ("void", "ptr"),
}


@cache
def imports() -> dict[str, int]:
    """The address of each symbol that the trampoline needs."""
    probe = np.zeros(1)
    type, data = (
        ctypes.c_void_p.from_address(id(probe) + at) for at in (_TYPE_OFFSET, _DATA_OFFSET)
    )
    if (type.value, data.value) != (id(np.ndarray), probe.ctypes.data):
        raise CompileError(
            "this Python or NumPy lays out its arrays in a way that rnnc cannot read"
        )
    functions = {name: ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p) for name in _PYTHON_API}
    addresses = {name: function.value or 0 for name, function in functions.items()}
    addresses |= {"python_ndarray": id(np.ndarray), "python_type_error": id(TypeError)}
    return addresses | {"python_offsets": _OFFSETS.ctypes.data}


def llvm_text(callee: str, count: int) -> str:
    """`PyObject *SYMBOL(PyObject *self, PyObject *arrays)`, which passes `count` data pointers."""
    declarations = "\n".join(f"declare {r} @{name}({a})" for name, (r, a) in _PYTHON_API.items())
    message = f"expected a sequence of {count} NumPy arrays"
    loads = "".join(
        f"""
  %address{i} = getelementptr ptr, ptr %pointers, i64 {i}
  %data{i} = load ptr, ptr %address{i}"""
        for i in range(count)
    )
    return f"""
{declarations}
@python_ndarray = external global i8
@python_type_error = external global i8
@python_offsets = external constant [2 x i64]
@wrong_arguments = private constant [{len(message) + 1} x i8] c"{message}\\00"

define ptr @{SYMBOL}(ptr %self, ptr %sequence) nounwind {{
entry:
  %pointers = alloca [{count} x ptr]
  %offsets = load [2 x i64], ptr @python_offsets
  %type.offset = extractvalue [2 x i64] %offsets, 0
  %data.offset = extractvalue [2 x i64] %offsets, 1
  ; The tuple keeps the arrays alive while other threads run.
  %arrays = call ptr @PySequence_Tuple(ptr %sequence)
  %failed = icmp eq ptr %arrays, null
  br i1 %failed, label %raise, label %check_length
check_length:
  %length = call i64 @PyTuple_Size(ptr %arrays)
  %fits = icmp eq i64 %length, {count}
  br i1 %fits, label %next_array, label %refuse
next_array:
  %i = phi i64 [0, %check_length], [%i.next, %read_pointer]
  %done = icmp eq i64 %i, {count}
  br i1 %done, label %call, label %check_type
check_type:
  %array = call ptr @PyTuple_GetItem(ptr %arrays, i64 %i)
  %type.address = getelementptr i8, ptr %array, i64 %type.offset
  %type = load ptr, ptr %type.address
  %is_subtype = call i32 @PyType_IsSubtype(ptr %type, ptr @python_ndarray)
  %is_array = icmp ne i32 %is_subtype, 0
  br i1 %is_array, label %read_pointer, label %refuse
read_pointer:
  %data.address = getelementptr i8, ptr %array, i64 %data.offset
  %data = load ptr, ptr %data.address
  %slot = getelementptr ptr, ptr %pointers, i64 %i
  store ptr %data, ptr %slot
  %i.next = add i64 %i, 1
  br label %next_array
call:{loads}
  %thread = call ptr @PyEval_SaveThread()
  %status = call i32 @{callee}({", ".join(f"ptr %data{i}" for i in range(count))})
  call void @PyEval_RestoreThread(ptr %thread)
  call void @Py_DecRef(ptr %arrays)
  %status.wide = sext i32 %status to i64
  %result = call ptr @PyLong_FromLongLong(i64 %status.wide)
  ret ptr %result
refuse:
  call void @Py_DecRef(ptr %arrays)
  call void @PyErr_SetString(ptr @python_type_error, ptr @wrong_arguments)
  br label %raise
raise:
  ret ptr null
}}
"""
