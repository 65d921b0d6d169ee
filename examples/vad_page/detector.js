import { loadSync } from "./vad.js";

export const RATE = 16000;
/** The new samples of a chunk. Each chunk also repeats some old ones. */
export const HOP = 512;
const REPEATED = 64;

/** A function that takes any number of samples, and reports each chunk that they complete. */
export function detector(module, report) {
  const stream = loadSync(module).stream();
  const input = new Float32Array(REPEATED + HOP);
  let filled = REPEATED;
  return (samples) => {
    for (const sample of samples) {
      input[filled++] = sample;
      if (filled < input.length) continue;
      report(stream({ input, sr: RATE }).output[0]);
      input.copyWithin(0, HOP);
      filled = REPEATED;
    }
  };
}
