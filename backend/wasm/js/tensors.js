// A tensor is `{ data, shape }`, with row-major data in a typed array.

export class RunError extends Error {
  name = "RunError";
}

export const sizeOf = (shape) => shape.reduce((count, size) => count * size, 1);
export const formatShape = (shape) => `[${shape.map((size) => size ?? "?").join(", ")}]`;
export const quoted = (ports) => ports.map((port) => `'${port.name}'`).join(", ") || "none";

export function zeros(type, shape) {
  return { data: new globalThis[type](sizeOf(shape)), shape };
}

const typeOf = (value) => value?.[Symbol.toStringTag] ?? value?.constructor?.name ?? `${value}`;

// The `slice` of Node's `Buffer` would not copy.
export const copy = ({ data, shape }) => ({ data: new globalThis[typeOf(data)](data), shape });

export function checkShape(name, expected, shape) {
  const fits = (size, axis) => (expected[axis] ?? size) === size;
  if (shape.length !== expected.length || !shape.every(fits)) {
    throw new RunError(
      `input '${name}' must have shape ${formatShape(expected)}, found ${formatShape(shape)}`,
    );
  }
}

// Numbers take the port's type, unless that would change an integer or lose a kind.
function fromNumbers(port, values) {
  const data = new globalThis[port.type](values.length);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    let fits = typeof value === "number" && port.type.startsWith("Float");
    if (fits) {
      data[i] = value;
    } else if (port.element === "bool") {
      fits = typeof value === "boolean";
      data[i] = value === true;
    } else if (port.element.includes("int")) {
      fits = Number.isSafeInteger(value) || typeof value === "bigint";
      if (fits) data[i] = port.type.startsWith("Big") ? BigInt(value) : Number(value);
      fits &&= data[i] == value;
    }
    if (!fits) {
      const isPlain = Object(value) !== value && typeof value !== "string";
      const found = isPlain ? String(value) : typeOf(value);
      throw new RunError(`input '${port.name}' must be ${port.element} (${port.type}), found ${found}`);
    }
  }
  return data;
}

function shapeFromLength({ name, shape }, length) {
  const known = sizeOf(shape.filter((size) => size !== null));
  const open = shape.filter((size) => size === null).length;
  if (open > 1 || (open && !known)) {
    throw new RunError(
      `a length does not tell the shape of input '${name}', ${formatShape(shape)}: ` +
        "pass { data, shape }",
    );
  }
  return shape.map((size) => size ?? Math.floor(length / known));
}

/** `value` as a tensor that the compiled code may read for `port`. */
export function accept(port, value) {
  let data = value?.data ?? value;
  if (!ArrayBuffer.isView(data) || typeOf(data) !== port.type) {
    data = fromNumbers(port, Array.isArray(data) ? data : [data]);
  }
  // A tensor of ONNX Runtime says `dims`.
  const given = value.shape ?? value.dims;
  const isSize = (size) => Number.isInteger(size) && size >= 0 && size < 2 ** 31;
  if (given !== undefined && !(Array.isArray(given) && [...given].every(isSize))) {
    throw new RunError(`the shape of input '${port.name}' must be an array of sizes below 2^31`);
  }
  const shape = given ? [...given] : shapeFromLength(port, data.length);
  checkShape(port.name, port.shape, shape);
  if (sizeOf(shape) !== data.length) {
    throw new RunError(
      `input '${port.name}' has ${data.length} elements, which do not make the shape ` +
        formatShape(given ?? port.shape),
    );
  }
  return { data, shape };
}

/** A tensor for each of `ports`, or `undefined` for an optional one that `feed` leaves out. */
export function acceptAll(ports, feed, isOptional = () => false) {
  if (typeOf(feed) !== "Object") {
    throw new RunError(`expected an object of inputs by name, found ${typeOf(feed)}`);
  }
  const refuse = (problem) => {
    throw new RunError(`${problem}; the inputs are ${quoted(ports)}`);
  };
  for (const name of Object.keys(feed)) {
    if (!ports.some((port) => port.name === name)) refuse(`unknown input '${name}'`);
  }
  return ports.map((port) => {
    if (Object.hasOwn(feed, port.name)) return accept(port, feed[port.name]);
    if (!isOptional(port)) refuse(`missing input '${port.name}'`);
  });
}

/** The caller's view of tensors that are its to keep: typed arrays that know their shapes. */
export function byName(ports, tensors) {
  const entries = tensors.map(({ data, shape }, i) => {
    data.shape = [...shape];
    return [ports[i].name, data];
  });
  return Object.fromEntries(entries);
}

export const resized = (shape, axis, size) => shape.map((own, a) => (a === axis ? size : own));

/** Frames `start` up to `stop` of `parts`, which follow each other along `axis`; then zeros. */
export function frames(parts, axis, start, stop) {
  const { data, shape } = parts[0];
  const count = Math.max(stop - start, 0);
  const result = zeros(typeOf(data), resized(shape, axis, count));
  const rows = sizeOf(shape.slice(0, axis));
  const width = sizeOf(shape.slice(axis + 1));
  let at = -start;
  for (const part of parts) {
    const length = part.shape[axis];
    const from = Math.max(-at, 0);
    const to = Math.min(count - at, length);
    for (let row = 0; from < to && width && row < rows; row++) {
      const run = part.data.subarray((row * length + from) * width, (row * length + to) * width);
      result.data.set(run, (row * count + at + from) * width);
    }
    at += length;
  }
  return result;
}
