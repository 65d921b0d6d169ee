// Calls `NAME_run` as a C program does. Memory holds its arguments, and the rest is its workspace.

import { RunError, sizeOf } from "./tensors.js";

const PAGE_BYTES = 65536;

export class Executable {
  #memory;
  #entry;
  #base;
  #model;
  #views = {};

  constructor({ exports }, model) {
    this.#memory = exports.memory;
    this.#entry = exports[model.symbol];
    this.#base = exports.__heap_base.value;
    this.#model = model;
  }

  /** New tensors, or those of `spare`, which are given up by the position of an output. */
  run(inputs, spare) {
    const { inputs: ports, outputs, convention } = this.#model;
    const pointers = [];
    let end = this.#base;
    const place = (bytes) => {
      pointers.push((end = Math.ceil(end / convention.alignment) * convention.alignment));
      end += bytes;
    };
    for (const { data } of inputs) place(data.byteLength);
    for (const { shape, slots, type } of outputs) {
      if (!slots.length) place(sizeOf(shape) * globalThis[type].BYTES_PER_ELEMENT);
    }
    place(this.#model.workspaceBytes);
    const workspace = pointers.at(-1);
    this.#reserve(end, end);
    inputs.forEach(({ data }, i) => {
      this.#view(ports[i].type).set(data, pointers[i] / data.BYTES_PER_ELEMENT);
    });
    this.#call(inputs, pointers, workspace);

    let argument = inputs.length;
    return outputs.map((port, position) => {
      let slot = 0;
      const next = () => this.#slot(workspace, port.slots[slot++]);
      const address = port.slots.length ? workspace + next() : pointers[argument++];
      const shape = port.shape.map((size) => size ?? next());
      const view = this.#view(port.type);
      const start = address / view.BYTES_PER_ELEMENT;
      const length = sizeOf(shape);
      const data = spare?.[position]?.data;
      if (data?.length !== length) return { data: view.slice(start, start + length), shape };
      data.set(view.subarray(start, start + length));
      return { data, shape };
    });
  }

  #call(inputs, pointers, workspace) {
    const { inputs: ports, convention } = this.#model;
    for (;;) {
      const capacity = this.#view("Uint8Array").length - workspace;
      this.#setSlot(workspace, convention.capacity, capacity);
      ports.forEach(({ axes, slots }, i) => {
        slots.forEach((slot, n) => this.#setSlot(workspace, slot, inputs[i].shape[axes[n]]));
      });
      const status = this.#entry(...pointers);
      if (status === convention.success) return;
      if (status !== convention.tooSmall) throw this.#failure(status, workspace);
      // The code reports what it needs so far: doubling bounds the number of attempts.
      const needed = this.#slot(workspace, convention.details);
      if (needed <= capacity) throw new RunError("the size of the workspace overflows");
      this.#reserve(workspace + needed, workspace + 2 * needed);
    }
  }

  #reserve(least, wanted) {
    const bytes = this.#view("Uint8Array").length;
    if (least <= bytes) return;
    this.#views = {};
    for (const size of [wanted, least]) {
      try {
        return this.#memory.grow(Math.ceil((size - bytes) / PAGE_BYTES));
      } catch {
        // Less may do.
      }
    }
    throw new RunError(`this call needs at least ${least} bytes, and the memory cannot grow so far`);
  }

  #view(type) {
    return (this.#views[type] ??= new globalThis[type](this.#memory.buffer));
  }

  // A slot is an int64. Two halves are much quicker than a BigInt.
  #slot(workspace, slot) {
    const halves = this.#view("Int32Array");
    const at = workspace / 4 + 2 * slot;
    return (halves[at] >>> 0) + halves[at + 1] * 2 ** 32;
  }

  #setSlot(workspace, slot, size) {
    const halves = this.#view("Int32Array");
    halves[workspace / 4 + 2 * slot] = size;
    halves[workspace / 4 + 2 * slot + 1] = 0;
  }

  // `{0}` stands for a detail, and `{0:m}` for the message that has it as its status.
  #failure(status, workspace) {
    const { failures, convention } = this.#model;
    const details = this.#view("BigInt64Array").subarray(workspace / 8 + convention.details);
    const template = failures[status] ?? `the model failed with status ${status}`;
    const message = template.replace(/\{\{|\}\}|\{(\d)(:m)?\}/g, (text, i, isStatus) =>
      i === undefined ? text[0] : isStatus ? failures[details[i]] : details[i],
    );
    return Object.assign(new RunError(message), { status });
  }
}
