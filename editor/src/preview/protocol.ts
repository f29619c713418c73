// What the page and its workers say to each other.
import type { Files, Lod, Problem } from "noiseloom";
import type { Style } from "./paint";
import type { Camera, Grid, Section } from "./space";

export interface PreviewSource {
  text: string;
  /** Imports and data grids. A new object means that they have changed. */
  files: Files;
}

/** Each overrides that of the file. */
export interface PreviewSettings {
  seed?: bigint | number | string;
  lod?: Lod;
  params?: Record<string, number>;
}

/** One state of the document. Later ones have higher ids. */
export interface Revision extends PreviewSource {
  id: number;
  settings: PreviewSettings;
}

export type Mode = "map" | "heightfield" | "mesh";

/** How to show a node, unless the user chooses otherwise. */
export interface Survey {
  /** What sort of field it is. While that stays the same, edits leave the section and the camera alone. */
  nature: string;
  mode: Mode;
  section: Section;
  camera: Camera;
  style: Style;
  /** Solid below and air above, or a planet. */
  hasGround: boolean;
}

/** Triangles that fit a cube from -1 to 1. */
export interface Geometry {
  /** Each has `VERTEX_LENGTH` floats. */
  vertices: Float32Array;
  indices: Uint32Array;
  /** That of a sphere around the origin that holds them. */
  radius: number;
}

/** A position, a normal, a colour, and a number that cuts the surface away where it falls below 0. */
export const VERTEX_LENGTH = 10;

export interface Surface {
  node: string;
  section: Section;
  camera: Camera;
  style: Style;
  /** Cells along a side. */
  detail: number;
  /** The identity of the values that the page has already, which then are not computed. */
  known?: string;
}

export interface Jobs {
  /** Loads and compiles the file's outputs. */
  check: { job: object; result: { output: string | undefined; fingerprint: string } };
  /** There is no new survey if all that one rests on, its basis, is `known`. */
  survey: {
    job: { node: string; previous?: Survey; ofOutput?: Survey; known?: string };
    result: { basis: string; survey?: Survey };
  };
  /** The values are those of the padded grid. An identity is the same wherever a node's values are. */
  grid: {
    job: { node: string; section: Section; grid: Grid; known?: string };
    result: { identity: string; values?: Float32Array };
  };
  heightfield: { job: Surface; result: { identity: string; geometry?: Geometry; values?: Float32Array } };
  mesh: Jobs["heightfield"];
  still: { job: { width: number; height: number }; result: { image: ImageData } | { geometry: Geometry; zoom: number } };
  /** The nodes that `node` depends on, and itself. */
  ancestry: { job: { node: string }; result: string[] };
  /** A node's milliseconds beyond those of its inputs, where the output is shown. */
  time: { job: { node: string; ofOutput: Survey }; result: number };
}

export type Kind = keyof Jobs;
export type Job<K extends Kind = Kind> = { [Each in K]: { kind: Each } & Jobs[Each]["job"] }[K];
export type Result<K extends Kind = Kind> = Jobs[K]["result"];

export type Request =
  | { module: WebAssembly.Module }
  /** The worker keeps the revision and the files that it was last sent. */
  | { job: Job; revision?: Omit<Revision, "files">; files?: Files };

/** After a crash, as from a lack of memory, the worker cannot go on. */
export type Reply = { isReady: true } | { result: Result } | { problem: Problem; hasCrashed: boolean };
