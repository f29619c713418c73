// The edits of a stack file, each a function from text to text.

import { letters } from "../catalogue.js";
import type { Key, Range, Value } from "../catalogue.js";
import { NoiseloomError, checkNames, checkText, entriesOf } from "../engine.js";
import { checkSeed } from "../requests.js";
import type { Lod, Seed } from "../requests.js";
import type { Files } from "../stack.js";
import { Draft } from "./draft.js";
import { extractFunction } from "./extract.js";
import { readFile } from "./file.js";
import type { Slot, StackFile } from "./file.js";
import {
  checkFree,
  cut,
  declared,
  firstFree,
  isDeclaredIn,
  isTaken,
  remove,
  rename,
  rewiring,
  setOutputs,
} from "./names.js";
import { placing } from "./positions.js";
import type { Position } from "./positions.js";
import { isSame, quoted } from "./spelling.js";
import type { Item, Path } from "./toml.js";
import { standIns } from "./types.js";

/** A `scope` is the name of a function, whose nodes the edit is then about. A `path` starts at the node. */
export type Edit =
  /** Required keys that `values` lacks get stand-ins. In a file with no output, the node becomes it. */
  | { op: "add"; name: string; type: string; values?: Record<string, Value>; position?: Position; scope?: string }
  /** Nodes or parameters. What read them is disconnected. If no output is left, another node becomes it. */
  | { op: "remove"; names: readonly string[]; scope?: string }
  /** A node or a parameter, with all that names it. */
  | { op: "rename"; name: string; to: string; scope?: string }
  /** `undefined` clears a key or an element, and the index after the last appends. Keys that then cannot be given are cleared. */
  | { op: "set"; node: string; path: Path; value: Value | undefined; scope?: string }
  /** The input becomes `from`, or only the name `replacing` in its expression does. A cycle is refused. */
  | { op: "connect"; from: string; node: string; path: Path; replacing?: string; scope?: string }
  /** The input goes back to its default, or to 0. With `from`, only exactly that name in its expression does. */
  | { op: "disconnect"; node: string; path: Path; from?: string; scope?: string }
  | { op: "outputs"; names: readonly string[] }
  | { op: "seed"; seed: Seed }
  | { op: "lod"; lod: Lod }
  /** Adds or changes a parameter. */
  | { op: "param"; name: string; default?: number; range?: Range; position?: Position }
  /** Sets or clears any place, by its path from the top of the file. */
  | { op: "put"; path: Path; value: Value | undefined }
  | { op: "move"; positions: Readonly<Record<string, Position>> | ReadonlyMap<string, Position>; scope?: string }
  /**
   * Nodes become the function `name`. Only one may be read from outside, and it becomes the call.
   * If the file loads, with these `files`, a change of its values is refused.
   */
  | { op: "function"; names: readonly string[]; name: string; files?: Files };

type Of<Op> = Extract<Edit, { op: Op }>;

/** The text of a file with no nodes. */
export const EMPTY_STACK = "version = 1\n";

/** The text after the edits, in which all that they do not concern stays as it was. If one cannot be made, it throws. */
export function edit(text: string, ...edits: Edit[]): string {
  const draft = new Draft(text);
  for (const each of edits) apply(draft, each);
  return draft.file.text;
}

/** `wanted`, or that with a number, as a name that no node, parameter or function has. */
export function freeName(text: string, wanted: string, scope?: string): string {
  const file = readFile(text);
  return firstFree(
    checkText(wanted, "a name"),
    (name) => !!file && (isTaken(file, name, scope) || !!file.root.at("functions", name)),
  );
}

function apply(draft: Draft, edit: Edit): void {
  switch (edit.op) {
    case "add":
      return add(draft, edit);
    case "remove":
      return remove(draft, new Set(checkNames(edit.names, "`names`")), edit.scope);
    case "rename":
      if (declared(draft.file, edit.name, edit.scope).name === edit.to) return;
      checkFree(draft.file, edit.to, edit.scope);
      return rename(draft, new Map([[edit.name, edit.to]]), edit.scope);
    case "set":
      return set(draft, edit);
    case "connect":
      return connect(draft, edit);
    case "disconnect":
      return disconnect(draft, edit);
    case "outputs":
      return setOutputs(draft, [...new Set(checkNames(edit.names, "`names`"))]);
    case "seed": {
      const seed = checkSeed(edit.seed);
      return draft.put(["seed"], seed <= Number.MAX_SAFE_INTEGER ? Number(seed) : seed);
    }
    case "lod":
      return draft.put(["lod"], edit.lod);
    case "param":
      return setParam(draft, edit);
    case "put":
      return draft.put(checkPath(edit.path), edit.value);
    case "move":
      return draft.apply(placing(draft.file, edit.scope, entriesOf(edit.positions)));
    case "function":
      return extractFunction(draft, checkNames(edit.names, "`names`"), edit.name, edit.files);
    default:
      throw new NoiseloomError(`unknown edit ${JSON.stringify((edit as Edit).op)}`);
  }
}

function checkPath(path: Path): Path {
  if (!Array.isArray(path) || path.length === 0) throw new NoiseloomError("a path must be a list of at least one key");
  return path;
}

function keysOf(file: StackFile, type: string): Key[] {
  const keys = file.type(checkText(type, "a type"))?.keys;
  // What an imported function takes is in another file.
  if (!keys && file.resolve(type).kind !== "import") throw new NoiseloomError(`unknown type ${quoted(type)}`);
  return keys ?? [];
}

function add(draft: Draft, { name, type, values = {}, position, scope }: Of<"add">): void {
  const { file } = draft;
  if (scope !== undefined && !file.root.at("functions", scope))
    throw new NoiseloomError(`the file has no function ${quoted(scope)}`);
  checkFree(file, name, scope);
  draft.put([...file.nodesPath(scope), name], { type, ...standIns(keysOf(file, type), name), ...values });
  if (scope === undefined && !file.root.at("output")) setOutputs(draft, [name]);
  if (position) draft.apply(placing(draft.file, scope, [[name, position]]));
}

/** The node that an edit is about. In a function, the empty name is that of its value. */
function nodeAt(file: StackFile, name: string, scope: string | undefined): Item {
  const owner = name === "" && scope !== undefined ? file.root.at("functions", scope) : undefined;
  return owner ? file.resultOf(owner) : declared(file, name, scope);
}

function set(draft: Draft, { node, path, value, scope }: Of<"set">): void {
  const [[changed], before] = [checkPath(path), nodeAt(draft.file, node, scope)];
  if (before.parent?.name === "functions" && changed !== "value" && value !== undefined) {
    // A plain input has no other keys.
    draft.put([...before.path, "value"], { type: "expr", value: before.at("value")?.value ?? 0 });
  }
  const table = nodeAt(draft.file, node, scope).path;
  if (isSame(draft.file.root.at(...table, ...path)?.value, value)) return;
  if (changed === "type") return retype(draft, table, checkText(value, "a type"));
  draft.put([...table, ...path], value);

  const keys = draft.file.typeOf(nodeAt(draft.file, node, scope))?.keys ?? [];
  const setting = keys.find((key) => key.name === changed);
  const choices = setting?.type.kind === "keyword" ? setting.type.choices : [];
  const word = value ?? setting?.default;
  // Text that is no keyword is an argument, or a typing mistake, and neither is a reason to drop anything.
  const choice = choices.find((it) =>
    [it.name, ...it.aliases].some((name) => typeof word === "string" && letters(name) === letters(word)),
  );
  for (const { name, condition } of keys) {
    if (condition?.key !== changed || !condition) continue;
    const fails = condition.keyword === undefined ? value === undefined : choice && choice.name !== condition.keyword;
    if (fails) draft.put([...table, name], undefined);
  }
}

/** Changes a node's type. It keeps the keys that the new type has too. */
function retype(draft: Draft, table: Path, type: string): void {
  const keys = keysOf(draft.file, type);
  const old = (draft.file.root.at(...table)?.children ?? []).filter((it) => keys.some((key) => key.name === it.name));
  draft.put(table, {
    type,
    ...standIns(keys, String(table.at(-1))),
    ...Object.fromEntries(old.map((it) => [it.name, it.value])),
  });
}

function slotAt(file: StackFile, node: Item, path: Path, scope: string | undefined): Slot {
  const slot = file.slotsOf(node, scope).find((it) => isSame([...it.path], [...checkPath(path)]));
  return slot ?? { path, item: node.at(...path), isOptional: false, scope, owner: node };
}

function connect(draft: Draft, { from, node, path, replacing, scope }: Of<"connect">): void {
  const { file } = draft;
  const [target, source] = [nodeAt(file, node, scope), file.resolve(checkText(from, "`from`"), scope)];
  if (source.kind === "unknown") throw new NoiseloomError(`unknown name ${quoted(from)}`);
  const upstream = new Set(isDeclaredIn(source, scope) ? [source.source] : []);
  for (const name of upstream) {
    if (name === node)
      throw new NoiseloomError(`${quoted(node)} cannot read ${quoted(from)}: the nodes would form a cycle`);
    for (const read of file.readsOf(declared(file, name, scope), scope))
      if (isDeclaredIn(read, scope)) upstream.add(read.source);
  }
  if (replacing === undefined) return draft.put([...target.path, ...checkPath(path)], from);
  const changes = rewiring(file, slotAt(file, target, path, scope), (it) => (it.name === replacing ? from : undefined));
  if (changes.length === 0)
    throw new NoiseloomError(`${path.join(".")} of ${quoted(node)} does not read ${quoted(replacing)}`);
  draft.apply(changes);
}

function disconnect(draft: Draft, { node, path, from, scope }: Of<"disconnect">): void {
  const slot = slotAt(draft.file, nodeAt(draft.file, node, scope), path, scope);
  if (from !== undefined) cut(draft, [slot], (it) => it.name === from);
  else if (slot.item) draft.put(slot.item.path, slot.isOptional ? undefined : 0);
}

function setParam(draft: Draft, { name, default: value, range, position }: Of<"param">): void {
  if (draft.file.root.at("params", checkText(name, "a name"))) {
    if (value !== undefined) draft.put(["params", name, "default"], value);
    if (range !== undefined) draft.put(["params", name, "range"], range);
  } else {
    checkFree(draft.file, name);
    const start = value ?? range?.[0] ?? 0;
    draft.put(["params", name], { default: start, range: range ?? [Math.min(start, 0), Math.max(start, 1)] });
  }
  if (position) draft.apply(placing(draft.file, undefined, [[name, position]]));
}
