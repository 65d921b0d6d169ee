// Draws the probability of speech, which a worker finds in a file or a worklet in the microphone.

const [controls, file, microphone, status, chart] = "controls file microphone status chart"
  .split(" ")
  .map((id) => document.getElementById(id));
const THRESHOLD = 0.5;
const LIVE_CHUNKS = 320;
const ONE_CHANNEL = { channelCount: 1, channelCountMode: "explicit" };

const [{ RATE, HOP }, module] = await Promise.all([
  import("./detector.js"),
  import("./vad.js").then((vad) => vad.compile()),
]).catch((error) => {
  status.textContent = `Compile vad.wasm into this folder first. (${error.message})`;
  throw error;
});

/** Those on the chart, one for each chunk. */
export let probabilities = [];
/** Defined while the microphone is on. */
let stopListening;

function draw() {
  const { clientWidth: width, clientHeight: height } = chart;
  Object.assign(chart, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = chart.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const chunks = stopListening ? LIVE_CHUNKS : probabilities.length || LIVE_CHUNKS;
  const x = (chunk) => 30 + ((width - 30) * chunk) / chunks;
  const y = (probability) => 8 + (height - 32) * (1 - probability);

  pen.fillStyle = "#2a78d6";
  pen.moveTo(x(0), y(0));
  probabilities.forEach((probability, i) => pen.lineTo(x(i + 0.5), y(probability)));
  pen.lineTo(x(probabilities.length), y(0));
  pen.fill();

  Object.assign(pen, { fillStyle: "gray", font: "13px system-ui", textBaseline: "middle" });
  for (const level of [0, THRESHOLD, 1]) {
    pen.fillText(level.toFixed(1), 0, y(level));
    pen.fillRect(x(0), y(level), width, 1);
  }
  pen.fillText("0 s", x(0), height - 10);
  pen.textAlign = "right";
  pen.fillText(seconds(chunks), width, height - 10);
}

const seconds = (chunks) => `${((chunks * HOP) / RATE).toFixed(1)} s`;

async function analyse(recording) {
  status.textContent = `Reading ${recording.name}.`;
  const bytes = await recording.arrayBuffer();
  const audio = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(bytes);
  const samples = new Float32Array(audio.length);
  for (let channel = 0; channel < audio.numberOfChannels; channel++) {
    audio.getChannelData(channel).forEach((x, i) => (samples[i] += x / audio.numberOfChannels));
  }
  const worker = new Worker("worker.js", { type: "module" });
  probabilities = await new Promise((resolve, reject) => {
    Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
    worker.postMessage({ module, samples }, [samples.buffer]);
  }).finally(() => worker.terminate());
  const speech = probabilities.filter((probability) => probability >= THRESHOLD).length;
  status.textContent = `${recording.name}: ${seconds(speech)} of speech in ${seconds(probabilities.length)}.`;
}

async function listen() {
  const media = await navigator.mediaDevices.getUserMedia({ audio: true });
  const context = new AudioContext({ sampleRate: RATE });
  let node;
  stopListening = () => {
    if (node) node.port.onmessage = null;
    media.getTracks().forEach((track) => track.stop());
    context.close();
    stopListening = undefined;
    status.textContent = "The microphone is off.";
  };
  await context.audioWorklet.addModule("worklet.js");
  node = new AudioWorkletNode(context, "vad", { ...ONE_CHANNEL, processorOptions: { module } });
  node.port.onmessage = ({ data }) => {
    probabilities = [...probabilities.slice(1 - LIVE_CHUNKS), data];
    draw();
  };
  // The node's output is silence, but a browser may only run what leads to the speakers.
  context.createMediaStreamSource(media).connect(node).connect(context.destination);
  probabilities = [];
  status.textContent = "Listening.";
}

async function act(action) {
  controls.disabled = true;
  try {
    stopListening?.();
    await action?.();
  } catch (error) {
    stopListening?.();
    probabilities = [];
    status.textContent = `That failed: ${error.message}`;
  }
  controls.disabled = false;
  microphone.textContent = stopListening ? "Stop the microphone" : "Use the microphone";
  draw();
}

file.onchange = () => file.files.length && act(() => analyse(file.files[0]));
microphone.onclick = () => act(stopListening ? undefined : listen);
onresize = draw;
status.textContent = "Choose a recording, or use the microphone.";
act();
