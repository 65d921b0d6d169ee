// A long recording would block the page.
import { detector } from "./detector.js";

onmessage = ({ data: { module, samples } }) => {
  const probabilities = [];
  detector(module, (probability) => probabilities.push(probability))(samples);
  postMessage(probabilities);
};
