"""Time rnnc's Fourier transforms beside PyTorch's and NumPy's, on one thread."""

import argparse
import sys
from functools import partial

import numpy as np
import torch

import rnnc
from benchmarks.rows import print_header, print_row
from rnnc.targets import Target
from rnnc.tools.timing import ROUNDS, best_times, format_time

SAMPLES = 160_000
"""Ten seconds at 16 kHz."""


class Function(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.forward = lambda x: function(x)


def noise(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0))


def short_time(size, hop):
    settings = {"n_fft": size, "hop_length": hop, "window": torch.hann_window(size)}
    return partial(torch.stft, return_complex=True, **settings), partial(torch.istft, **settings)


def stft(size, hop):
    return short_time(size, hop)[0], noise(1, SAMPLES), None


def magnitudes(size, hop):
    forward, _ = short_time(size, hop)
    return lambda x: forward(x).abs(), noise(1, SAMPLES), None


def round_trip(size, hop):
    forward, inverse = short_time(size, hop)
    return lambda x: inverse(forward(x)), noise(1, SAMPLES), None


def rfft(size):
    return torch.fft.rfft, noise(size), np.fft.rfft


ROWS = {
    **{f"stft-{n}": partial(stft, n, hop) for n, hop in [(512, 128), (400, 160), (320, 160)]},
    **{f"stft-{n}": partial(stft, n, hop) for n, hop in [(960, 480), (1024, 256), (2048, 512)]},
    "magnitudes-512": partial(magnitudes, 512, 128),
    "round-trip-512": partial(round_trip, 512, 128),
    **{f"rfft-{n}": partial(rfft, n) for n in (320, 400, 512, 960, 1009, 4096)},
}
"""Each gives a function in PyTorch, its argument, and the same in NumPy if there is one."""


def measure(name, dynamic, rounds):
    function, x, in_numpy = ROWS[name]()
    sizes = ({1: torch.export.Dim.DYNAMIC},) if dynamic and in_numpy is None else None
    model = rnnc.compile(rnnc.from_torch(Function(function), (x,), sizes), cache=False)
    calls = {"rnnc": partial(model.run, None, {"x": x.numpy()}), "PyTorch": partial(function, x)}
    if in_numpy is not None:
        calls["NumPy"] = partial(in_numpy, x.numpy())
    expected = torch.view_as_real(y) if (y := function(x)).is_complex() else y
    np.testing.assert_allclose(calls["rnnc"]()[0], expected, 0, 1e-5 * float(y.abs().max()))
    return best_times(calls, rounds)


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.fourier", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--dynamic", action="store_true", help="leave a recording's length open")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="take the best of this many")
    args = parser.parse_args(arguments)
    if unknown := [row for row in args.rows if row not in ROWS]:
        parser.error(f"unknown rows: {', '.join(unknown)}")
    torch.set_num_threads(1)
    print(f"{Target.host().cpu}, one thread, best of {args.rounds} rounds.\n")
    contenders = ["rnnc", "PyTorch", "NumPy"]
    print_header("Transform", *contenders, "Speed-up")
    for name in args.rows or ROWS:
        times = measure(name, args.dynamic, args.rounds)
        cells = [format_time(times[who]) if who in times else "" for who in contenders]
        ours = times.pop("rnnc")
        print_row(name, *cells, f"{min(times.values()) / ours:.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
