// Loading the WebAssembly module, and turning its failures into errors.

import instantiate from "./wasm/engine.js";

/** What is wrong, and where. */
export interface Problem {
  /** One line with the place and the cause. */
  message: string;
  /** The cause alone. */
  reason: string;
  /** The imported file that has the fault. It is left out for the main file. */
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** The character in the line, counted from 1. */
  column?: number;
  /** The node or parameter of the main file that has the fault, or whose call leads to it. */
  node?: string;
  /** The function that `node` is in, or that has the fault. */
  scope?: string;
}

/** What every function throws on bad input. */
export class NoiseloomError extends Error implements Problem {
  override name = "NoiseloomError";
  declare reason: string;
  declare file?: string;
  declare line?: number;
  declare column?: number;
  declare node?: string;
  declare scope?: string;
  readonly #problem: Problem;

  constructor(problem: string | Problem) {
    const whole = typeof problem === "string" ? { message: problem, reason: problem } : problem;
    super(whole.message);
    this.#problem = whole;
    Object.assign(this, whole);
  }

  /** The error as plain data, which keeps its place when it is posted from a worker. */
  toJSON(): Problem {
    return { ...this.#problem };
  }
}

export type Place = Pick<Problem, "file" | "line" | "column">;

/** A problem as the module gives it: its own place, and then the calls and imports that lead there. */
export interface RawProblem {
  message: string;
  reason?: string;
  places?: Place[];
}

export function plainProblem({ message, reason = message, places = [] }: RawProblem): Problem {
  return { message, reason, ...places[0] };
}

type Source = WebAssembly.Module | BufferSource | URL | string;

interface NodeProcess {
  getBuiltinModule(name: "fs"): { readFileSync(url: URL): BufferSource };
}

let loading: Promise<WebAssembly.Module> | undefined;
let isLoaded = false;

/**
 * Loads the engine, by default from the package's own `.wasm` file. Call it once in each thread.
 * The module that it returns can be posted to workers, which then need not fetch or compile it.
 */
export function init(source?: Source): Promise<WebAssembly.Module> {
  loading ??= load(source ?? new URL("./wasm/engine_bg.wasm", import.meta.url)).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load(source: Source): Promise<WebAssembly.Module> {
  const given = typeof source === "string" || source instanceof URL ? await download(source) : source;
  const module = given instanceof WebAssembly.Module ? given : await WebAssembly.compile(given as BufferSource);
  await instantiate({ module_or_path: module });
  isLoaded = true;
  return module;
}

async function download(url: URL | string): Promise<BufferSource> {
  // Node cannot fetch a file, and bundlers would stumble over an import of its module.
  const { process } = globalThis as { process?: NodeProcess };
  if (process && String(url).startsWith("file:")) return process.getBuiltinModule("fs").readFileSync(new URL(url));
  const response = await fetch(url);
  if (!response.ok) throw new NoiseloomError(`cannot fetch ${String(url)}: status ${response.status}`);
  return response.arrayBuffer();
}

/** Runs calls of the module, which throws its problems as JSON text. */
export function engine<T>(call: () => T, explain: (raw: RawProblem) => Problem = plainProblem): T {
  if (!isLoaded) throw new NoiseloomError("the engine is not loaded; await init() first");
  try {
    return call();
  } catch (thrown) {
    throw typeof thrown === "string" ? new NoiseloomError(explain(fromJson(thrown) as RawProblem)) : thrown;
  }
}

/** The module's JSON, in which `null` stands for a field that is left out. */
export function fromJson(json: string): unknown {
  return JSON.parse(json, (_, value: unknown) => value ?? undefined);
}

/** The module's glue trusts its arguments, so whatever comes from a caller is checked first. */
export function checkText(value: unknown, what: string): string {
  if (typeof value !== "string") throw new NoiseloomError(`${what} must be text`);
  return value;
}

export function checkNumber(value: unknown, what: string): number {
  if (typeof value !== "number") throw new NoiseloomError(`${what} must be a number`);
  return value;
}

export function checkBytes(value: unknown, what: string): Uint8Array {
  if (!(value instanceof Uint8Array)) throw new NoiseloomError(`${what} must be a Uint8Array`);
  return value;
}

export function checkNumbers(value: unknown, what: string): ArrayLike<number> {
  const isTyped = value instanceof Float64Array || value instanceof Float32Array;
  if (isTyped || (Array.isArray(value) && Array.from(value).every((it) => typeof it === "number"))) return value;
  throw new NoiseloomError(`${what} must be a list of numbers`);
}

export function checkNames(value: unknown, what: string): string[] {
  if (!Array.isArray(value)) throw new NoiseloomError(`${what} must be a list of names`);
  return Array.from(value, (name) => checkText(name, `each of ${what}`));
}

export function entriesOf<T>(from: Readonly<Record<string, T>> | ReadonlyMap<string, T>): [string, T][] {
  return from instanceof Map ? [...(from as Map<string, T>)] : Object.entries(from);
}
