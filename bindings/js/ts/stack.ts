// Graphs, and the stacks that they compile to.

import type { Range, Value } from "./catalogue.js";
import { locate } from "./document/problems.js";
import { textOf } from "./encoding.js";
import {
  NoiseloomError,
  checkBytes,
  checkNames,
  checkNumber,
  checkNumbers,
  checkText,
  engine,
  entriesOf,
  fromJson,
} from "./engine.js";
import type { Problem, RawProblem } from "./engine.js";
import { GRID_FILE, decodeGrid } from "./formats.js";
import type { DataGrid } from "./formats.js";
import { build } from "./node.js";
import type { Node } from "./node.js";
import { checkSeed, doubles, own, rawRegion, takeMesh, takePoints } from "./requests.js";
import type { Hit, Lod, Mesh, Plane, Region, ScatterOptions, ScatteredPoints, Settings } from "./requests.js";
import * as wasm from "./wasm/engine.js";

/** Files by their paths from the folder of the stack file, with `/` between folders. */
export type Files = Readonly<Record<string, string | Uint8Array>> | ReadonlyMap<string, string | Uint8Array>;

export interface LoadOptions {
  /** What the stack imports, and its data: the grid NAME is read from a `NAME.png`, `.r16` or `.f32` in any folder. */
  files?: Files;
  /** Any named nodes, also `lib.height` or `biome.top`. With these, the file needs no `output`. */
  outputs?: readonly string[];
}

export interface Param {
  name: string;
  default: number;
  range: Range;
}

/** A graph in the catalogue's terms. An input is `{ node: INDEX }`, of an earlier node. */
export interface Walk {
  nodes: { type: string; label?: string; values: Record<string, Value> }[];
  outputs: { name: string; node: number }[];
}

interface GraphFacts {
  outputs: string[];
  params: Param[];
  data: DataGrid[];
}

interface StackFacts extends GraphFacts {
  params: (Param & { value: number })[];
  seed: string;
  lod: Lod;
  plane: Plane;
  fingerprint: string;
}

/** Owns memory of the module, which the garbage collector frees if `free` does not. */
class Handle<Raw extends { free(): void; describe(): string }, Facts> {
  #raw: Raw | undefined;
  #facts: Facts | undefined;

  protected constructor(
    raw: Raw,
    /** The stack file that it came from, if any, in which errors find their nodes. */
    protected readonly text = "",
  ) {
    this.#raw = raw;
  }

  protected call<T>(method: (raw: Raw) => T): T {
    const raw = this.#raw;
    if (!raw) throw new NoiseloomError("it has been freed");
    return engine(
      () => method(raw),
      (problem) => locate(problem, this.text),
    );
  }

  protected get facts(): Facts {
    return (this.#facts ??= fromJson(this.call((raw) => raw.describe())) as Facts);
  }

  /** Frees its memory at once. It cannot be used after that. */
  free(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }
}

let wrapStack: (raw: wasm.RawStack, text: string) => Stack;

/** Checked nodes, parameters and outputs, not yet compiled. */
export class Graph extends Handle<wasm.RawGraph, GraphFacts> {
  readonly #grids = new Map<string, Float32Array>();

  /** Reads a stack file. The `outputs` of the options come after its own. */
  static load(source: string | Uint8Array, options: LoadOptions = {}): Graph {
    const [text, files] = [textOf(source), new Map(entriesOf(options.files ?? {}))];
    const outputs = checkNames(options.outputs ?? [], "`outputs`");
    const read = (path: string): string => {
      const file = files.get(path);
      try {
        if (file !== undefined) return textOf(file);
      } catch (error) {
        throw (error as Error).message;
      }
      throw "it is not among the files that were given";
    };
    const graph = new Graph(
      engine(
        () => wasm.RawGraph.load(text, { read }, outputs),
        (raw) => locate(raw, text),
      ),
      text,
    );
    for (const grid of files.size > 0 ? graph.data : []) {
      const [found, other] = [...files].filter(([path]) => GRID_FILE.exec(path)?.[1] === grid.name);
      if (found && other)
        throw new NoiseloomError(`both ${found[0]} and ${other[0]} are named for data ${JSON.stringify(grid.name)}`);
      if (found) graph.#grids.set(grid.name, decodeGrid(found[0], found[1] as Uint8Array, grid));
    }
    return graph;
  }

  /** The graph of these nodes, as outputs with these names. */
  static build(outputs: Readonly<Record<string, Node>> | ReadonlyMap<string, Node>): Graph {
    return new Graph(
      engine(() => build(entriesOf(outputs))),
      "",
    );
  }

  get outputs(): string[] {
    return [...this.facts.outputs];
  }

  get params(): Param[] {
    return this.facts.params;
  }

  get data(): DataGrid[] {
    return this.facts.data;
  }

  /** A hash of what its outputs compute. Labels, the seed, the LOD and the values of parameters do not count. */
  get fingerprint(): string {
    return this.call((raw) => raw.fingerprint());
  }

  /** The settings that do nothing. */
  idleSettings(): (Problem & { key: string })[] {
    const idle = fromJson(this.call((raw) => raw.idle_settings())) as (RawProblem & { key: string })[];
    return idle.map((raw) => ({ ...locate(raw, this.text), key: raw.key }));
  }

  /** Compiles these outputs, in this order, at no cost for the others. */
  compile(outputs: readonly string[] = this.outputs): Stack {
    const stack = wrapStack(
      this.call((raw) => raw.compile(checkNames(outputs, "`outputs`"))),
      this.text,
    );
    if (this.#grids.size === 0) return stack;
    try {
      return stack.with({
        data: Object.fromEntries([...this.#grids].filter(([name]) => stack.data.some((it) => it.name === name))),
      });
    } finally {
      stack.free();
    }
  }

  /** Its nodes, each after those that it reads. Expressions and calls are written out. */
  walk(): Walk {
    return fromJson(this.call((raw) => raw.walk())) as Walk;
  }

  /** A stack file that loads to this graph. It has no comments, functions or imports. */
  toToml(): string {
    return this.call((raw) => raw.to_toml());
  }
}

/** A compiled stack, which never changes. Methods that give one result use its first output. */
export class Stack extends Handle<wasm.RawStack, StackFacts> {
  static {
    wrapStack = (raw, text) => new Stack(raw, text);
  }

  /** Reads and compiles a stack file. If the options have `outputs`, the stack has just those. */
  static load(source: string | Uint8Array, options: LoadOptions = {}): Stack {
    const graph = Graph.load(source, options);
    try {
      return graph.compile(options.outputs?.length ? options.outputs : undefined);
    } finally {
      graph.free();
    }
  }

  /** Reads what `noiseloom export -o NAME.noiseloom` wrote. */
  static fromArtifact(bytes: Uint8Array): Stack {
    return new Stack(engine(() => wasm.RawStack.from_artifact(checkBytes(bytes, "an artifact"))));
  }

  /** The stack with other settings. It does not compile again. */
  with({ seed, params = {}, lod, plane, data = {} }: Settings): Stack {
    const changed = new Stack(
      this.call((raw) => raw.copy()),
      this.text,
    );
    changed.call((raw) => {
      if (seed !== undefined) raw.set_seed(checkSeed(seed));
      if (lod !== undefined) raw.set_lod(String(lod));
      if (plane !== undefined) raw.set_plane(checkText(plane, "`plane`"));
      for (const [name, value] of entriesOf(params))
        raw.set_param(name, checkNumber(value, `parameter ${JSON.stringify(name)}`));
      for (const [name, values] of entriesOf(data))
        raw.set_data(name, checkNumbers(values, `data ${JSON.stringify(name)}`) as Float32Array);
    });
    return changed;
  }

  get outputs(): string[] {
    return [...this.facts.outputs];
  }

  get seed(): bigint {
    return BigInt(this.facts.seed);
  }

  get lod(): Lod {
    return this.facts.lod;
  }

  /** Of 2D requests. Unless it was set, it follows the first output. */
  get plane(): Plane {
    return this.facts.plane;
  }

  get params(): (Param & { value: number })[] {
    return this.facts.params;
  }

  get data(): DataGrid[] {
    return this.facts.data;
  }

  /** A hash of what the stack computes, apart from its `Settings`. */
  get fingerprint(): string {
    return this.facts.fingerprint;
  }

  /** The distinct radii of its `sphere` nodes, rising. */
  get sphereRadii(): number[] {
    const spheres = this.walk().nodes.filter((it) => it.type === "sphere");
    return [...new Set(spheres.map((it) => Number(it.values.radius)))].sort((a, b) => a - b);
  }

  /** The nodes that its outputs read, as `Graph.walk` lists them. */
  walk(): Walk {
    return fromJson(this.call((raw) => raw.walk())) as Walk;
  }

  /** The `range` that the file gives the output. */
  declaredRange(): Range | undefined {
    const range = this.call((raw) => raw.declared_range());
    return range && ([...range] as Range);
  }

  /** What an integer image spans: the declared range, or the one that the nodes imply. A density has none. */
  imageRange(): Range | undefined {
    const range = this.call((raw) => raw.image_range());
    return range && ([...range] as Range);
  }

  /** Bounds on the values in a region, or on all values with any settings. */
  bounds(region?: Region): Range {
    return [...this.call((raw) => raw.bounds(region && rawRegion(region)))] as Range;
  }

  /** The value at a point of 2 or 3 coordinates. */
  sample(point: readonly number[]): number {
    const coordinates = doubles(point, "a point");
    return this.fillPoints(coordinates, coordinates.length as 2 | 3)[0] ?? NaN;
  }

  fill(region: Region): Float32Array<ArrayBuffer> {
    return own(this.call((raw) => raw.fill(rawRegion(region))));
  }

  /** An array for each output. The outputs share their work. */
  fillOutputs(region: Region): Float32Array<ArrayBuffer>[] {
    const all = this.call((raw) => raw.fill_outputs(rawRegion(region)));
    const length = all.length / this.outputs.length;
    return this.outputs.map((_, index) => all.slice(index * length, (index + 1) * length));
  }

  /** The value at each point, whose coordinates come one after another. */
  fillPoints(coordinates: Float64Array | readonly number[], dimensions: 2 | 3): Float32Array<ArrayBuffer> {
    return own(
      this.call((raw) =>
        raw.fill_points(doubles(coordinates, "`coordinates`"), checkNumber(dimensions, "`dimensions`")),
      ),
    );
  }

  /** The block id of each sample of a 3D region, in a palette of this many entries. */
  fillIds(region: Region, palette: number): Uint16Array {
    if (palette !== palette >>> 0) throw new NoiseloomError(`a palette cannot have ${String(palette)} entries`);
    return this.call((raw) => raw.fill_ids(rawRegion(region), palette));
  }

  /** The surface where the output passes 0. Above 0 is solid. The region's size counts cells. */
  mesh(region: Region): Mesh {
    return this.call((raw) => takeMesh(raw.mesh(rawRegion(region)), this.outputs.length - 1));
  }

  /** Where a ray first meets the surface within `length`. */
  raycast(origin: readonly number[], direction: readonly number[], length: number): Hit | undefined {
    const [from, along] = [doubles(origin, "`origin`"), doubles(direction, "`direction`")];
    const hit = this.call((raw) => raw.raycast(from, along, checkNumber(length, "`length`")));
    return hit === undefined ? hit : (fromJson(hit) as Hit);
  }

  /** Points that keep their distance: in the plane of a 2D region, or on the surface in a 3D one. */
  scatter(region: Region, { spacing, density, seed = 0 }: ScatterOptions): ScatteredPoints {
    const [apart, exactSeed] = [checkNumber(spacing, "`spacing`"), checkSeed(seed)];
    const output = density === undefined ? density : checkText(density, "`density`");
    return this.call((raw) => takePoints(raw.scatter(rawRegion(region), apart, output, exactSeed)));
  }

  /** The milliseconds that `repeats` fills of all outputs take, after one that warms up. */
  time(region: Region, repeats = 1): number {
    return this.call((raw) => {
      raw.fill_outputs(rawRegion(region));
      const start = performance.now();
      for (let done = 0; done < repeats; done++) raw.fill_outputs(rawRegion(region));
      return performance.now() - start;
    });
  }

  /** How the region would be computed, for people to read. */
  explain(region: Region): string {
    return this.call((raw) => raw.explain(rawRegion(region)));
  }

  /** Functions for your own shader. Their names start with `prefix`, by default `stack`, and take 3D positions by default. */
  toShader(
    language: "glsl" | "wgsl" | "hlsl",
    { prefix = "stack", dimensions = 3 }: { prefix?: string; dimensions?: 2 | 3 } = {},
  ): string {
    if (dimensions !== 2 && dimensions !== 3) throw new NoiseloomError("`dimensions` must be 2 or 3");
    return this.call((raw) =>
      raw.to_shader(checkText(language, "`language`"), checkText(prefix, "`prefix`"), dimensions === 2),
    );
  }

  /** A Rust function that builds the stack, with its settings but not its data. */
  toRust(): string {
    return this.call((raw) => raw.to_rust());
  }
}
