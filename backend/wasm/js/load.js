// The interface. An AudioWorklet has no `fetch`, `URL` or `TextDecoder`, so only `read` needs any.

import { DerivedStream } from "./derived_stream.js";
import { Executable } from "./executable.js";
import { LIBM } from "./libm.js";
import { withInitialState } from "./state.js";
import { Stream } from "./stream.js";
import { RunError, acceptAll, byName } from "./tensors.js";

export { RunError };

export async function load(source) {
  const module = await compile(source);
  return modelOf(describe(module), await WebAssembly.instantiate(module, { env: LIBM }));
}

export function loadSync(source) {
  const module = source instanceof WebAssembly.Module ? source : new WebAssembly.Module(source);
  return modelOf(describe(module), new WebAssembly.Instance(module, { env: LIBM }));
}

export async function compile(source) {
  const given = await source;
  if (given instanceof WebAssembly.Module) return given;
  const isBytes = ArrayBuffer.isView(given) || given?.byteLength !== undefined;
  return WebAssembly.compile(isBytes ? given : await read(given));
}

async function read(source) {
  if (source?.arrayBuffer === undefined) {
    if (typeof URL === "undefined") {
      throw new RunError("there is no fetch here: pass the module's bytes, or what compile() gave");
    }
    source ??= new URL("./net.wasm", import.meta.url);
    if (globalThis.process?.versions?.node && !/^(https?|data|blob):/.test(source)) {
      const files = await import(/* webpackIgnore: true */ /* @vite-ignore */ "node:fs/promises");
      return files.readFile(/^file:/.test(source) ? new URL(source) : source);
    }
    source = await fetch(source);
  }
  if (source.ok === false) throw new RunError(`cannot fetch ${source.url}: status ${source.status}`);
  return source.arrayBuffer();
}

// The module describes itself in JSON of ASCII, so it cannot meet the script of another model.
function describe(module) {
  const [text, ...values] = WebAssembly.Module.customSections(module, "rnnc.1");
  if (!text) throw new RunError("the module is not from the version of rnnc that wrote this script");
  const model = JSON.parse(Array.from(new Uint8Array(text), (c) => String.fromCharCode(c)).join(""));
  for (const { input, initial } of model.states) {
    model.inputs[input].isState = true;
    if (initial) initial.data = new globalThis[model.inputs[input].type](values.shift());
  }
  return model;
}

function modelOf(model, instance) {
  const executable = new Executable(instance, model);
  const info = ({ name, element, shape }) => ({ name, element, shape: [...shape] });
  return {
    inputs: model.inputs.map(info),
    outputs: model.outputs.map(info),
    run(feed) {
      const inputs = withInitialState(model, acceptAll(model.inputs, feed, (x) => x.isState));
      return byName(model.outputs, executable.run(inputs));
    },
    stream({ initial = {}, ...others } = {}) {
      for (const name of Object.keys(others)) {
        throw new RunError(`a stream has no option '${name}'; --state declares a model's state`);
      }
      return callable(new (model.timing ? DerivedStream : Stream)(model, executable, initial));
    },
  };
}

function callable(stream) {
  const chunk = stream.model.timing?.chunk ?? null;
  const ofOutputs = (value) =>
    Object.fromEntries(stream.outputs.flatMap((x) => (x.timed ? [[x.name, value(x.timed)]] : [])));
  const call = Object.assign((feed) => stream.call(feed), {
    flush: () => stream.flush(),
    reset: () => stream.reset(),
    chunk,
    rates: ofOutputs((timed) => timed.frames / chunk),
    delays: ofOutputs((timed) => timed.delay),
  });
  return Object.defineProperties(call, {
    state: { get: () => stream.saved() },
    stateBytes: { get: () => stream.stateBytes() },
  });
}
