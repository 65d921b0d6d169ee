"""`rnnc compile --emit wasm`: its files, its refusals, and the ways to load what it writes."""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest

import rnnc
from tests.backend.c_programs import output_of
from tests.backend.wasm.engine import Kept, loaded
from tests.helpers.commands import command, printed
from tests.helpers.javascript import NODE, PACKAGES
from tests.helpers.small_models import look_ahead, scaled_tanh

EMIT = ("compile", "model.onnx", "--emit", "wasm", "-o")


@pytest.fixture(autouse=True)
def _model(_in_empty_folder):
    onnx.save(scaled_tanh(), "model.onnx")
    Path("package.json").write_text('{"type": "module"}')


def written():
    return {path.name for path in Path().iterdir()} - {"model.onnx", "package.json"}


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("net.wasm", 1, "needs the linker wasm-ld, which is not on the PATH"),
        ("net.wasm --threads 2", 1, "WebAssembly runs on one thread, found threads = 2"),
        ("net.wasm --target aarch64-linux-gnu", 1, "needs the target wasm32-unknown-unknown"),
        ("net.wasm --cpu haswell", 1, "the CPU 'haswell' is x86_64"),
        ("net.js", 2, "-o names the code"),
        ("NET.JS", 2, "-o names the code"),
        ("net.d.ts", 2, "-o names the code"),
        ("-", 2, "needs -o"),
        ("net.so --emit so --target wasm32", 1, "has no shared libraries"),
    ],
)
def test_a_refusal_writes_nothing(words, status, message, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("WASM_LD", raising=False)
    outcome = command(*EMIT, *words.split())
    assert (outcome.status, written()) == (status, set())
    assert message in outcome.errors


@pytest.mark.parametrize(("linker", "message"), [("absent", "needs the"), ("false", "cannot link")])
def test_a_linker_that_fails(linker, message, monkeypatch):
    monkeypatch.setenv("WASM_LD", linker)
    assert message in command(*EMIT, "net.wasm").errors
    assert not written()


@pytest.mark.parametrize("name", ["net.js", "net.d.ts"])
def test_a_script_of_the_users_own_is_not_replaced(name):
    Path(name).write_text("mine")
    assert f"{name} was not written by rnnc" in command(*EMIT, "net.wasm").errors
    assert (written(), Path(name).read_text()) == ({name}, "mine")


@pytest.mark.full
def test_the_same_bytes_each_time_under_any_file_name():
    stem = 'a #1 "é" 100%?'
    report = printed(*EMIT, f"{stem}.wasm")
    first = {name: Path(name).read_bytes() for name in written()}
    assert (printed(*EMIT, f"{stem}.wasm"), len(first)) == (report, 3)
    assert first == {stem + x: Path(stem + x).read_bytes() for x in (".wasm", ".js", ".d.ts")}
    x = np.float32([[1, 2, -3]])
    np.testing.assert_allclose(loaded(Path(f"{stem}.js"))(x=x)[0], np.tanh(2 * x), 1e-6)


@pytest.mark.full
def test_each_kind_of_source():
    printed(*EMIT, "net.wasm")
    printed(*EMIT, "debug.wasm", "-g", "--name", "other")
    assert b".debug_line" in Path("debug.wasm").read_bytes()
    script = Kept("await import(url)", url=Path("net.js").absolute().as_uri())
    path, data = Path("debug.wasm").absolute(), np.fromfile("net.wasm", np.uint8)
    values = {"path": str(path), "url": path.as_uri(), "bytes": data}
    sources = ["path", "url", "new URL(url)", "bytes.data", "bytes.data.buffer", "it.compile()"]
    sources += ["new Response(bytes.data)", "new Blob([bytes.data])"]
    models = [f"await it.load({source})" for source in sources]
    for model in *models, "it.loadSync(bytes.data)", "it.loadSync(await it.compile())":
        y = script.js(f"({model}).run({{ x: [1, 2, 3] }}).y", **values)
        np.testing.assert_allclose(y, np.tanh([[2, 4, 6]]), 1e-6)
    with pytest.raises(rnnc.RunError, match="status 404"):
        script.js("it.load(new Response('', { status: 404 }))")
    with pytest.raises(rnnc.RunError, match="not from the version of rnnc"):
        script.js("it.load(bytes.data.slice(0, 8))", bytes=data)


USE = """
import { RunError, load } from "./net.js";
const model = await load();
const stream = model.stream({ initial: model.stream().state });
const x = { data: new Float32Array(18), shape: [1, 3, 6] };
const y: Float32Array = stream({ x, gain: 1 }).y;
const rest: number[] = stream.flush().ahead.shape;
// @ts-expect-error
const wrong = () => stream({ x: new Int32Array(3), gain: 1 });
// @ts-expect-error
const missing = () => model.run({ x });
// @ts-expect-error
const unknown = () => stream.flush().z;
console.log(JSON.stringify([y.length, rest, stream.delays.ahead, new RunError().name]));
"""


@pytest.mark.full
def test_a_typescript_program_is_checked_and_runs():
    onnx.save(look_ahead(), "model.onnx")
    printed(*EMIT, "net.wasm", "--time-axis", "x=2")
    Path("use.ts").write_text(USE)
    compiler = PACKAGES / "node_modules" / "typescript" / "bin" / "tsc"
    output_of(NODE, compiler, "--strict", "--module", "nodenext", "--target", "es2022", "use.ts")
    assert json.loads(output_of(NODE, "use.js")) == [8, [1, 3, 2], 2, "RunError"]
