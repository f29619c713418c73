// All that the editor asks of the library, other than pictures. It runs in a worker, since a file may be costly.
import * as library from "noiseloom";
import type { NodeType, Outline, Param, Problem } from "noiseloom";
import { findStacks, gather, needed, needsOf, readStack, utf16Imports, type Need } from "../files/gather";
import { GRID_EXTENSIONS } from "../files/paths";
import type { Attachments } from "./state";

export type Language = "glsl" | "wgsl" | "hlsl" | "rust";

/** What a text holds, and what is wrong with it. */
export interface Analysis {
  outline: Outline;
  /** The outline had too many nodes or wires to draw, and they were left out. */
  isTooLarge: boolean;
  types: NodeType[];
  /** The catalogue's type for a parameter, which in a file is no node. */
  parameterType?: NodeType;
  /** With those of imported files. Undefined if the text does not load. */
  params?: Param[];
  needs: Need[];
  problem?: Problem;
  warnings: Problem[];
}

const MOST_NODES = 1000;
const MOST_INPUTS = 8000;
const MOST_WIRES = 4000;
const MOST_WARNINGS = 100;

function isTooLarge({ nodes, params, functions, imports }: Outline): boolean {
  const all = [...nodes, ...functions.flatMap((it) => [...it.nodes, it.result])];
  const cards = all.length + params.length + imports.length + functions.flatMap((it) => it.arguments).length;
  // A call has a wire for each name that its function reads, so a short file can have very many.
  const wires = all.reduce((sum, node) => sum + node.reads.length, 0);
  const inputs = all.flatMap((node) => node.inputs).reduce((sum, input) => sum + Math.max(1, input.reads.length), 0);
  return cards > MOST_NODES || inputs > MOST_INPUTS || wires > MOST_WIRES;
}

/** A stack loads without its grids, but has no values until they are there. */
function missingGrid({ nodes }: Outline, needs: Need[]): Problem | undefined {
  const grid = needs.find((need) => need.kind === "grid" && need.file === undefined);
  if (!grid) return undefined;
  const node = nodes.find((it) => it.type === "data" && it.values.name === grid.name);
  const reason = `the grid "${grid.name}" needs a file with its values: ${GRID_EXTENSIONS.join(", ")}`;
  return { message: reason, reason, node: node?.name, line: node?.line };
}

let parameterType: NodeType | undefined;

function analyse(text: string, files: Attachments): Analysis {
  const whole = library.outline(text);
  const tooLarge = isTooLarge(whole);
  const outline = tooLarge ? { ...whole, nodes: [], params: [], functions: [], imports: [], positions: new Map() } : whole;
  parameterType ??= library.catalogue().find((type) => type.name === "param");
  const found = { outline, isTooLarge: tooLarge, types: library.fileTypes(outline), parameterType, needs: needsOf(whole, files) };
  try {
    const graph = library.Graph.load(text, { files });
    const [params, warnings] = [tooLarge ? [] : graph.params, graph.idleSettings().slice(0, MOST_WARNINGS)];
    graph.free();
    return { ...found, params, warnings, problem: missingGrid(whole, found.needs) };
  } catch (error) {
    if (!(error instanceof library.NoiseloomError)) throw error;
    return { ...found, problem: error.toJSON(), warnings: [] };
  }
}

/** The engine's own values of a curve at these inputs. */
function sampleCurve(points: number[][], inputs: number[]): Float32Array {
  const graph = library.Graph.build({ curve: library.node("curve", { value: library.node("x"), points }) });
  const stack = graph.compile();
  const values = stack.fillPoints(inputs.flatMap((input) => [input, 0]), 2);
  stack.free();
  graph.free();
  return values;
}

function exportCode(text: string, files: Attachments, language: Language, dimensions: 2 | 3, output?: string): string {
  const stack = library.Stack.load(text, { files, outputs: output === undefined ? undefined : [output] });
  const code = language === "rust" ? stack.toRust() : stack.toShader(language, { dimensions });
  stack.free();
  return code;
}

const { edit, freeName, copy, paste, encodeFile } = library;
const emptyStack = (): string => library.EMPTY_STACK;
const outputsOf = (text: string): string[] => library.outline(text).outputs;
const calls = {
  analyse, sampleCurve, exportCode, emptyStack, outputsOf, edit, freeName, copy, paste, encodeFile,
  findStacks, gather, needed, readStack, utf16Imports,
};

export type Calls = typeof calls;
export interface Request {
  id: number;
  name: keyof Calls;
  args: unknown[];
}
export type Reply = { id: number; result: unknown } | { id: number; error: string };

const ready = library.init();

onmessage = async ({ data: { id, name, args } }: MessageEvent<Request>) => {
  try {
    await ready;
    const result = await (calls[name] as (...args: unknown[]) => unknown)(...args);
    postMessage({ id, result } satisfies Reply);
  } catch (error) {
    postMessage({ id, error: error instanceof Error ? error.message : String(error) } satisfies Reply);
  }
};
