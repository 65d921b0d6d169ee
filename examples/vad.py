"""Print the speech segments of a recording, found chunk by chunk with Silero VAD.

python examples/vad.py silero_vad.onnx recording.wav
"""

import argparse
import sys
import wave

import numpy as np

import rnnc

# For each sample rate: the new samples of a chunk, and the old ones that it repeats.
CHUNKS = {16000: (512, 64), 8000: (256, 32)}
THRESHOLD = 0.5
SHORTEST_GAP = 0.3


def read_wav(path):
    """The samples of a 16-bit recording, mixed down to one channel in [-1, 1), and their rate."""
    try:
        with wave.open(path) as recording:
            rate, channels = recording.getframerate(), recording.getnchannels()
            width, frames = recording.getsampwidth(), recording.readframes(recording.getnframes())
    except (OSError, EOFError, wave.Error) as error:
        raise rnnc.Error(f"cannot read {path} as a WAV file: {error}") from None
    if width != 2 or rate not in CHUNKS:
        raise rnnc.Error(f"{path}: expected 16 bits at 8 or 16 kHz, found {8 * width} at {rate} Hz")
    samples = np.frombuffer(frames, "<i2", len(frames) // (2 * channels) * channels)
    return samples.reshape(-1, channels).mean(axis=1, dtype=np.float32) / 32768, rate


def speech_probabilities(model, samples, rate):
    """Yields the probability of speech in each chunk. The stream carries the LSTM's state."""
    if any(info.name == "sr" for info in model.get_inputs()):
        stream, options = model.stream(state={"stateN": "state"}), {"sr": rate}
    else:
        stream, options = model.stream(state={"hn": "h", "cn": "c"}), {}
    new, old = CHUNKS[rate]
    padded = np.pad(samples, (old, -len(samples) % new))
    for start in range(0, len(samples), new):
        (probability,) = stream(input=padded[None, start : start + old + new], **options)
        yield probability.item()


def segments(probabilities, chunk_seconds):
    """The start and end of each run of speech, with short gaps closed."""
    found = []
    for index, probability in enumerate(probabilities):
        if probability >= THRESHOLD:
            start, end = index * chunk_seconds, (index + 1) * chunk_seconds
            if found and start - found[-1][1] < SHORTEST_GAP:
                start, _ = found.pop()
            found.append((start, end))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="a Silero VAD model: the streaming one or the sequence one")
    parser.add_argument("wav", help="a 16-bit recording at 16 or 8 kHz")
    args = parser.parse_args()
    try:
        samples, rate = read_wav(args.wav)
        probabilities = speech_probabilities(rnnc.compile(args.model), samples, rate)
        for start, end in segments(probabilities, CHUNKS[rate][0] / rate):
            print(f"speech from {start:.2f} s to {min(end, len(samples) / rate):.2f} s")
    except rnnc.Error as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
