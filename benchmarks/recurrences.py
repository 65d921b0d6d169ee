"""Recurrences written as Python loops, beside eager PyTorch, `torch.compile` and ONNX Runtime."""

import argparse
import io
import time
from functools import partial
from statistics import geometric_mean

import numpy as np
import onnxruntime
import torch
from torch import nn
from torch.nn import functional as F

import rnnc
from benchmarks.rows import print_row
from rnnc.tools.timing import best_times, format_time


class Mamba(nn.Module):
    def __init__(self, width, states=16):
        super().__init__()
        inner, self.sizes = 2 * width, [width // 16, states, states]
        self.enter, self.leave = nn.Linear(width, 2 * inner), nn.Linear(inner, width)
        self.conv = nn.Conv1d(inner, inner, 4, groups=inner)
        self.select, self.step = nn.Linear(inner, sum(self.sizes)), nn.Linear(width // 16, inner)
        self.rates = nn.Parameter(-torch.rand(inner, states) * states)

    def forward(self, x):
        u, gate = self.enter(x).chunk(2, -1)
        u = F.silu(self.conv(F.pad(u.mT, (3, 0))).mT)
        delta, b, c = self.select(u).split(self.sizes, -1)
        delta = F.softplus(self.step(delta))
        decays, drives = (
            (delta[..., None] * self.rates).exp(),
            (delta * u)[..., None] * b[:, :, None],
        )
        h, ys = torch.zeros(x.size(0), *self.rates.shape), []
        for t in range(x.size(1)):
            h = decays[:, t] * h + drives[:, t]
            ys.append((h * c[:, t, None]).sum(-1))
        return self.leave((torch.stack(ys, 1) + u) * F.silu(gate))


class Rwkv(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.enter, self.leave = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mix, self.decay, self.bonus = (nn.Parameter(torch.rand(width)) for _ in range(3))

    def forward(self, x):
        r, k, v = self.enter(torch.lerp(F.pad(x, (0, 0, 1, -1)), x, self.mix)).chunk(3, -1)
        top = bottom = torch.zeros(x.size(0), x.size(2))
        peak, ys = top - 1e30, []
        for t in range(x.size(1)):
            high = torch.maximum(peak, k[:, t] + self.bonus)
            old, new = (peak - high).exp(), (k[:, t] + self.bonus - high).exp()
            ys.append((old * top + new * v[:, t]) / (old * bottom + new))
            high = torch.maximum(peak - self.decay, k[:, t])
            old, new = (peak - self.decay - high).exp(), (k[:, t] - high).exp()
            top, bottom, peak = old * top + new * v[:, t], old * bottom + new, high
        return self.leave(r.sigmoid() * torch.stack(ys, 1))


class DeltaRule(nn.Module):
    def __init__(self, width, head=64):
        super().__init__()
        self.head, self.rate = head, nn.Linear(width, width // head)
        self.enter, self.leave = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, x):
        q, k, v = (y.unflatten(-1, (-1, self.head)) for y in self.enter(x).chunk(3, -1))
        k, rate = F.normalize(k, dim=-1), self.rate(x).sigmoid()[..., None]
        memory, ys = torch.zeros(x.size(0), q.size(2), self.head, self.head), []
        for t in range(x.size(1)):
            error = rate[:, t] * (v[:, t] - (k[:, t, :, None] @ memory)[:, :, 0])
            memory = memory + k[:, t, :, :, None] * error[:, :, None]
            ys.append((q[:, t, :, None] @ memory)[:, :, 0])
        return self.leave(torch.stack(ys, 1).flatten(2))


class MinGru(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gates = nn.Linear(width, 2 * width)

    def forward(self, x):
        z, candidate = self.gates(x).chunk(2, -1)
        z, h, ys = z.sigmoid(), torch.zeros(x.size(0), x.size(2)), []
        for t in range(x.size(1)):
            h = h + z[:, t] * (candidate[:, t] - h)
            ys.append(h)
        return torch.stack(ys, 1)


BLOCKS = {"mamba": Mamba, "rwkv": Rwkv, "delta-rule": DeltaRule, "min-gru": MinGru}


def _onnxruntime(block, x):
    torch.onnx.export(block, (x,), file := io.BytesIO(), input_names=["x"], dynamo=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return partial(
        onnxruntime.InferenceSession(file.getvalue(), options).run, None, {"x": x.numpy()}
    )


PEERS = {
    "eager": lambda block, x: partial(block, x),
    "onnxruntime": _onnxruntime,
    "torch.compile": lambda block, x: partial(torch.compile(block), x),
}


def measure(block, x, peers, rounds):
    """The seconds to trace and compile for every length, and those of a call by contender."""
    start = time.perf_counter()
    module = rnnc.from_torch(block, (x[:, :8],), dynamic_shapes=({1: torch.export.Dim.DYNAMIC},))
    model = rnnc.compile(module, cache=False)
    seconds = time.perf_counter() - start
    np.testing.assert_allclose(*model(x.numpy()), block(x), rtol=1e-3, atol=1e-3)
    calls = {"rnnc": partial(model, x.numpy())} | {name: PEERS[name](block, x) for name in peers}
    return seconds, best_times(calls, rounds)


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser("python -m benchmarks.recurrences", description=__doc__)
    parser.add_argument("--blocks", nargs="+", choices=BLOCKS, default=list(BLOCKS))
    parser.add_argument("--widths", nargs="+", type=int, default=[128, 768])
    parser.add_argument("--steps", type=int, default=1024)
    parser.add_argument("--rounds", type=int, default=5, help="take the best of this many")
    note = "torch.compile unrolls the steps, and takes many minutes for each row"
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS)[:2], help=note)
    args = parser.parse_args()
    torch.set_num_threads(1)
    for width in args.widths:
        print_row(f"Width {width}", "Trace and compile", "rnnc", *args.peers, "Speed-up")
        print_row("---", *["---:"] * (3 + len(args.peers)))
        ratios = []
        for name in args.blocks:
            torch.manual_seed(0)
            block, x = BLOCKS[name](width).eval(), torch.randn(1, args.steps, width)
            seconds, times = measure(block, x, args.peers, args.rounds)
            ratios.append(min(times[peer] for peer in args.peers) / times["rnnc"])
            print_row(
                name, f"{seconds:.1f} s", *map(format_time, times.values()), f"{ratios[-1]:.1f}"
            )
        print_row("Geometric mean", *[""] * (2 + len(args.peers)), f"{geometric_mean(ratios):.1f}")
        print()


if __name__ == "__main__":
    main()
