"""What the narrow formats do to Silero's decisions and to DTLN's output, over whole recordings."""

import argparse
import wave
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import rnnc
from benchmarks.rows import print_header, print_row
from rnnc.tools.comparison import decibels
from tests.helpers.models import MODELS, input_shapes, model_path

FORMATS = ("float16", "bfloat16", "int8")
RATE = 16000


def samples(path):
    with wave.open(str(path)) as file:
        if file.getparams()[:3] != (1, 2, RATE):
            raise SystemExit(f"{path} must hold one channel of 16 bits at {RATE} Hz")
        return np.frombuffer(file.readframes(file.getnframes()), np.int16) / np.float32(32768)


def stream(name, format):
    shapes, state = input_shapes(name), MODELS[name]["state"]
    return rnnc.compile(model_path(name), shapes, state=state, quantize=format).stream()


def speech_probabilities(audio, format):
    """Each call takes 512 new samples, after 64 old ones."""
    vad, chunks = stream("silero_stream", format), sliding_window_view(np.pad(audio, (64, 0)), 576)
    return np.array([vad(chunk[None], RATE)[0].item() for chunk in chunks[::512]])


def denoised(audio, format):
    """The first stage masks the spectrum of a block, and the second refines its samples."""
    first, second = stream("dtln_1", format), stream("dtln_2", format)
    output = np.zeros_like(audio)
    for start in range(0, len(audio) - 512, 128):
        spectrum = np.fft.rfft(audio[start : start + 512])[None, None]
        (mask,) = first(abs(spectrum).astype(np.float32))
        (block,) = second(np.fft.irfft(spectrum * mask).astype(np.float32))
        output[start : start + 512] += block.ravel()
    return output


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.recordings", description=__doc__)
    parser.add_argument("recordings", nargs="+", type=Path, help="WAV files of speech, at 16 kHz")
    silero = ["Silero: decisions changed", "Largest change of a probability"]
    columns = ["Recording", "Format", *silero, "DTLN: against float32", "Against the clean speech"]
    print_header(*columns, labels=2)
    for path in parser.parse_args(arguments).recordings:
        clean = samples(path)
        # White noise, 10 dB below the speech.
        noisy = clean + np.random.default_rng(0).normal(0, clean.std() / 10**0.5, len(clean))
        probabilities, speech = speech_probabilities(clean, None), denoised(noisy, None)
        print_row(path.stem, "float32", "", "", "", f"{decibels(speech, clean):.2f} dB")
        for format in FORMATS:
            found, output = speech_probabilities(clean, format), denoised(noisy, format)
            changed = np.count_nonzero((found > 0.5) != (probabilities > 0.5))
            print_row(
                *(path.stem, format, f"{changed} of {len(found)}"),
                f"{abs(found - probabilities).max():.4f}",
                *(f"{decibels(output, other):.2f} dB" for other in (speech, clean)),
            )


if __name__ == "__main__":
    main()
