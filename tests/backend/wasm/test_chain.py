"""The features combine: each frontend, as a stream, in int8, with a schedule, deployed."""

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
STREAM = ["--time-axis", "x=1", "--chunk", "2"]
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


def python_loop(x):
    """Writes a model. Gives its file, and its own framework's output."""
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
    write_mlir(rnnc.from_torch(net, (x,), ({1: torch.export.Dim.DYNAMIC},)), "model.mlir")
    return "model.mlir", net(x).detach().numpy()


def jax_scan(x):
    import jax

    w, r = normal(INPUTS, UNITS) / 8, normal(UNITS, UNITS) / 12

    def net(x):
        def step(h, row):
            return (jax.numpy.tanh(row @ w + h @ r),) * 2

        _, ys = jax.lax.scan(step, np.zeros((1, UNITS), np.float32), x.swapaxes(0, 1))
        return ys.swapaxes(0, 1)

    any_length = jax.ShapeDtypeStruct(jax.export.symbolic_shape(f"1, t, {INPUTS}"), np.float32)
    write_mlir(rnnc.from_jax(net, (any_length,)), "model.mlir")
    return "model.mlir", np.asarray(net(x))


def tflite_lstm(x):
    from tests.helpers.tflite import TANH, Graph, LiteRT

    g = Graph()
    w, r, bias = (normal(4, UNITS, *n) / 8 for n in ([INPUTS], [UNITS], []))
    operands = [g.input([1, (STEPS,), INPUTS], name="x"), *w, *r, *[None] * 3, *bias, None, None]
    operands += [g.variable([1, UNITS]), g.variable([1, UNITS])]
    y = g.op("UNIDIRECTIONAL_SEQUENCE_LSTM", operands, [], fusedActivationFunction=TANH)
    path = g.write(Path(), y)
    return path.name, LiteRT(path)(x)[0]


def on_threads(*flags):
    """With a schedule that shares even kernels as small as these."""
    Path("shared.mlir").write_text('schedule.kernel "*" <grain = 1>')
    flags = [*flags, "--schedule", "shared.mlir", "--threads", "2"]
    assert "buffer.fork" in printed("compile", *STREAM, *flags, "--emit", "loops")
    return flags


def in_process(*flags):
    printed("run", *STREAM, *flags, "--inputs", "in.npz", "-o", "out.npz")
    (y,) = np.load("out.npz").values()
    return y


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
    x = normal(1, STEPS, INPUTS)
    file, expected = python_loop(x)
    int8 = [file, "--quantize", "int8"]
    np.savez("in.npz", x=x)
    tuning = ["--inputs", "in.npz", "--seconds", "2", "-o", "tuned.mlir"]
    printed("tune", *STREAM, *int8, *LEAST_CPU, *tuning)
    Path("edited.mlir").write_text('schedule.kernel "recurrent/dot*" <unroll = 3>')
    assert 30 < decibels(in_process(*on_threads(*int8)), expected) < 80
    for deployed in in_c, in_node:
        y, wide = deployed(x, file)
        np.testing.assert_allclose(y, expected, atol=1e-5, strict=True)
        plain, narrow = deployed(x, *int8)
        assert 30 < decibels(plain, expected) < 80
        assert len(narrow) < 0.6 * len(wide)
        # A tuned file may hold no change, since that depends on the clock.
        tuned, _ = deployed(x, *int8, "--schedule", "tuned.mlir")
        edited, other_code = deployed(x, *int8, "--schedule", "edited.mlir")
        assert other_code != narrow
        assert min(decibels(y, expected) for y in (tuned, edited)) > 30


@pytest.mark.parametrize("written", [jax_scan, tflite_lstm])
def test_another_frontend_with_all_the_features(written):
    x = normal(1, STEPS, INPUTS)
    file, expected = written(x)
    np.savez("in.npz", x=x)
    shared = on_threads(file, "--quantize", "int8")
    found = in_process(*shared), in_c(x, *shared)[0], in_node(x, *shared, "--threads", "1")[0]
    for y in found:
        assert y.shape == expected.shape
        assert 30 < decibels(y, expected) < 80
