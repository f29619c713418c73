// The types of node that a file can use: the catalogue's, with the shorthands of the format.

import { catalogue, letters } from "../catalogue.js";
import type { Key, NodeType, Value, ValueType } from "../catalogue.js";

export const INPUT = { type: { kind: "input" }, takes: "a node or a number" } as const;

function keyword(name: string, help: string, choices: Record<string, string>, fallback: string): Key {
  const type: ValueType = {
    kind: "keyword",
    choices: Object.entries(choices).map(([name, help]) => ({ name, aliases: [], help })),
  };
  const takes = `one of ${Object.keys(choices)
    .map((choice) => `\`${choice}\``)
    .join(", ")}`;
  return { name, help, type, takes, required: false, default: fallback };
}

const inPlane = (plane: string): string => `2D noise in the plane ${plane}.`;

/** What a node of any type may have, beside its `type`. */
export const COMMON_KEYS: Key[] = [
  keyword(
    "axes",
    "The axes that the node and its inputs vary along.",
    { xyz: "No restriction.", xy: inPlane("xy"), xz: inPlane("xz"), yz: inPlane("yz") },
    "xyz",
  ),
  {
    name: "range",
    help: "What integer images span, if the node is an output.",
    type: { kind: "numbers", count: [2, 2] },
    takes: "2 numbers",
    required: false,
    rule: "must be rising",
  },
];

const PRESET = keyword(
  "preset",
  "Gives `strength` and `frequency`, where they are left out.",
  { default: "A warp of middling strength.", subtle: "A weak, fine warp.", extreme: "A strong, coarse warp." },
  "default",
);

const EXPR: NodeType = {
  name: "expr",
  group: "arithmetic",
  help: "An expression of numbers, names and functions, such as `hills * 40 - y`.",
  keys: [{ name: "value", help: "The expression.", required: true, ...INPUT }],
};

let types: Map<string, NodeType> | undefined;

/** By the `letters` of their names. */
export function builtInTypes(): ReadonlyMap<string, NodeType> {
  const inFile = (type: NodeType): [string, NodeType] => [
    letters(type.name),
    { ...type, keys: [...type.keys, ...(type.name === "warp" ? [PRESET] : []), ...COMMON_KEYS] },
  ];
  types ??= new Map([EXPR, ...catalogue().filter((type) => type.name !== "param")].map(inFile));
  return types;
}

/** Whether a function of this name would hide a built-in one. Expressions also have the shading languages' names. */
export function isBuiltIn(name: string): boolean {
  return builtInTypes().get(letters(name))?.name === name || ["pow", "mod", "mix"].includes(name);
}

/** The side of a new grid of data. */
const GRID_SIDE = 256;

/** A value that a required key takes, for a node with this name. */
export function standIn(type: ValueType, node: string): Value {
  const rising = (length: number): number[] => Array.from({ length }, (_, index) => index);
  switch (type.kind) {
    case "input":
    case "seed":
    case "other":
      return 0;
    case "inputs":
      return rising(Math.max(type.count[0], 1)).fill(0);
    case "numbers":
      return rising(type.count[0]);
    case "points":
      return rising(type.count[0]).map((at) => [at, at]);
    case "places":
      return rising(type.count[0]).map(() => rising(type.length[0]));
    case "tables":
      return [standIns(type.keys, node)];
    case "text":
      return node;
    case "flag":
      return false;
    case "keyword":
      return type.choices[0]?.name ?? "";
    case "size":
      return [GRID_SIDE, GRID_SIDE];
    case "periods":
      return [0];
    case "vector":
      return [1, 1, 1];
    case "whole":
      return Math.max(type.range[0], 1);
    case "number":
      return Math.min(Math.max(type.low ?? 1, 1), type.high ?? Infinity);
  }
}

export function standIns(keys: readonly Key[], node: string): Record<string, Value> {
  return Object.fromEntries(keys.filter((key) => key.required).map((key) => [key.name, standIn(key.type, node)]));
}
