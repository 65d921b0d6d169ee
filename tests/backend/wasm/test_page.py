"""The example page in Chromium: the module in a page, a worker and an AudioWorklet."""

import json
import shutil
import subprocess
import threading
import wave
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue

import numpy as np
import onnxruntime
import pytest

from tests.helpers.commands import printed
from tests.helpers.models import model_path

EXAMPLE = Path(__file__).parents[3] / "examples" / "vad_page"


def voice():
    """Syllables between silences: harmonics of a falling pitch, under formants that move."""
    time = np.arange(64 * 512) / 16000
    pitch, glide = 150 - 20 * time + 12 * np.sin(9 * time), np.sin(17 * time)
    harmonics = np.arange(1, 30)[:, None]
    formants = (550 + 200 * glide, 1500 - 500 * glide, 2600)
    gains = sum(1 / (1 + ((harmonics * pitch - f) / 70) ** 2) for f in formants) / harmonics
    sound = (gains * np.sin(2 * np.pi * harmonics * np.cumsum(pitch) / 16000)).sum(0)
    sound *= abs(np.sin(11 * time)) * (abs(time - 0.9) < 0.6)
    return (16000 * sound / abs(sound).max()).astype(np.int16)


def probabilities(samples):
    session = onnxruntime.InferenceSession(model_path("silero_stream"))
    padded, state = np.pad(samples / np.float32(32768), (64, 0)), np.zeros((2, 1, 128), np.float32)
    for start in range(0, len(samples), 512):
        feed = {"input": padded[None, start : start + 576], "state": state, "sr": np.array(16000)}
        output, state = session.run(None, feed)
        yield output.item()


def browse(folder):
    """What `drive_page.js` posts."""
    posts = Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            posts.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += [f"--user-data-dir={folder / 'profile'}", "--autoplay-policy=no-user-gesture-required"]
    flags += ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags += [f"--use-file-for-fake-audio-capture={folder / 'voice.wav'}", "--disable-audio-output"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with subprocess.Popen(["chromium", *flags, f"127.0.0.1:{server.server_port}/"]) as browser:
            try:
                return posts.get(timeout=180)
            finally:
                browser.terminate()
                server.shutdown()


@pytest.mark.full
def test_the_page_on_a_file_and_on_the_microphone(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "page")
    flags = "--shape input=1x576 --shape state=2x1x128 --state stateN=state --emit wasm -o"
    printed("compile", model_path("silero_stream"), *flags.split(), folder / "vad.wasm")
    with wave.open(str(folder / "voice.wav"), "wb") as recording:
        recording.setparams((1, 2, 16000, 0, "NONE", ""))
        recording.writeframes(voice().tobytes())
    shutil.copy(Path(__file__).with_name("drive_page.js"), folder)
    with (folder / "index.html").open("a") as page:
        page.write('<script type="module" src="drive_page.js"></script>')

    seen, expected = browse(folder), np.array([*probabilities(voice())])
    assert "error" not in seen, seen["error"]
    assert expected.min() < 0.1 < 0.9 < expected.max()
    # A browser scales positive samples by 32767, and so moves the probabilities a little.
    np.testing.assert_allclose(seen["worker"], expected, atol=1e-3)
    assert seen["worklet"] == seen["worker"]
    assert seen["page"] == seen["worker"][:1]
    assert (
        seen["status"] == f"voice.wav: {(expected >= 0.5).sum() * 0.032:.1f} s of speech in 2.0 s."
    )
    assert seen["refusal"].startswith("That failed: ")
    assert [seen["blank"], seen["drawn"]] == pytest.approx([0, 0.85 * expected.mean()], abs=0.03)
    assert (seen["listening"], seen["stopped"]) == ("Listening.", "The microphone is off.")
