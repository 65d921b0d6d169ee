"""`torch.fft`, `stft`, `istft` and the windows, against PyTorch."""

import re
from functools import partial
from pathlib import Path

import pytest
import torch
from torch import fft, nn

import rnnc
from tests.frontends.torch.eager import DYNAMIC, Lambda, check, normal
from tests.helpers.engines import decomposed, interpreted

pytestmark = pytest.mark.full


@pytest.mark.parametrize("kind", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_transforms(kind):
    one, two, many = (getattr(fft, kind + suffix) for suffix in ("", "2", "n"))

    def function(x):
        z = x if kind in ("rfft", "ihfft") else torch.complex(x, x.flip(0))
        scaled = [one(z, 9, 0, "ortho"), two(z, (3, 7), norm="forward"), many(z, (-1, 4), (2, 0))]
        return one(x), two(z), many(z), *scaled

    check(Lambda(function), [(normal(3, 4, 5),)], engines=[decomposed])


def test_a_decomposed_program():
    def function(x):
        z = fft.rfft2(x, norm="ortho")
        return fft.irfft(fft.ifft(z, dim=0), 5), fft.fft(x, norm="forward"), fft.hfft(z)

    module, x = Lambda(function), normal(4, 6)
    program = torch.export.export(module, (x,)).run_decompositions()
    assert all(f"_fft_{kind}" in str(program.graph) for kind in ("r2c", "c2c", "c2r"))
    check(module, [(x,)], source=program, engines=[interpreted])


def test_a_convolution_by_transforms_of_a_dynamic_length():
    def function(x):
        steps = x.shape[-1]
        spectra = fft.rfft(x, 2 * steps)
        return fft.irfft(spectra[0] * spectra[1], 2 * steps)[:steps]

    check(Lambda(function), [(normal(2, n),) for n in (6, 1, 37)], ({1: DYNAMIC},))


def test_frequencies_and_shifts():
    def function(x):
        return (
            fft.fftfreq(5, 0.1),
            fft.fftfreq(4),
            fft.rfftfreq(6),
            fft.fftshift(x),
            fft.ifftshift(x, 1),
        )

    check(Lambda(function), [(normal(4, 5),)], engines=[interpreted])


@pytest.mark.parametrize("name", ["hann", "hamming", "blackman", "bartlett", "kaiser"])
def test_windows(name):
    window = getattr(torch, f"{name}_window")
    settings = {"hamming": (0.6, 0.3), "kaiser": (5.0,)}.get(name, ())

    def function(x):
        return x, *map(window, (0, 1, 8)), window(7, False, *settings, dtype=torch.float64)

    check(Lambda(function), [(normal(1),)], engines=[interpreted])


def test_windows_and_frequencies_of_a_dynamic_length():
    def function(x):
        n = x.shape[0]
        return (
            *(window(n) for window in (torch.hann_window, torch.blackman_window, fft.rfftfreq)),
            torch.bartlett_window(n, periodic=False, device=x.device),
            torch.hamming_window(n, False, 0.6, dtype=torch.float64),
            fft.fftfreq(n, d=0.5),
        )

    calls = [(normal(n),) for n in (8, 1, 13)]
    check(Lambda(function), calls, ({0: DYNAMIC},), engines=[interpreted])


def test_a_window_that_fixes_its_length_says_so():
    window = Lambda(lambda x: torch.kaiser_window(x.shape[0]))
    with pytest.raises(rnnc.CompileError, match="fixes a size that is declared dynamic"):
        rnnc.from_torch(window, (normal(8),), ({0: DYNAMIC},))


def test_the_bessel_function_of_kaiser_windows():
    def function(x):
        return x.i0(), torch.special.i0(x.double() * 8), torch.signal.windows.kaiser(9)

    check(Lambda(function), [(torch.linspace(-85, 85, 171),)], engines=[interpreted])


def test_short_time_transforms_of_an_odd_size():
    def function(x):
        z = torch.stft(x, 15, 4, return_complex=True)
        by_name = torch.istft(input=z, n_fft=15, hop_length=4)
        return by_name, z[0].istft(15, center=False, length=x.shape[1])

    calls = [(normal(2, n),) for n in (40, 23)]
    check(Lambda(function), calls, ({1: DYNAMIC},), engines=[decomposed])


def test_a_spectrum_with_other_bins_is_refused():
    with pytest.raises(rnnc.CompileError, match="istft takes 5 complex bins, found 6"):
        rnnc.from_torch(Lambda(lambda x: torch.istft(torch.complex(x, x), 8)), (normal(6, 4),))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"hop_length": 5, "window": torch.hann_window(16), "normalized": True},
        {"win_length": 11, "window": torch.hamming_window(11), "onesided": False},
        {"win_length": 9, "hop_length": 3},
        {"center": False, "window": torch.hamming_window(16)},
    ],
)
def test_short_time_transforms(settings):
    def function(x):
        z = torch.stft(x, 16, return_complex=True, **settings)
        inverse = partial(torch.istft, z * z.abs().sigmoid(), 16, **settings)
        as_real = torch.stft(x[0], 16, return_complex=False, pad_mode="constant", **settings)
        return z, as_real, inverse(), inverse(length=x.shape[1]), inverse(length=7)

    calls = [(normal(2, n),) for n in (40, 20, 63)]
    check(Lambda(function), calls, ({1: DYNAMIC},), engines=[decomposed])


def test_short_time_transforms_of_a_complex_signal():
    def function(x):
        z = torch.stft(torch.complex(*x), 9, 2, window=torch.hamming_window(9))
        return z, torch.istft(z.conj(), 9, 2, return_complex=True, length=40)

    check(Lambda(function), [(normal(2, 30),)], engines=[decomposed])


def test_windows_that_leave_a_sample_out_are_refused():
    def function(x):
        return torch.istft(torch.complex(x, x), 8, 2, window=torch.hann_window(8), center=False)

    with pytest.raises(RuntimeError, match="window overlap add min"):
        function(normal(5, 4))
    with pytest.raises(rnnc.CompileError, match="leave some samples with no weight"):
        rnnc.from_torch(Lambda(function), (normal(5, 4),))


class Denoiser(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("window", torch.hann_window(320).sqrt())
        self.gru, self.gains = nn.GRU(161, 32, batch_first=True), nn.Linear(32, 161)

    def forward(self, wave):
        spectrum = torch.stft(wave, 320, 160, window=self.window, return_complex=True)
        gains = self.gains(self.gru(spectrum.abs().log1p().mT)[0]).sigmoid().mT
        return torch.istft(spectrum * gains, 320, 160, window=self.window, length=wave.shape[-1])


def test_a_waveform_to_a_waveform():
    calls = [(normal(batch, n),) for batch, n in [(2, 1600), (1, 161), (3, 2345)]]
    check(Denoiser(), calls, ({0: DYNAMIC, 1: DYNAMIC},))


def test_the_example_of_the_guide():
    page = Path(__file__).parents[3] / "docs" / "guide" / "signal-processing.md"
    exec(re.search(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))[1], variables := {})
    assert torch.tensor(variables["clean"]).isfinite().all()
