"""Streams a model of one input and one output on a Cortex-M4 with no floating-point unit."""

from typing import NamedTuple

import numpy as np

from tests.backend.boards import BOARDS
from tests.backend.c_programs import built, linked, output_of

CPU = "cortex-m4+nofp"
_INSTRUCTIONS_PER_TICK = 40
"""With `-icount shift=0` an instruction takes 1 ns, and the board's SysTick runs at 25 MHz."""

_PROGRAM = """#include "net.h"
int putchar(int);
static void print(const void *data, long bytes) {{
  for (long i = 0; i < 2 * bytes; i++)
    putchar("0123456789abcdef"[((const unsigned char *)data)[i / 2] >> (i % 2 ? 0 : 4) & 15]);
}}
static const _Alignas(8) char inputs[] = "{inputs}";
static _Alignas(64) char workspace[NET_WORKSPACE_BYTES];
static _Alignas(8) char output[{output_bytes}];
static net_state state;

int main(void) {{
  volatile uint32_t *systick = (uint32_t *)0xE000E010, *stack, ticks = 0;
  systick[1] = 0xFFFFFF, systick[0] = 5;
  /* What lies below the stack pointer is marked, to find how much of it the calls write. */
  __asm__ volatile("mov %0, sp" : "=r"(stack));
  int words = 4096;
  for (int i = 1; i <= words; i++) stack[-i] = 0xA5A5A5A5;
  net_reset(&state);
  for (int call = 0; call < {calls}; call++) {{
    uint32_t start = systick[2];
    if (net_step(&state, (const void *)(inputs + call * {input_bytes}), (void *)output, workspace))
      return 1;
    ticks += (start - systick[2]) & 0xFFFFFF;
    print(output, sizeof output);
  }}
  while (stack[-words] == 0xA5A5A5A5) words--;
  print((uint32_t[]){{ticks, sizeof state, sizeof workspace, 4 * words}}, 16);
  return 0;
}}
"""


class Streamed(NamedTuple):
    outputs: np.ndarray
    instructions: int
    """Of one call, on average."""
    code: int
    """In bytes, as the rest are."""
    weights: int
    state: int
    workspace: int
    stack: int
    imports: list
    """The symbols that the object leaves to the linker."""


def streamed(path, inputs, like, folder):
    """`inputs` has a row for each call, and `like` is an output."""
    compiled, board = built(path, cpu=CPU), BOARDS[CPU]
    source = _PROGRAM.format(
        inputs="".join(f"\\{byte:o}" for byte in inputs.tobytes()),
        calls=len(inputs),
        input_bytes=inputs[0].nbytes,
        output_bytes=like.nbytes,
    )
    binary = linked(folder, {"net": compiled}, source, board.compiler)
    data = bytes.fromhex(output_of(*board.emulator, binary, "-icount", "shift=0", input=b""))
    outputs = np.frombuffer(data[:-16], like.dtype).reshape(len(inputs), *like.shape)
    ticks, *ram = np.frombuffer(data[-16:], np.uint32).tolist()
    instructions = ticks * _INSTRUCTIONS_PER_TICK // len(inputs)
    imports = output_of("arm-none-eabi-nm", "-uj", folder / "net.o").split()
    return Streamed(
        outputs, instructions, compiled.code_bytes, compiled.weight_bytes, *ram, imports
    )
