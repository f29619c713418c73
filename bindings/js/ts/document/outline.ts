// What a stack file holds, as plain data.

import type { NodeType, Range, Value } from "../catalogue.js";
import { letters } from "../catalogue.js";
import type { Problem } from "../engine.js";
import type { Lod } from "../requests.js";
import { readFile } from "./file.js";
import type { Read, StackFile } from "./file.js";
import { commentAbove, commentText, extentOf, lineCounter } from "./lines.js";
import { positionsIn } from "./positions.js";
import type { Position } from "./positions.js";
import { syntaxProblem } from "./problems.js";
import type { Item, Path } from "./toml.js";
import { builtInTypes } from "./types.js";

export type { Read };

/** A place of a node that takes a number, a name or an expression. */
export interface Input {
  path: Path;
  /** It has none if the file leaves it out. */
  value?: Value;
  /** Whether the value is exactly one name: a plain wire. */
  isName: boolean;
  /** Each name once. */
  reads: Read[];
}

export interface OutlineNode {
  name: string;
  /** Its name in `fileTypes`, or as it is written if it is not there. A `noise` with `w` is a `noise_4d`. */
  type: string;
  /** All keys but `type`, as they are written. */
  values: Record<string, Value>;
  inputs: Input[];
  /** The nodes and parameters that it reads, also through the functions that it calls. */
  reads: string[];
  /** Further names that it defines, such as `biome.top`. */
  members: string[];
  line: number;
  endLine: number;
  /** The comment lines right above it, without their `#`. */
  comment: string;
  position?: Position;
}

export interface OutlineParam {
  name: string;
  default?: number;
  range?: Range;
  line: number;
  position?: Position;
}

export interface OutlineFunction {
  name: string;
  arguments: { name: string; default?: Value }[];
  /** The function as a type of node. Each argument takes what the function uses it for. */
  type: NodeType;
  nodes: OutlineNode[];
  /** Its value as a node with the empty name, by which edits know it too. A plain input is an `expr`. */
  result: OutlineNode;
  value?: Value;
  line: number;
  comment: string;
  /** Every position that is stored in its scope. */
  positions: Map<string, Position>;
}

export interface Outline {
  /** Why the text is not TOML. The outline is then empty. Only loading finds other faults. */
  error?: Problem;
  /** The comment that starts the file. */
  comment: string;
  seed: bigint;
  lod: Lod;
  outputs: string[];
  nodes: OutlineNode[];
  params: OutlineParam[];
  functions: OutlineFunction[];
  imports: { name: string; path: string; line: number }[];
  /** The names of the grids that its `data` nodes read. */
  data: string[];
  /** Every stored position, also those with ids that are no node's. */
  positions: Map<string, Position>;
}

function numberOf(item: Item | undefined): number | undefined {
  return item?.kind === "whole" || item?.kind === "number" ? Number(item.value) : undefined;
}

/** Describes a node of the file or of a function, whose value has the empty name. */
function describer(
  file: StackFile,
  scope: string | undefined,
  lineOf: (at: number) => number,
): (node: Item) => OutlineNode {
  const positions = positionsIn(file, scope);
  return (node) => {
    const isFunction = node.parent?.name === "functions";
    const written = (isFunction && node.at("value")) || node;
    const [name, extent] = [
      node.parent === file.root.at(...file.nodesPath(scope)) ? String(node.name) : "",
      extentOf(file.text, written),
    ];
    const inputs = file.slotsOf(node, scope).map((slot): Input => {
      const references = file.referencesIn(slot);
      const reads = new Map(references.map(({ name, kind, source }) => [name, { name, kind, source }]));
      return {
        path: slot.path,
        value: slot.item?.value,
        isName: references[0]?.isWhole ?? false,
        reads: [...reads.values()],
      };
    });
    const reads = file.readsOf(node, scope).filter((read) => read.kind === "node" || read.kind === "param");
    const keys = node.isTable
      ? node.children.filter((it) => (isFunction ? it.name === "value" : it.name !== "type"))
      : [];
    return {
      name,
      type: file.typeOf(node)?.name ?? node.at("type")?.text ?? "",
      values: Object.fromEntries(keys.map((it) => [it.name, it.value])),
      inputs,
      reads: [...new Set(reads.map((read) => read.source))],
      members: file.membersOf(node).map((member) => `${name}.${member}`),
      line: lineOf(extent.start),
      endLine: lineOf(extent.end),
      comment: commentText(commentAbove(file.text, written)),
      position: positions.get(name),
    };
  };
}

/** The outline of any text. It does not throw, and needs no imported file. */
export function outline(text: string): Outline {
  const file = readFile(text);
  if (!file) return { ...outline(""), error: syntaxProblem(text) };
  const [{ root }, lineOf, positions] = [file, lineCounter(text), positionsIn(file)];
  const headOf = (item: Item): { name: string; line: number } => ({
    name: String(item.name),
    line: lineOf(extentOf(text, item).start),
  });
  const params = root.entries("params").map((item): OutlineParam => {
    const [low, high] = [0, 1].map((end) => numberOf(item.at("range", end)));
    const range: Range | undefined = low === undefined || high === undefined ? undefined : [low, high];
    return {
      ...headOf(item),
      default: numberOf(item.at("default")),
      range,
      position: positions.get(String(item.name)),
    };
  });
  const functions = root.entries("functions").map((item): OutlineFunction => {
    const name = String(item.name);
    const describe = describer(file, name, lineOf);
    return {
      ...headOf(item),
      arguments: file.argumentsOf(name).map((it) => ({ name: it.name, default: it.default?.value })),
      type: file.type(name) as NodeType,
      nodes: file.nodes(name).map(describe),
      result: describe(file.resultOf(item)),
      value: item.at("value")?.value,
      comment: commentText(commentAbove(text, item)),
      positions: positionsIn(file, name),
    };
  });
  const tables = [...file.nodes(), ...root.entries("functions").flatMap((it) => file.bodyOf(it))];
  const grids = tables
    .filter((node) => file.typeOf(node) === builtInTypes().get("data"))
    .flatMap((node) => node.at("name")?.text ?? []);
  const [seed, lod] = [root.at("seed"), root.at("lod")];
  const digits = seed?.children.length === 0 && !seed.isTable ? String(seed.value) : "";
  return {
    comment: commentText(/^\ufeff?((?:#(?!@ ).*\r?\n)*)/.exec(text)?.[1] ?? ""),
    seed: /^\d+$/.test(digits) ? BigInt(digits) : 0n,
    lod: numberOf(lod) ?? (letters(lod?.text ?? "") === "auto" ? "auto" : "off"),
    outputs: file.outputs.map((it) => it.text ?? ""),
    nodes: file.nodes().map(describer(file, undefined, lineOf)),
    params,
    functions,
    imports: root.entries("imports").map((item) => ({ ...headOf(item), path: item.text ?? "" })),
    data: [...new Set(grids)],
    positions,
  };
}

/**
 * The types that a file can use: `expr`, those of the catalogue but `param`, and the outline's functions.
 * Each also has the keys `axes` and `range`, and a warp has `preset`.
 */
export function fileTypes(of?: Outline): NodeType[] {
  const functions = of?.functions.map((it) => it.type) ?? [];
  return [
    ...[...builtInTypes().values()].filter((type) => !functions.some((it) => it.name === type.name)),
    ...functions,
  ];
}
