// What a stack is asked, and what it answers.

import { NoiseloomError, checkNumbers } from "./engine.js";
import * as wasm from "./wasm/engine.js";

/** The level of detail: every octave, those that the region's step can show, or those that this spacing can. */
export type Lod = "off" | "auto" | number;

export type Plane = "xy" | "xz" | "yz";

/** A whole number from 0 to 2^64 - 1. From 2^53 up it must be a `bigint` or decimal text. */
export type Seed = bigint | number | string;

/** What changes without compiling again. */
export interface Settings {
  seed?: Seed;
  params?: Record<string, number>;
  lod?: Lod;
  /** Of 2D requests. */
  plane?: Plane;
  /** The values of grids, with the first axis fastest. */
  data?: Record<string, Float32Array>;
}

/** A grid of 2 or 3 dimensions. Sample `i` is at `origin + i * step`, and the first axis runs fastest. */
export interface Region {
  origin: readonly number[];
  size: readonly number[];
  step: number | readonly number[];
  /** In place of the stack's. */
  lod?: Lod;
}

export interface Mesh {
  origin: [number, number, number];
  /** Three numbers for each vertex, from `origin`. */
  positions: Float32Array<ArrayBuffer>;
  normals: Float32Array<ArrayBuffer>;
  /** Three vertices for each triangle. */
  indices: Uint32Array<ArrayBuffer>;
  /** For each output after the first, its value at each vertex. */
  attributes: Float32Array<ArrayBuffer>[];
}

export interface Hit {
  position: [number, number, number];
  distance: number;
  normal: [number, number, number];
  /** Whether the ray goes from air into solid. */
  enters: boolean;
}

export interface ScatterOptions {
  /** The least distance between points. */
  spacing: number;
  /** The output that gives the share of points to keep. */
  density?: string;
  seed?: Seed;
}

export interface ScatteredPoints {
  /** As many numbers for each point as the region has dimensions. */
  positions: Float64Array;
  /** Three numbers for each point. */
  normals: Float32Array;
  ids: BigUint64Array;
  /** The outputs, side by side for each point. In 3D they leave out the first, which is the density. */
  values: Float32Array;
}

export function checkSeed(seed: Seed): bigint {
  const isExact = typeof seed !== "number" || Number.isSafeInteger(seed);
  if (isExact && /^\d{1,20}$/.test(String(seed)) && BigInt(seed) < 2n ** 64n) return BigInt(seed);
  const advice = isExact ? "" : "; from 2^53 up, pass a bigint";
  throw new NoiseloomError(`the seed must be a whole number from 0 to 2^64 - 1, not ${String(seed)}${advice}`);
}

export function doubles(numbers: unknown, what: string): Float64Array {
  return numbers instanceof Float64Array ? numbers : Float64Array.from(checkNumbers(numbers, what));
}

/** The call of the module that takes the result also frees it. */
export function rawRegion(region: Region): wasm.RawRegion {
  if (typeof region !== "object" || region === null)
    throw new NoiseloomError("a region needs `origin`, `size` and `step`");
  const { step, lod } = region;
  const origin = doubles(region.origin, "`origin`");
  const steps = typeof step === "number" ? origin.map(() => step) : doubles(step, "`step`");
  return new wasm.RawRegion(origin, doubles(region.size, "`size`"), steps, lod === undefined ? lod : String(lod));
}

/** The glue copies each array out of the module's memory, but does not say so in its types. */
export function own(values: Float32Array): Float32Array<ArrayBuffer> {
  return values as Float32Array<ArrayBuffer>;
}

export function takeMesh(arrays: wasm.RawArrays, attributes: number): Mesh {
  const { places, offsets, normals, indices, values } = arrays;
  arrays.free();
  return {
    origin: [...places] as Mesh["origin"],
    positions: own(offsets),
    normals: own(normals),
    indices: indices as Mesh["indices"],
    attributes: Array.from({ length: attributes }, (_, output) => values.filter((_, at) => at % attributes === output)),
  };
}

export function takePoints(arrays: wasm.RawArrays): ScatteredPoints {
  const { places, normals, ids, values } = arrays;
  arrays.free();
  return { positions: places, normals, ids, values };
}
