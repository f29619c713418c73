// Finds the node that a problem's line and column are in.

import { NoiseloomError, engine, plainProblem } from "../engine.js";
import type { Place, Problem, RawProblem } from "../engine.js";
import * as wasm from "../wasm/engine.js";
import { readFile } from "./file.js";
import type { StackFile } from "./file.js";
import { extentOf, lineCounter, lineEnd, lineStart, startOf } from "./lines.js";
import type { Item } from "./toml.js";

function offsetOf(text: string, line: number, column: number): number {
  let at = lineStart(text, 0);
  for (let passed = 1; passed < line; passed++) at = lineEnd(text, at);
  return at + [...text.slice(at, lineEnd(text, at))].slice(0, column - 1).join("").length;
}

function ownerAt(file: StackFile, { file: imported, line, column = 1 }: Place): Pick<Problem, "node" | "scope"> {
  if (imported !== undefined || line === undefined) return {};
  const [{ text, root }, at] = [file, offsetOf(file.text, line, column)];
  const end = (piece: Item): number =>
    piece.values.length > 0 && !piece.isValue ? (piece.values.at(-1)?.end ?? 0) : extentOf(text, piece).end;
  const holds = (item: Item): boolean => item.pieces.some((piece) => startOf(text, piece) <= at && at <= end(piece));
  const scope = root.entries("functions").find(holds)?.name as string | undefined;
  const node = [...file.nodes(scope), ...root.entries("params")].find(holds)?.name as string | undefined;
  return { ...(node === undefined ? {} : { node }), ...(scope === undefined ? {} : { scope }) };
}

/** How the compiler's messages start: a type, and the first 80 characters of a label with Rust's escapes. */
const LABELLED = /^\w+ "((?:[^"\\]|\\.)*)": /;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0" };

/** The node that a message of the compiler names. A label may also be `function.node` or `biome.value`. */
function labelledIn(message: string, text: string): Pick<Problem, "node" | "scope" | "line" | "column"> {
  const label = LABELLED.exec(message)?.[1]?.replace(/\\u\{(\w+)\}|\\(.)/g, (_, code?: string, mark: string = "") =>
    code ? String.fromCodePoint(parseInt(code, 16)) : (ESCAPES[mark] ?? mark),
  );
  const file = label === undefined ? undefined : readFile(text);
  if (label === undefined || !file) return {};
  const [scope = "", ...rest] = label.split(".");
  const own = file.declared(file.resolve(label).source);
  const item = own ?? file.declared(rest.join("."), scope);
  if (!item) return {};
  const { start } = extentOf(text, item);
  const place = { line: lineCounter(text)(start), column: start - lineStart(text, start) + 1 };
  return { node: String(item.name), ...(own ? {} : { scope }), ...place };
}

/** A problem of this text with its node: the first on the way from the fault out through the calls. */
export function locate(raw: RawProblem, text: string): Problem {
  if (!raw.places) return { ...plainProblem(raw), ...labelledIn(raw.message, text) };
  const file = readFile(text);
  const owners = file ? raw.places.map((place) => ownerAt(file, place)) : [];
  return { ...plainProblem(raw), ...(owners.find((owner) => owner.node !== undefined) ?? owners[0]) };
}

/** Why a text has no tree, in the loader's words. */
export function syntaxProblem(text: string): Problem {
  try {
    engine(() => wasm.RawGraph.load(text, { read: () => "" }, []).free());
  } catch (error) {
    if (error instanceof NoiseloomError) return error.toJSON();
    throw error;
  }
  // Only the loader reads a bare number past the limit of TOML.
  return plainProblem({ message: "a whole number from 2^63 up must be in quotes" });
}
