// Evaluates an expression for each line of JSON, in a scope whose `kept` lasts.
import { createInterface } from "node:readline";

const decode = (_, x) => {
  if (x?.base64 === undefined) return x;
  const data = new globalThis[x.type](new Uint8Array(Buffer.from(x.base64, "base64")).buffer);
  return { data, shape: x.shape };
};

const encode = (_, x) => {
  if (!ArrayBuffer.isView(x)) return x;
  const base64 = Buffer.from(x.buffer, x.byteOffset, x.byteLength).toString("base64");
  return { type: x.constructor.name, shape: x.shape, base64 };
};

const kept = [];
for await (const line of createInterface({ input: process.stdin })) {
  const { code, values } = JSON.parse(line, decode);
  let reply;
  try {
    reply = { value: await eval(`async ({ ${Object.keys(values)} }) => (${code})`)(values) };
  } catch (error) {
    reply = { name: error.name, message: error.name === "RunError" ? error.message : error.stack };
  }
  console.log(JSON.stringify(reply, encode));
}
