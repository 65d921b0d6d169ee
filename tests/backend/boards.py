"""Runs object files under QEMU, on the CPU that they were compiled for."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from rnnc import Pipeline
from rnnc.backend.c_ports import c_ports
from rnnc.backend.object_file import object_file
from rnnc.dialects.module.entry import Signature
from tests.backend.c_programs import linked, output_of

BARE_METAL = Path(__file__).parent / "bare_metal"
_BARE = ["-ffreestanding", "-nostdlib", BARE_METAL / "library.c"]


class Board(NamedTuple):
    compiler: list
    emulator: list


def _linux(triple, cpu):
    emulator = ["qemu-" + triple.partition("-")[0], "-cpu", cpu]
    return Board([f"{triple}-gcc", "-static", "-lm"], emulator)


def _cortex_m(cpu, abi, machine, *options, flash=0, ram=0x20000000):
    compiler = ["arm-none-eabi-gcc", f"-mcpu={cpu}", f"-mfloat-abi={abi}", *_BARE]
    compiler += [f"-Wl,--defsym=FLASH={flash},--defsym=RAM={ram}", BARE_METAL / "cortex_m.c"]
    compiler += ["-T", BARE_METAL / "cortex_m.ld", "-lgcc"]
    emulator = ["qemu-system-arm", "-M", machine, *options, "-nodefaults", "-display", "none"]
    emulator += ["-chardev", "stdio,id=out", "-semihosting-config", "enable=on,chardev=out"]
    return Board(compiler, [*emulator, "-kernel"])


def _riscv32(letters, abi):
    compiler = ["riscv64-unknown-elf-gcc", f"-march=rv32{letters}", f"-mabi={abi}", *_BARE]
    compiler += [BARE_METAL / "riscv.c", "-Wl,--no-relax", "-lgcc"]
    lacks = [x for x in ("m", "a", "c", "f", "d", "zba", "zbb", "zbc", "zbs") if x not in letters]
    return Board(
        compiler, ["qemu-riscv32", "-cpu", ",".join(["rv32", *(f"{x}=off" for x in lacks)])]
    )


_RV64 = "rv64,zbc=off,zbs=off"
_RV64GC = f"{_RV64},zba=off,zbb=off"
_MORE_MEMORY = [f"-global nrf51-soc.{x}-size=0x200000".split() for x in ("sram", "flash")]
_AN505 = {"flash": 0x10000000, "ram": 0x38200000}
BOARDS = {
    "cortex-a72": _linux("aarch64-linux-gnu", "cortex-a72"),
    "cortex-a76": _linux("aarch64-linux-gnu", "cortex-a76"),
    "cortex-a8": _linux("arm-linux-gnueabihf", "cortex-a8"),
    "cortex-a7": _linux("arm-linux-gnueabihf", "cortex-a7"),
    "rv64gc": _linux("riscv64-linux-gnu", _RV64GC),
    "rv64gcv": _linux("riscv64-linux-gnu", f"{_RV64GC},v=on,vext_spec=v1.0,vlen=128"),
    "spacemit-x60": _linux("riscv64-linux-gnu", f"{_RV64},v=on,vext_spec=v1.0,vlen=256"),
    "rv32imac": _riscv32("imac", "ilp32"),
    "rv32imafc": _riscv32("imafc", "ilp32f"),
    "cortex-m0": _cortex_m("cortex-m0", "soft", "microbit", *_MORE_MEMORY[0], *_MORE_MEMORY[1]),
    "cortex-m3": _cortex_m("cortex-m3", "soft", "mps2-an385"),
    "cortex-m4": _cortex_m("cortex-m4", "hard", "mps2-an386"),
    "cortex-m4+nofp": _cortex_m("cortex-m4+nofp", "soft", "mps2-an386"),
    "cortex-m7": _cortex_m("cortex-m7+nofp.dp", "hard", "mps2-an500"),
    "cortex-m33": _cortex_m("cortex-m33", "hard", "mps2-an505", **_AN505),
    "cortex-m33+nofp": _cortex_m("cortex-m33+nofp", "soft", "mps2-an505", **_AN505),
    "cortex-m55": _cortex_m("cortex-m55", "hard", "mps3-an547", ram=0x21000000),
}


def emulated(cpu, folder, objects, source):
    """What this C program prints, linked with the objects."""
    board = BOARDS[cpu]
    return output_of(*board.emulator, linked(folder, objects, source, board.compiler), input=b"")


class FailedCallError(Exception):
    pass


_PROGRAM = """#include "net.h"
int putchar(int);
static void print(const void *data, long bytes) {{
  for (long i = 0; i < 2 * bytes; i++)
    putchar("0123456789abcdef"[((const unsigned char *)data)[i / 2] >> (i % 2 ? 0 : 4) & 15]);
  putchar('\\n');
}}
static _Alignas(64) char memory[NET_WORKSPACE_BYTES + (1 << 19)];
int main(void) {{
  net_workspace *w = (net_workspace *)memory;
  w->capacity = sizeof memory;
  {before}
  int status = net_run({arguments}(void *)w);
  if (status) {{
    putchar('!');
    for (const char *c = net_message(status); *c; c++) putchar(*c);
    return 0;
  }}
  {after}
  return 0;
}}
"""


def run_on(cpu, folder, module, arrays):
    """The outputs of a module, which this lowers."""
    Pipeline.default().for_target(cpu).run(module)
    signature = Signature.of(module)
    before, arguments, after = [], [], []
    for p, array in zip(c_ports("in", signature.inputs), arrays, strict=True):
        data = "".join(f"\\{byte:o}" for byte in array.tobytes())
        before += [f'static const _Alignas(8) char {p.name}[] = "{data}";']
        sizes = zip(p.size_fields, p.port.dynamic_axes, strict=True)
        before += [f"w->{field} = {array.shape[axis]};" for field, axis in sizes]
        arguments += [f"(const void *){p.name}"]
    for p in c_ports("out", signature.outputs):
        fields = iter(p.size_fields)
        sizes = [f"w->{next(fields)}" if size is None else str(size) for size in p.port.shape]
        data, length = p.name, " * ".join([*sizes, str(p.port.dtype.itemsize)])
        if p.port.dynamic_axes:
            data = f"memory + w->{p.name}_offset"
        else:
            before += [f"static _Alignas(8) char {p.name}[{length} + 1];"]
            arguments += [f"(void *){p.name}"]
        after += [f"print((int64_t[]){{{', '.join(sizes) or 0}}}, {8 * len(sizes)});"]
        after += [f"print({data}, {length});"]
    source = _PROGRAM.format(
        before="\n  ".join(before),
        arguments="".join(f"{x}, " for x in arguments),
        after="\n  ".join(after),
    )
    printed = emulated(cpu, folder, {"net": object_file(module)}, source)
    if printed.startswith("!"):
        raise FailedCallError(printed[1:])
    lines = list(map(bytes.fromhex, printed.splitlines()))
    return [
        np.frombuffer(data, port.dtype).reshape(np.frombuffer(shape, np.int64))
        for port, shape, data in zip(signature.outputs, lines[::2], lines[1::2], strict=True)
    ]
