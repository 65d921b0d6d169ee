// What declared state means for one call: its initial values, and whether the chunk has steps.

import { RunError, formatShape, sizeOf, zeros } from "./tensors.js";

const OPERATORS = {
  sum: (a, b) => a + b,
  product: (a, b) => a * b,
  min: Math.min,
  max: Math.max,
  broadcast: (a, b) => (a === 1 ? b : a),
  floordiv: (a, b) => (b === 0 ? 0 * a : Math.floor(a / b)),
};

// A size is a number, `{ input, axis }` or `[operator, ...sizes]`. NaN if `inputs` do not tell it.
function evaluate(size, inputs) {
  if (typeof size === "number") return size;
  if (!Array.isArray(size)) return inputs[size?.input]?.shape[size.axis] ?? NaN;
  const [operator, ...operands] = size;
  const values = operands.map((operand) => evaluate(operand, inputs));
  return values.reduce((a, b) => OPERATORS[operator](a, b));
}

function initialValue(port, { shape: derived, initial }, inputs) {
  const own = initial?.shape ?? [];
  const ownSize = (axis) => own[axis - port.shape.length + own.length];
  const shape = port.shape.map((size, axis) => {
    const known = size ?? evaluate(derived?.[axis], inputs);
    return Number.isNaN(known) ? (ownSize(axis) ?? null) : known;
  });
  if (shape.includes(null)) {
    throw new RunError(
      `the other inputs do not tell the shape of the state '${port.name}', ` +
        `${formatShape(shape)}; \`initial\` or --shape can give it`,
    );
  }
  if (shape.some((size, axis) => size < 0 || ![undefined, 1, size].includes(ownSize(axis)))) {
    throw new RunError(
      `these inputs need the state '${port.name}' in the shape ${formatShape(shape)}, ` +
        "which its initial value cannot take",
    );
  }
  const result = zeros(port.type, shape);
  if (initial?.data.length === 1) {
    result.data.fill(initial.data[0]);
  } else if (initial) {
    let at = 0;
    const broadcast = (axis, source) => {
      if (axis === shape.length) return (result.data[at++] = initial.data[source]);
      const size = ownSize(axis) ?? 1;
      for (let i = 0; i < shape[axis]; i++) broadcast(axis + 1, source * size + (i % size));
    };
    broadcast(0, 0);
  }
  return result;
}

/** `inputs`, with the initial value of each state that they leave out. */
export function withInitialState(model, inputs) {
  const all = [...inputs];
  for (const state of model.states) {
    all[state.input] ??= initialValue(model.inputs[state.input], state, inputs);
  }
  return all;
}

/** For each state, whether these inputs, of which `chunk` is no state, have no steps for it. */
export function idleStates(model, inputs, chunk) {
  const isEmpty = chunk.length > 0 && chunk.every(({ shape }) => sizeOf(shape) === 0);
  return model.states.map(({ steps }) => isEmpty || evaluate(steps, inputs) === 0);
}
