"""The features combine: a Python loop, derived as a stream, in int8, with a schedule, deployed."""

from pathlib import Path

import numpy as np
import pytest

import rnnc
from rnnc.frontends.mlir import write_mlir
from rnnc.targets import Target
from rnnc.tools.comparison import decibels
from tests.backend.c_programs import C_FLAGS, output_of, program
from tests.backend.wasm.engine import loaded
from tests.helpers.arrays import normal
from tests.helpers.commands import printed
from tests.rewrites.streaming.streams import fed, joined

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("_in_empty_folder")]

STEPS, INPUTS, UNITS = 11, 40, 96
STREAM = ["model.mlir", "--time-axis", "x=1", "--chunk", "2"]
LEAST_CPU = ["--cpu", Target.named(None, Target.host().triple).cpu]
"""Its vectors and its products of bytes are like WebAssembly's, and so its kernels are."""
IN_C = f"""
  static _Alignas(64) char memory[NET_WORKSPACE_BYTES];
  static net_state state;
  float y[2 * {UNITS}];
  int64_t frames;
  int status = NET_MORE;
  net_reset(&state);
  for (int at = 0; status == NET_MORE; at++) {{
    if (at >= {STEPS}) status = net_flush(&state, y, &frames, (void *)memory);
    else if (net_step(&state, x + at * {INPUTS}, 1, y, &frames, (void *)memory)) return 1;
    print(y, frames * {UNITS});
  }}
  if (status) return 2;
"""


def traced(x):
    """Writes `model.mlir`, and returns PyTorch's own output."""
    import torch

    class Net(torch.nn.Module):
        """A convolution that looks a frame ahead, and a gated cell of its own."""

        def __init__(self):
            super().__init__()
            self.conv = torch.nn.Conv1d(INPUTS, UNITS, 3, padding=1)
            self.recurrent = torch.nn.Linear(UNITS, 2 * UNITS)

        def forward(self, x):
            x = self.conv(x.transpose(1, 2))
            h, ys = x.new_zeros(1, UNITS), []
            for t in range(x.size(2)):
                gate, candidate = self.recurrent(h).chunk(2, 1)
                h = torch.lerp(h, torch.tanh(candidate + x[:, :, t]), torch.sigmoid(gate))
                ys.append(h)
            return torch.stack(ys, 1)

    torch.manual_seed(0)
    net, x = Net().eval(), torch.from_numpy(x)
    write_mlir(rnnc.from_torch(net, (x,), ({1: torch.export.Dim.DYNAMIC},)), Path("model.mlir"))
    return net(x).detach().numpy()


def in_c(x, *flags):
    printed("compile", *STREAM, *flags, *LEAST_CPU, "--emit", "obj", "-o", "net.o")
    Path("main.c").write_text(program(["net"], x, IN_C))
    output_of("cc", *C_FLAGS, "main.c", "net.o", "-o", "main")
    y = np.frombuffer(bytes.fromhex(output_of("./main")), np.float32)
    return y.reshape(1, -1, UNITS), Path("net.o").read_bytes()


def in_node(x, *flags):
    printed("compile", *STREAM, *flags, "--emit", "wasm", "-o", "net.wasm")
    stream = loaded(Path("net.js")).stream()
    (y,) = joined(fed(stream, {"x": x}, {"x": 1}, np.random.default_rng(0)), [1])
    return y, Path("net.wasm").read_bytes()


def test_a_python_loop_as_a_stream_in_int8_with_a_schedule():
    x, int8 = normal(1, STEPS, INPUTS), ["--quantize", "int8"]
    expected = traced(x)
    np.savez("in.npz", x=x)
    tuning = ["--inputs", "in.npz", "--seconds", "2", "-o", "tuned.mlir"]
    printed("tune", *STREAM, *int8, *LEAST_CPU, *tuning)
    Path("edited.mlir").write_text('schedule.kernel "recurrent/dot*" <unroll = 3>')
    for deployed in in_c, in_node:
        y, wide = deployed(x)
        np.testing.assert_allclose(y, expected, atol=1e-5, strict=True)
        plain, narrow = deployed(x, *int8)
        assert 30 < decibels(plain, expected) < 80
        assert len(narrow) < 0.6 * len(wide)
        # A tuned file may hold no change, since that depends on the clock.
        tuned, _ = deployed(x, *int8, "--schedule", "tuned.mlir")
        edited, other_code = deployed(x, *int8, "--schedule", "edited.mlir")
        assert other_code != narrow
        assert min(decibels(y, expected) for y in (tuned, edited)) > 30
