/** Row-major data that knows its shape. It is the caller's to keep, and may be passed back in. */
export type Output<Data> = Data & { shape: number[] };

/** The length tells the shape, unless that has several dynamic sizes. */
export type Input<Data, Item> = Flat<Data, Item> | ({ data: Flat<Data, Item> } & Shaped);
type Shaped = { shape: readonly number[] } | { dims: readonly number[] };
type Flat<Data, Item> = Data | readonly Item[] | Item;

export interface TensorInfo {
  name: string;
  /** NumPy's name for the element type. */
  element: string;
  /** A dynamic size is `null`. */
  shape: (number | null)[];
}

export interface Model {
  readonly inputs: TensorInfo[];
  readonly outputs: TensorInfo[];
  /** One call, with no side effects. A state input that is left out takes its initial value. */
  run(inputs: Inputs): Outputs;
  /** A sequence of its own, which starts from `initial` or else from the initial values. */
  stream(options?: { initial?: InitialState }): Stream;
}

/** A call that fails, or has no steps, leaves the state as it was. */
export interface Stream {
  (inputs: StreamInputs): StreamOutputs;
  /** Ends the sequence of a derived stream, and returns the frames that waited for its end. */
  flush(): StreamOutputs;
  reset(): void;
  /** A copy, for `initial`. */
  readonly state: State;
  /** `null` while the state has a size that only the first call will tell. */
  readonly stateBytes: number | null;
  /** Of a derived stream: the frames of the first timed input that one step takes. */
  readonly chunk: number | null;
  /** Of a derived stream: the frames of each output for one frame of that input. */
  readonly rates: { [name in keyof StreamOutputs]?: number };
  /** Of a derived stream: by how many of its own frames each output lags behind that rate. */
  readonly delays: { [name in keyof StreamOutputs]?: number };
}

export class RunError extends Error {
  /** Of a check in the compiled code: what `NAME_run` returned. */
  readonly status?: number;
}

/** In Node, a string may be a path. The default is the `.wasm` file beside the script. */
export type Source = string | URL | Response | Blob | BufferSource | WebAssembly.Module;

export function load(source?: Source | Promise<Source>): Promise<Model>;
/** For the constructor of an `AudioWorkletProcessor`, which can neither fetch nor wait. */
export function loadSync(source: BufferSource | WebAssembly.Module): Model;
/** The compiled module, which can be posted to workers and worklets. */
export function compile(source?: Source | Promise<Source>): Promise<WebAssembly.Module>;
