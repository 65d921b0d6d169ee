"""Runs rnnc's upstream output in MLIR's own tools and in IREE, neither of which shares our code."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np

import rnnc
from rnnc.dialects.module import convention, entry
from rnnc.frontends.mlir import parse_mlir
from rnnc.frontends.mlir.writer import format_for_upstream
from rnnc.plugins.tables import new_context

# `math-to-libm` comes first, since LLVM's own expansion of some functions is not exact.
TO_LLVM = (
    *("--convert-vector-to-scf", "--convert-scf-to-cf", "--convert-math-to-libm"),
    *("--arith-expand", "--convert-vector-to-llvm", "--convert-to-llvm"),
    "--reconcile-unrealized-casts",
)
BUFFERIZE = (
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops",
    *("--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine"),
)
_WRITE = "(i32, index, index) -> index"


def mlir_tool(name, *flags, text):
    done = subprocess.run([f"{name}-22", *flags], input=text.encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[:3000]
    return done.stdout


def exported(module, level):
    """A copy of `module` after `to-LEVEL`, and its text, which `mlir-opt` has verified."""
    copy = module.clone()
    rnnc.Pipeline.parse(f"to-{level}").run(copy)
    text = format_for_upstream(copy)
    mlir_tool("mlir-opt", "-o", "/dev/null", text=text)
    return copy, text


def through_mlir_opt(module, arrays, flags=("--canonicalize", "--cse", "--mlir-print-debuginfo")):
    """rnnc's loops, after upstream passes, compiled by rnnc."""
    text = mlir_tool("mlir-opt", *flags, text=exported(module, "upstream-loops")[1]).decode()
    return rnnc.compile(parse_mlir(new_context(), text, "again.mlir"))(*arrays)


def _output_of(text, caller, flags=()):
    """What `@run` of `caller` writes, once that is a part of the module `text`."""
    start, _, end = text.rpartition("}")
    whole = f"{start}{caller}\nfunc.func private @write{_WRITE} }}{end}"
    libraries = Path(shutil.which("mlir-runner-22")).resolve().parents[1] / "lib"
    return mlir_tool(
        *("mlir-runner", "-e", "run", "--entry-point-result=void"),
        f"--shared-libs={next(libraries.glob('libmlir_c_runner_utils.so*'))}",
        text=mlir_tool("mlir-opt", *flags, *TO_LLVM, text=whole).decode(),
    )


def _stored(dtype):
    if dtype.kind in "biu":
        return f"i{8 * dtype.itemsize}"
    return "bf16" if dtype.name == "bfloat16" else f"f{8 * dtype.itemsize}"


def _caller(buffers, workspace_bytes):
    """`@run` calls `@main` on copies of the arrays, and writes its status and them to stdout."""
    lines, globals_, operands, writes = [], [], [], []
    for i, array in enumerate([np.zeros(1, np.int32), *buffers]):
        size = workspace_bytes if array is buffers[-1] else array.nbytes
        data, room = array.tobytes() + b"\0", f"memref<{size + 64}xi8>"
        type, constant = f"memref<?x{_stored(array.dtype)}>", f"memref<{len(data)}xi8>"
        globals_.append(f'memref.global constant @data{i} : {constant} = dense<"0x{data.hex()}">')
        lines += [
            f"%room{i} = memref.alloc() {{alignment = 64}} : {room}",
            f"%data{i} = memref.get_global @data{i} : {constant}",
            f"%start{i} = memref.view %room{i}[%c0][] : {room} to {constant}",
            f"memref.copy %data{i}, %start{i} : {constant} to {constant}",
            f"%bytes{i} = arith.constant {size} : index",
            f"%count{i} = arith.constant {size // array.itemsize} : index",
            f"%buffer{i} = memref.view %room{i}[%c0][%count{i}] : {room} to {type}",
            f"%address{i} = memref.extract_aligned_pointer_as_index %room{i} : {room} -> index",
        ]
        operands.append((f"%buffer{i}", type))
        writes.append(f"func.call @write(%stdout, %address{i}, %bytes{i}) : {_WRITE}")
    names, types = (", ".join(column) for column in zip(*operands[1:], strict=True))
    return "\n".join([
        *globals_,
        "func.func @run() {",
        "%c0 = arith.constant 0 : index",
        "%stdout = arith.constant 1 : i32",
        *lines,
        f"%status = func.call @main({names}) : ({types}) -> i32",
        "memref.store %status, %buffer0[%c0] : memref<?xi32>",
        *writes,
        "return }",
    ])  # fmt: skip


def loops_in_mlir_runner(module, arrays):
    lowered, text = exported(module, "upstream-loops")
    signature, capacity = entry.Signature.of(lowered), entry.workspace_bytes(lowered) + (1 << 22)
    header = convention.Header.of(signature)
    slots = np.zeros(header.slots, np.int64)
    slots[header.CAPACITY] = capacity
    for port, array, places in zip(signature.inputs, arrays, header.input_sizes, strict=True):
        slots[list(places)] = [array.shape[axis] for axis in port.dynamic_axes]
    static = [np.zeros(x.shape, x.dtype) for x in signature.outputs if not x.dynamic_axes]
    buffers = [*map(np.asarray, arrays), *static, slots.view(np.int8)]
    written = _output_of(text, _caller(buffers, capacity))
    assert np.frombuffer(written, np.int32, 1) == convention.SUCCESS
    at, workspace = 4 + sum(np.asarray(x).nbytes for x in arrays), written[-capacity:]
    slots, outputs = np.frombuffer(workspace, np.int64, header.slots), []
    for port, places in zip(signature.outputs, header.outputs, strict=True):
        offset, *sizes = slots[list(places)] if places else [at]
        shape = [sizes.pop(0) if size is None else size for size in port.shape]
        outputs.append(np.ndarray(shape, port.dtype, workspace if places else written, offset))
        at += 0 if places else outputs[-1].nbytes
    return outputs


def linalg_in_mlir_runner(module, arrays):
    """IREE refuses some valid programs, such as a `while` whose state grows. This takes all."""
    converted, text = exported(module, "linalg")
    type, lines = entry.entry_function(converted).function_type, []
    for i, (array, wanted) in enumerate(zip(map(np.asarray, arrays), type.inputs, strict=True)):
        static = f"tensor<{''.join(f'{size}x' for size in array.shape)}{wanted.element_type}>"
        data = json.dumps(array.tolist()) if array.dtype == bool else f'"0x{array.tobytes().hex()}"'
        lines.append(f"%given{i} = arith.constant dense<{data if array.size else ''}> : {static}")
        lines.append(f"%in{i} = tensor.cast %given{i} : {static} to {wanted}")
    operands = ", ".join(f"%in{i}" for i in range(len(arrays)))
    lines.append(f"%out:{len(type.outputs)} = func.call @main({operands}) : {type}")
    ports = entry.Signature.of(module).outputs
    for i, (port, result) in enumerate(zip(ports, type.outputs, strict=True)):
        room, axes = str(result).replace("tensor", "memref"), range(len(port.shape))
        lines.append(f"%bytes{i}_0 = arith.constant {port.dtype.itemsize} : index")
        for a in axes:
            lines += [
                f"%axis{i}_{a} = arith.constant {a} : index",
                f"%size{i}_{a} = tensor.dim %out#{i}, %axis{i}_{a} : {result}",
                f"%bytes{i}_{a + 1} = arith.muli %bytes{i}_{a}, %size{i}_{a} : index",
                f"memref.store %size{i}_{a}, %size[] : memref<index>",
                f"func.call @write(%stdout, %size_at, %eight) : {_WRITE}",
            ]
        dynamic = ", ".join(f"%size{i}_{a}" for a in axes if result.get_shape()[a] < 0)
        lines += [
            f"%room{i} = memref.alloc({dynamic}) : {room}",
            f"bufferization.materialize_in_destination %out#{i} in restrict writable %room{i}",
            f"  : ({result}, {room}) -> ()",
            f"%at{i} = memref.extract_aligned_pointer_as_index %room{i} : {room} -> index",
            f"func.call @write(%stdout, %at{i}, %bytes{i}_{len(axes)}) : {_WRITE}",
        ]
    caller = "\n".join([
        "func.func @run() {",
        "%stdout = arith.constant 1 : i32",
        "%eight = arith.constant 8 : index",
        "%size = memref.alloca() : memref<index>",
        "%size_at = memref.extract_aligned_pointer_as_index %size : memref<index> -> index",
        *lines,
        "return }",
    ])  # fmt: skip
    written, outputs = io.BytesIO(_output_of(text, caller, BUFFERIZE)), []
    for port in ports:
        shape = np.frombuffer(written.read(8 * len(port.shape)), np.int64)
        data = written.read(shape.prod() * port.dtype.itemsize)
        outputs.append(np.frombuffer(data, port.dtype).reshape(shape))
    return outputs


def in_iree(module, arrays):
    import iree.compiler
    import iree.runtime

    flags = ["--iree-llvmcpu-target-cpu=host", "--iree-input-demote-f64-to-f32=false"]
    # Its embedded loader has no libm for float64.
    flags += ["--iree-llvmcpu-link-embedded=false", "--iree-opt-const-eval=false"]
    code = iree.compiler.compile_str(
        exported(module, "linalg")[1], target_backends=["llvm-cpu"], extra_args=flags
    )
    arrays = [
        x.view(f"i{x.itemsize}") if x.dtype.kind == "u" else x for x in map(np.asarray, arrays)
    ]
    results = iree.runtime.load_vm_flatbuffer(code, driver="local-sync").main(*arrays)
    ports = entry.Signature.of(module).outputs
    results = results if len(ports) > 1 else [results]
    return [np.array(x.to_host()).view(port.dtype) for x, port in zip(results, ports, strict=True)]
