// Runs on the audio thread, which can fetch nothing: the page hands it the compiled module.
import { detector } from "./detector.js";

class Vad extends AudioWorkletProcessor {
  constructor({ processorOptions: { module } }) {
    super();
    this.feed = detector(module, (probability) => this.port.postMessage(probability));
  }

  process([[samples]]) {
    if (samples) this.feed(samples);
    return true;
  }
}

registerProcessor("vad", Vad);
