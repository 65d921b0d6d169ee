// Runs a model chunk by chunk. A call that fails, or has no steps, leaves the state as it was.

import { idleStates, withInitialState } from "./state.js";
import { RunError, acceptAll, byName, checkShape, copy, sizeOf } from "./tensors.js";

export class Stream {
  /** Undefined until the first step, whose inputs may decide its sizes. */
  state;
  /** By the position of an output, the tensors of an earlier state, which a later step writes to. */
  #spare;

  constructor(model, executable, initial) {
    this.model = model;
    this.executable = executable;
    this.statePorts = model.states.map(({ input }) => model.inputs[input]);
    this.inputs = model.inputs.filter((port) => !port.isState);
    this.outputs = model.outputs.filter((_, i) => model.states.every(({ output }) => output !== i));
    this.initial = acceptAll(this.statePorts, initial, () => true).map((x) => x && copy(x));
  }

  call(feed) {
    const chunk = acceptAll(this.inputs, feed);
    const old = this.state ?? this.firstState(chunk);
    const idle = idleStates(this.model, this.#inOrder(chunk, old), chunk);
    const [results, state] = this.step(chunk, old);
    if (!idle.every(Boolean)) {
      this.state = state.map((tensor, i) => (idle[i] ? copy(old[i]) : tensor));
      this.retire(old);
    }
    return byName(this.outputs, results);
  }

  flush() {
    throw new RunError("only a stream that was derived with --time-axis has anything to flush");
  }

  reset() {
    this.state = undefined;
  }

  saved() {
    const state = this.state ?? this.initial;
    return byName(this.statePorts.filter((_, i) => state[i]), state.filter(Boolean).map(copy));
  }

  stateBytes() {
    const shapes = (this.state ?? this.statePorts).map(({ shape }) => shape);
    if (shapes.flat().includes(null)) return null;
    const widths = this.statePorts.map(({ type }) => globalThis[type].BYTES_PER_ELEMENT);
    return shapes.reduce((bytes, shape, i) => bytes + sizeOf(shape) * widths[i], 0);
  }

  firstState(chunk) {
    const inputs = withInitialState(this.model, this.#inOrder(chunk, this.initial));
    return this.model.states.map(({ input }) => copy(inputs[input]));
  }

  /** The results and the next state. It writes to neither argument. */
  step(chunk, state) {
    // An output with a dynamic size may not fit the input that it feeds.
    this.statePorts.forEach(({ name, shape }, i) => checkShape(name, shape, state[i].shape));
    const outputs = this.executable.run(this.#inOrder(chunk, state), this.#spare);
    this.#spare = undefined;
    return [
      this.outputs.map(({ position }) => outputs[position]),
      this.model.states.map(({ output }) => outputs[output]),
    ];
  }

  retire(state) {
    this.#spare = [];
    this.model.states.forEach(({ output }, i) => (this.#spare[output] = state[i]));
  }

  #inOrder(chunk, state) {
    const inputs = [];
    this.inputs.forEach(({ position }, i) => (inputs[position] = chunk[i]));
    this.statePorts.forEach(({ position }, i) => (inputs[position] = state[i]));
    return inputs;
  }
}
