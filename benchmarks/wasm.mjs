// Times the streams that `wasm.py` has put in a folder, and prints what it found as JSON.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [packages, folder] = process.argv.slice(2);
const ort = createRequire(resolve(packages, "package.json"))("onnxruntime-web");
ort.env.wasm.numThreads = 1;
ort.env.logLevel = "error";

const { path, inputs, state, rounds, checkedSteps } = JSON.parse(readFileSync(join(folder, "row.json")));
const ARRAYS = { float32: Float32Array, int64: BigInt64Array };
const tensors = {};
for (const [name, { element, shape, values }] of Object.entries(inputs)) {
  const data = ARRAYS[element].from(values, element === "int64" ? BigInt : Number);
  tensors[name] = new ort.Tensor(element, data, shape);
}
const arrays = (keep) =>
  Object.fromEntries(Object.entries(tensors).flatMap(([k, x]) => (keep(k) ? [[k, x.data]] : [])));
const isState = (name) => Object.values(state).includes(name);

const { load } = await import(pathToFileURL(join(folder, "net.js")));
const stream = (await load()).stream({ initial: arrays(isState) });
const piece = arrays((name) => !isState(name));
const session = await ort.InferenceSession.create(readFileSync(path));

const contenders = {
  rnnc(steps) {
    let outputs;
    while (steps--) outputs = stream(piece);
    return outputs;
  },
  async peer(steps) {
    let outputs;
    while (steps--) {
      outputs = await session.run(tensors);
      for (const output in state) tensors[state[output]] = outputs[output];
    }
    return outputs;
  },
};

const [own, peers] = [contenders.rnnc(checkedSteps), await contenders.peer(checkedSteps)];
const outputs = Object.keys(own).map((name) => [name, [...own[name]], [...peers[name].data]]);

// The engine optimises a function in the background, once that has run for a while.
const WARM_SECONDS = 1.5;
const ROUND_SECONDS = 0.004;
const now = () => performance.now() / 1000;
const steps = {};
for (const [name, run] of Object.entries(contenders)) {
  let count = 0;
  for (const start = now(); now() - start < WARM_SECONDS; count++) await run(1);
  steps[name] = Math.ceil((count * ROUND_SECONDS) / WARM_SECONDS);
}
const seconds = { rnnc: Infinity, peer: Infinity };
for (let round = 0; round < rounds; round++) {
  for (const [name, run] of Object.entries(contenders)) {
    const start = now();
    await run(steps[name]);
    seconds[name] = Math.min(seconds[name], (now() - start) / steps[name]);
  }
}
console.log(JSON.stringify({ outputs, seconds }));
