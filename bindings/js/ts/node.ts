// Nodes that are built by the catalogue's names.

import { NoiseloomError, checkText } from "./engine.js";
import * as wasm from "./wasm/engine.js";

/** What a key takes: a setting, a node or a number for an input, a list, or the table of a layer. */
export type NodeValue =
  boolean | number | bigint | string | Node | readonly NodeValue[] | { readonly [key: string]: NodeValue };

/** A description of a node, which `Graph.build` checks. */
export class Node {
  constructor(
    readonly type: string,
    readonly values: Readonly<Record<string, NodeValue>>,
  ) {}
}

/** A node of a type in the `catalogue`. Keys that are left out have their defaults. */
export function node(type: string, values: Record<string, NodeValue> = {}): Node {
  return new Node(checkText(type, "a node's type"), { ...values });
}

/** A list of tables of lists is the deepest value that any key takes. */
const DEEPEST_VALUE = 4;

/** A value as `read_value` in src/catalogue.rs takes it. */
function tagged(value: unknown, indexOf: (node: Node) => number, depth = 0): object {
  if (value instanceof Node) return { node: indexOf(value) };
  if (typeof value === "number") return { number: Object.is(value, -0) ? "-0" : String(value) };
  if (typeof value === "bigint") return { whole: String(value) };
  if (typeof value === "string") return { text: value };
  if (typeof value === "boolean") return { flag: value };
  if (typeof value !== "object" || value === null || depth > DEEPEST_VALUE) {
    throw new NoiseloomError(`no key takes the value ${String(value)}`);
  }
  const inner = (part: unknown): object => tagged(part, indexOf, depth + 1);
  if (Array.isArray(value)) return { list: Array.from(value, inner) };
  const given = Object.entries(value).filter(([, part]) => part !== undefined);
  return { table: Object.fromEntries(given.map(([key, part]) => [key, inner(part)])) };
}

/** The graph of these outputs. It does not recurse, so a chain of nodes may have any length. */
export function build(outputs: [string, Node][]): wasm.RawGraph {
  const builder = new wasm.RawBuilder();
  const [indices, waited] = [new Map<Node, number>(), new Set<Node>()];
  try {
    for (const [name, output] of outputs) {
      if (!(output instanceof Node)) throw new NoiseloomError(`output ${JSON.stringify(name)} is not a node`);
      const pending = [output];
      for (let next = pending.pop(); next; next = pending.pop()) {
        if (indices.has(next)) continue;
        const missing: Node[] = [];
        const values = tagged(next.values, (input) => indices.get(input) ?? missing.push(input));
        if (missing.length === 0) indices.set(next, builder.node(next.type, JSON.stringify(values)));
        else if (waited.has(next)) throw new NoiseloomError("nodes form a cycle");
        else pending.push(next, ...missing);
        waited.add(next);
      }
      builder.output(name, indices.get(output) ?? 0);
    }
    return builder.finish();
  } finally {
    builder.free();
  }
}
