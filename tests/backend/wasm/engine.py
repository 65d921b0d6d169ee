"""Builds WebAssembly, and runs it in Node behind the methods of a Python model."""

import atexit
import base64
import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

import rnnc
from rnnc.backend.wasm.module import wasm_module
from rnnc.backend.wasm.script import script
from tests.helpers.javascript import NODE

ARRAYS = {
    "Float32Array": "float32",
    "Float64Array": "float64",
    "BigInt64Array": "int64",
    "BigUint64Array": "uint64",
    **{f"{sign}{n}Array": f"{sign.lower()}{n}" for sign in ("Int", "Uint") for n in (8, 16, 32)},
}


@cache
def _node():
    words = [NODE, Path(__file__).with_name("serve.mjs")]
    process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(process.communicate)
    return process


def encoded(array):
    """A boolean or a narrow float goes as its bits."""
    types = {name: type for type, name in ARRAYS.items()}
    type = types.get(array.dtype.name, f"Uint{8 * array.itemsize}Array")
    return {
        "type": type,
        "shape": array.shape,
        "base64": base64.b64encode(array.tobytes()).decode(),
    }


def _decoded(x):
    if "base64" not in x:
        return x
    return np.frombuffer(base64.b64decode(x["base64"]), ARRAYS[x["type"]]).reshape(x["shape"])


def evaluate(code, **values):
    """The value of a JavaScript expression, which sees an array as `{ data, shape }`."""
    print(
        json.dumps({"code": code, "values": values}, default=encoded),
        file=_node().stdin,
        flush=True,
    )
    reply = json.loads(_node().stdout.readline(), object_hook=_decoded)
    if "name" in reply:
        raise (rnnc.RunError if reply["name"] == "RunError" else AssertionError)(reply["message"])
    return reply.get("value")


class Kept:
    """An object that stays in Node. The code that `js` evaluates has it as `it`."""

    def __init__(self, code, **values):
        self.code = f"kept[{evaluate(f'kept.push({code})', **values) - 1}]"

    def js(self, code, **values):
        return evaluate(f"(async (it) => ({code}))({self.code})", **values)


class Stream(Kept):
    def __call__(self, **inputs):
        return self.js("Object.values(it(inputs))", inputs=inputs)

    def flush(self):
        return self.js("Object.values(it.flush())")

    def reset(self):
        self.js("it.reset()")


class Model(Kept):
    def __call__(self, **inputs):
        """The outputs in order, with the element types that the model says they have."""
        code = "((found) => it.outputs.map((x) => [found[x.name], x.element]))(it.run(inputs))"
        return [array.view(element) for array, element in self.js(code, inputs=inputs)]

    def stream(self, **options):
        return Stream(f"{self.code}.stream(options)", options=options)


def loaded(path):
    return Model("await (await import(url)).load()", url=path.absolute().as_uri())


def built(source, shapes=None, pipeline=None, cpu=None, **options):
    module = rnnc.load(source, shapes, **options)
    (pipeline or rnnc.Pipeline.default()).for_target(cpu, "wasm32").run(module)
    with tempfile.TemporaryDirectory() as folder:
        size = Path(folder, "net.wasm").write_bytes(wasm_module(module).image)
        (path := Path(folder, "net.mjs")).write_text(script("net.wasm"))
        model = loaded(path)
    model.bytes = size
    return model
