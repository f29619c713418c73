// The cards and wires that stand for an outline.
import type { Input, NodeType, Outline, OutlineNode, Path, Position, Read, Value } from "noiseloom";
import type { Analysis } from "../document/worker";
import { textOf } from "../inspector/values";
import { huesOf } from "./groups";
import { layOut, placeAmong } from "./layout";

export interface Port {
  id: string;
  label: string;
  /** The card that its wire comes from. */
  from?: string;
  /** The name that its wire carries: that of the card, or one such as `biome.top` or `lib.height`. */
  carries?: string;
  /** What a new wire does. A port without this shows what a function that the node calls reads. */
  joins?: {
    path: Path;
    /** It takes the place of this name in an expression. */
    replacing?: string;
    /** It is added to this expression. */
    extending?: string;
    /** That expression is one name, which may need quotes in a sum. */
    isName?: boolean;
    /** It is this key of a new table. */
    tableKey?: string;
  };
}

export interface Card {
  name: string;
  title: string;
  kind: "node" | "result" | "parameter" | "argument" | "import" | "outer node";
  type: string;
  hue?: number;
  summary: string;
  comment: string;
  ports: Port[];
  /** The file or function that is shown defines it, so it can be renamed, copied and removed. */
  isOwn: boolean;
  isOutput: boolean;
  hasPicture: boolean;
}

export interface Wire {
  from: string;
  to: string;
  port: Port;
}

export interface Diagram {
  cards: Card[];
  wires: Wire[];
  positions: ReadonlyMap<string, Position>;
  /** Where cards stand while the file has no position for them. */
  unstored: ReadonlyMap<string, Position>;
}

/** The card of a function's value. */
const RESULT = "@value";
/** A node with more inputs shows those deep in its lists and tables only if they have a wire. */
const MOST_IDLE_PORTS = 6;
const LONGEST_LABEL = 200;

/** The name by which edits know a card's node. */
export const nodeName = (card: string): string => (card === RESULT ? "" : card);

/** Imports have names of their own, which a node may share. */
const importCard = (name: string): string => `@import ${name}`;
const cardOf = (read: Read): string => (read.kind === "import" ? importCard(read.source) : read.source);

/** The nodes of the file or of a function, by the names of their cards. */
export function nodesIn(outline: Outline, scope?: string): Map<string, OutlineNode> {
  const owner = outline.functions.find((it) => it.name === scope);
  const nodes = new Map((owner ?? outline).nodes.map((node) => [node.name, node]));
  return owner ? nodes.set(RESULT, owner.result) : nodes;
}

/** "source" for a key, "source 2" in the second layer, and "plains top" in the table of a biome. */
function labelOf(path: Path): string {
  const [keys, index] = [path.filter((part) => typeof part === "string"), path.find((part) => typeof part === "number")];
  return index === undefined ? keys.slice(-2).join(" ") : `${keys.at(-1)} ${index + 1}`;
}

function portsOfInput({ path, value, isName, reads }: Input, node: OutlineNode): Port[] {
  const id = JSON.stringify(path);
  const isFormula = node.type === "expr";
  const wired = reads.filter((read) => read.kind !== "coordinate" && read.kind !== "unknown");
  const ports = [...new Map(wired.map((read) => [read.name, read])).values()].map((read): Port => {
    const wire = { from: cardOf(read), carries: read.name };
    if (isName && !isFormula) return { id, label: labelOf(path), ...wire, joins: { path } };
    const label = isFormula ? read.name : `${labelOf(path)}: ${read.name}`;
    return { id: id + read.name, label, ...wire, joins: { path, replacing: isName ? undefined : read.name } };
  });
  // A wire never wipes out a formula that the user typed.
  const isTyped = typeof value === "string" && !isName && value.trim() !== "0";
  if (isFormula && isTyped) return [...ports, { id, label: "+", joins: { path, extending: value } }];
  if (isFormula && isName && ports.length > 0) return [...ports, { id, label: "+", joins: { path, extending: String(value), isName } }];
  if (ports.length > 0) return ports;
  return [{ id, label: labelOf(path), joins: { path, extending: isTyped ? value : undefined } }];
}

/** The ports that make a list of inputs or tables longer. */
function growingPorts(node: OutlineNode, type?: NodeType): Port[] {
  return (type?.keys ?? []).flatMap(({ name, type: takes }): Port[] => {
    const list = node.values[name];
    if (!Array.isArray(list) || (takes.kind !== "inputs" && takes.kind !== "tables")) return [];
    const tableKey = takes.kind === "tables" ? takes.keys.find((key) => key.type.kind === "input")?.name : undefined;
    return [{ id: `+${name}`, label: `+ ${name}`, joins: { path: [name, list.length], tableKey } }];
  });
}

function portsOf(node: OutlineNode, type?: NodeType): Port[] {
  const isCrowded = node.inputs.length > MOST_IDLE_PORTS;
  const ports = node.inputs
    .flatMap((input) => portsOfInput(input, node))
    .filter((port) => !isCrowded || port.from !== undefined || port.joins?.path.length === 1);
  const wired = new Set(ports.map((port) => port.from));
  const indirect = node.reads.filter((name) => !wired.has(name) && name !== node.name);
  return [...ports, ...indirect.map((from) => ({ id: `(${from})`, label: from, from })), ...growingPorts(node, type)];
}

function summaryOf(node: OutlineNode): string {
  if (node.type === "expr") return textOf(node.values.value);
  const wired = new Set(node.inputs.filter(({ isName, path }) => isName && path.length === 1).map((input) => input.path[0]));
  const describe = ([key, value]: [string, Value]): string[] => {
    if (wired.has(key)) return [];
    if (typeof value === "object" && Object.values(value).some((it) => typeof it === "object")) return [`${Object.keys(value).length} ${key}`];
    return [typeof value === "string" ? value : `${key} ${textOf(value)}`];
  };
  return Object.entries(node.values).flatMap(describe).join(" · ");
}

function sourceCard(name: string, kind: Card["kind"], summary: string, title = name): Card {
  const plain = { comment: "", ports: [], isOwn: false, isOutput: false, hasPicture: false };
  return { ...plain, name, title, kind, type: kind, summary };
}

function cardsOf({ outline, types }: Analysis, scope?: string): Card[] {
  const owner = outline.functions.find((it) => it.name === scope);
  const typesByName = new Map(types.map((type) => [type.name, type]));
  const hues = huesOf(types);
  const nodes = [...nodesIn(outline, scope)].map(([name, node]): Card => {
    const type = typesByName.get(node.type);
    return {
      name,
      title: name === RESULT ? "value" : name,
      kind: name === RESULT ? "result" : "node",
      type: node.type,
      hue: type && hues.get(type.group),
      summary: summaryOf(node).slice(0, LONGEST_LABEL),
      comment: node.comment,
      ports: portsOf(node, type),
      isOwn: name !== RESULT,
      isOutput: owner ? name === RESULT : outline.outputs.includes(name),
      hasPicture: !owner,
    };
  });
  const shared = [
    ...outline.params.map((it) => ({ ...sourceCard(it.name, "parameter", textOf(it.default)), isOwn: !owner })),
    ...outline.imports.map((it) => sourceCard(importCard(it.name), "import", it.path, it.name)),
  ];
  const read = new Set(nodes.flatMap((card) => card.ports.map((port) => port.from)));
  const others = owner
    ? [
        ...owner.arguments.map((it) => sourceCard(it.name, "argument", textOf(it.default))),
        ...[...shared, ...outline.nodes.map((it) => sourceCard(it.name, "outer node", it.type))].filter((it) => read.has(it.name)),
      ]
    : shared;
  // Where a name is given twice, the first has the card.
  const seen = new Set<string>();
  return [...nodes, ...others].filter(({ name }) => !seen.has(name) && seen.add(name));
}

/** Cards that did not change since `last` are the same objects, and stay where they were. */
export function diagramOf(analysis: Analysis, scope: string | undefined, last: Diagram): Diagram {
  const lastCards = new Map(last.cards.map((card) => [JSON.stringify(card), card]));
  const cards = cardsOf(analysis, scope).map((card) => lastCards.get(JSON.stringify(card)) ?? card);
  const names = new Set(cards.map((card) => card.name));
  const wires = cards.flatMap(({ name, ports }) =>
    ports.flatMap((port) => (port.from !== undefined && names.has(port.from) ? [{ from: port.from, to: name, port }] : [])),
  );

  const { outline } = analysis;
  const stored = (outline.functions.find((it) => it.name === scope) ?? outline).positions;
  const known = (unstored: Diagram["unstored"]): Map<string, Position> =>
    new Map([...unstored, ...stored].filter(([name]) => names.has(name)));
  let { unstored } = last;
  if (known(unstored).size < cards.length) {
    const isPlaced = cards.some((card) => stored.has(card.name));
    unstored = new Map([...unstored, ...(isPlaced ? placeAmong(cards, wires, known(unstored)) : layOut(cards, wires))]);
  }
  return { cards, wires, positions: known(unstored), unstored };
}
