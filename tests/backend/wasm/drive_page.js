// Uses the example page as a person would, and posts what it saw.
const element = (id) => document.getElementById(id);
const until = async (isDone) => {
  while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 20));
};
const settled = async () => {
  await until(() => !element("controls").disabled);
  return element("status").textContent;
};
const choose = (name, content) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([content], name));
  element("file").files = transfer.files;
  element("file").dispatchEvent(new Event("change"));
  return settled();
};
const blueShare = () => {
  const { width, height } = element("chart");
  const { data } = element("chart").getContext("2d").getImageData(0, 0, width, height);
  return data.filter((x, i) => i % 4 === 2 && x > 200).length / (width * height);
};

// Off line, a worklet gets exactly these samples.
async function inWorklet(samples, module) {
  const context = new OfflineAudioContext(1, samples.length, 16000);
  await context.audioWorklet.addModule("worklet.js");
  const node = new AudioWorkletNode(context, "vad", { processorOptions: { module } });
  const found = [];
  node.port.onmessage = ({ data }) => found.push(data);
  const source = new AudioBufferSourceNode(context, { buffer: samples });
  source.connect(node).connect(context.destination);
  source.start();
  await context.startRendering();
  await until(() => found.length === Math.floor(samples.length / 512));
  return found;
}

const seen = {};
try {
  const [page, vad] = [await import("./page.js"), await import("./vad.js")];
  const wav = await (await fetch("voice.wav")).arrayBuffer();
  await settled();
  seen.refusal = await choose("<b>.txt", "no sound");
  seen.blank = blueShare();
  seen.status = await choose("voice.wav", wav);
  seen.worker = page.probabilities;
  seen.drawn = blueShare();

  const samples = await new OfflineAudioContext(1, 1, 16000).decodeAudioData(wav);
  seen.worklet = await inWorklet(samples, await vad.compile());
  const input = new Float32Array(576);
  input.set(samples.getChannelData(0).subarray(0, 512), 64);
  seen.page = [...(await vad.load()).run({ input, sr: 16000 }).output];

  element("microphone").click();
  seen.listening = await settled();
  await until(() => seen.listening !== "Listening." || page.probabilities.some((p) => p > 0.5));
  element("microphone").click();
  seen.stopped = await settled();
} catch (error) {
  seen.error = error.stack;
}
await fetch("seen", { method: "POST", body: JSON.stringify(seen) });
