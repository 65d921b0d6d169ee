// Feeds pieces of any length to a derived model, whose steps take a fixed number of frames.

import { Stream } from "./stream.js";
import { RunError, accept, acceptAll, byName, checkShape, copy } from "./tensors.js";
import { frames, resized, zeros } from "./tensors.js";

// A saved state also holds the inputs that waited, and the number of steps.
const STEPS = { name: "stream.steps_taken", element: "int64", type: "BigInt64Array", shape: [] };

function piecePort(port) {
  return port.timed ? { ...port, shape: resized(port.shape, port.timed.axis, null) } : port;
}

export class DerivedStream extends Stream {
  #pieces;
  #resumed;
  #steps;
  /** The frames of each timed input that no step has taken, and the latest of any other. */
  #held;
  /** The results of the latest step, which tell the other sizes of an output with no frames. */
  #latest;

  constructor(model, executable, initial) {
    const pieces = model.inputs.filter((port) => !port.isState).map(piecePort);
    const extra = Object.hasOwn(initial, STEPS.name) ? [STEPS, ...pieces] : [];
    const entries = Object.entries(initial);
    const isExtra = ([key]) => extra.some(({ name }) => name === key);
    super(model, executable, Object.fromEntries(entries.filter((entry) => !isExtra(entry))));
    this.#pieces = pieces;
    this.#resumed = acceptAll(extra, Object.fromEntries(entries.filter(isExtra))).map(copy);
    this.reset();
  }

  reset() {
    super.reset();
    const [steps, ...held] = this.#resumed;
    this.#steps = steps ? Number(steps.data[0]) : 0;
    this.#held = steps && held;
    this.#latest = undefined;
  }

  saved() {
    if (!this.#hasStarted()) return super.saved();
    const extra = [accept(STEPS, this.#steps), ...this.#held.map(copy)];
    return { ...super.saved(), ...byName([STEPS, ...this.#pieces], extra) };
  }

  call(feed) {
    const queues = this.#queues(acceptAll(this.#pieces, feed));
    const counts = this.#timed(queues, (queue, timed) => lengthOf(queue, timed) / timed.frames);
    const count = Math.floor(Math.min(...counts));
    const steps = [];
    let state = this.state;
    while (steps.length < count) state = this.#advance(queues, state, steps);
    // Only a step can tell the other sizes of the outputs.
    if (!count && this.#latest && this.#hasStarted()) steps.push(this.#latest);
    else if (!count) this.#advance(queues, state, steps);
    const outputs = this.#finalFrames(steps, () => (count ? Infinity : 0));

    this.#held = queues.map((queue, i) => {
      const { timed } = this.#pieces[i];
      if (!timed) return copy(queue[0]);
      // An input that was fed far ahead is not copied again for each piece of another.
      if (!count && queue.length > 1 && !queue[1].shape[timed.axis]) return queue[0];
      return frames(queue, timed.axis, count * timed.frames, lengthOf(queue, timed));
    });
    if (count && this.state) this.retire(this.state);
    this.state = state;
    this.#steps += count;
    this.#latest = steps.at(-1);
    return outputs;
  }

  flush() {
    const { lengths, totals } = this.model.timing;
    const queues = (this.#held ?? this.#nothing()).map((tensor) => [tensor]);
    let state = this.state?.map(copy) ?? this.firstState(this.#chunk(queues, 0));
    this.#timed(queues, (queue, timed) => {
      state[lengths].data[timed.index] = BigInt(this.#steps * timed.frames + lengthOf(queue, timed));
    });
    const steps = [];
    const total = (timed) => Number(state[totals].data[timed.index]);
    const waits = ({ timed }) =>
      total(timed) > Math.max((this.#steps + steps.length) * timed.frames - timed.delay, 0);
    do state = this.#advance(queues, state, steps);
    while (this.outputs.some(waits));
    const outputs = this.#finalFrames(steps, total);
    this.reset();
    return outputs;
  }

  // Adds a step's results to `steps`. The stream's own state stays, in case a later step fails.
  #advance(queues, old, steps) {
    const chunk = this.#chunk(queues, steps.length);
    const [results, state] = this.step(chunk, (old ??= this.firstState(chunk)));
    steps.push(results);
    if (old !== this.state) this.retire(old);
    return state;
  }

  #timed(values, convert) {
    return this.#pieces.flatMap(({ timed }, i) => (timed ? [convert(values[i], timed)] : []));
  }

  #hasStarted() {
    const waiting = this.#held ? this.#timed(this.#held, ({ shape }, { axis }) => shape[axis]) : [];
    return this.#steps > 0 || waiting.some(Boolean);
  }

  // The inputs of a sequence that had no piece at all. An open batch is 1.
  #nothing() {
    return this.#pieces.map(({ name, type, shape, timed }) => {
      if (!timed) throw new RunError(`flush needs input '${name}': call the stream first`);
      return zeros(type, resized(shape, timed.axis, 0).map((size) => size ?? 1));
    });
  }

  // For each input, the frames that wait and then those of `piece`.
  #queues(piece) {
    const hasStarted = this.#hasStarted();
    return this.#pieces.map(({ name, timed }, i) => {
      if (!timed || !hasStarted) return [piece[i]];
      checkShape(name, resized(this.#held[i].shape, timed.axis, null), piece[i].shape);
      return [this.#held[i], piece[i]];
    });
  }

  #chunk(queues, step) {
    return this.#pieces.map(({ timed }, i) =>
      timed
        ? frames(queues[i], timed.axis, step * timed.frames, (step + 1) * timed.frames)
        : queues[i][0],
    );
  }

  // The results of the next `steps`, without what lies before the start or past the `end`.
  #finalFrames(steps, end) {
    const outputs = this.outputs.map(({ timed }, i) => {
      const first = this.#steps * timed.frames - timed.delay;
      const stop = Math.min(end(timed) - first, steps.length * timed.frames);
      return frames(steps.map((results) => results[i]), timed.axis, Math.max(-first, 0), stop);
    });
    return byName(this.outputs, outputs);
  }
}

const lengthOf = (queue, { axis }) => queue.reduce((length, { shape }) => length + shape[axis], 0);
