// Copying nodes as the text of a stack file, and pasting such a text.

import { NoiseloomError, checkNames } from "../engine.js";
import { Draft } from "./draft.js";
import { EMPTY_STACK } from "./edit.js";
import { readFile } from "./file.js";
import type { Reference, Slot, StackFile } from "./file.js";
import {
  cut,
  declared,
  firstFree,
  isTaken,
  outputsWithout,
  rename,
  renameFunction,
  rewiring,
  setOutputs,
} from "./names.js";
import { placing, positionsIn } from "./positions.js";
import type { Position } from "./positions.js";
import { isSame, quoted, spellValue } from "./spelling.js";
import { replacement } from "./splices.js";
import type { Splice } from "./splices.js";
import type { Item } from "./toml.js";
import { isBuiltIn } from "./types.js";
import { spellName } from "./words.js";

/** How far right and down a copy lies from its original. */
const OFFSET = 40;

/**
 * A copy of an output starts with the outputs of its stack, with and without the copied nodes. That tells pasting
 * them back after a cut from pasting them into another stack, whose outputs must stay.
 *
 *   #@ outputs = { with = ["height"], without = ["inland"] }
 */
const OUTPUTS_NOTE = /^#@ (outputs = .*)/;

const outputsOf = (file: StackFile): string[] => file.outputs.map((it) => it.text ?? "");

/** The outputs that a cut of the copied nodes took from `target`, if they are back in `result` under their names. */
function outputsBeforeCut(copied: string, target: StackFile, result: StackFile): string[] | undefined {
  const note = readFile(OUTPUTS_NOTE.exec(copied)?.[1] ?? "")?.root.at("outputs");
  const [before, after] = ["with", "without"].map((key) => note?.at(key)?.texts.map((it) => it.text ?? ""));
  if (!before || !after || !isSame(after, outputsOf(target))) return undefined;
  const has = (file: StackFile, name: string): boolean => file.resolve(name).kind !== "unknown";
  return before.every((name) => after.includes(name) || (!has(target, name) && has(result, name))) ? before : undefined;
}

/** Adds the wanted imports, parameters, functions and nodes of another file. */
function graftAll(draft: Draft, from: StackFile, isWanted: (item: Item) => boolean): void {
  for (const table of ["imports", "params", "functions", "nodes"])
    draft.graft([table], from, from.root.entries(table).filter(isWanted));
  for (const { name } of from.root.entries("functions").filter(isWanted)) {
    draft.apply(placing(draft.file, String(name), positionsIn(from, String(name))));
  }
}

/** These nodes and parameters with their comments and positions, and the parameters, functions and imports that they need. */
export function copy(text: string, names: readonly string[]): string {
  const source = new Draft(text);
  // Without its node, a name such as `sea-bed` would read as an expression.
  const isLeft = (it: Reference): boolean =>
    it.isWhole && it.kind === "node" && it.scope === undefined && !names.includes(it.source);
  checkNames(names, "`names`");
  source.apply(
    source.file.slots.flatMap((slot) =>
      rewiring(source.file, slot, (it) => (isLeft(it) ? spellName(it.name) : undefined)),
    ),
  );
  const { file } = source;
  const chosen = names.map((name) => declared(file, name));
  const needed = chosen.flatMap((node) => {
    const functions = file.functionsOf(node);
    const calls = [node, ...functions]
      .flatMap((table) => file.callsIn(table))
      .map(({ word }) => file.resolve(word.name));
    const reads = [...file.readsOf(node), ...calls.filter((it) => it.kind === "import")];
    return [
      ...functions,
      ...reads.map((it) =>
        it.kind === "param" || it.kind === "import" ? file.root.at(`${it.kind}s`, it.source) : undefined,
      ),
    ];
  });
  const [items, draft] = [new Set([...chosen, ...needed]), new Draft(EMPTY_STACK)];
  graftAll(draft, file, (item) => items.has(item));
  draft.apply(
    placing(
      draft.file,
      undefined,
      [...positionsIn(file)].filter(([id]) => items.has(file.declared(id))),
    ),
  );
  const outputs = outputsOf(file).filter((name) => items.has(file.declared(file.resolve(name).source)));
  if (outputs.length === 0) return draft.file.text;
  setOutputs(draft, outputs);
  const note = { with: outputsOf(file), without: outputsWithout(file, new Set(names)) };
  return `#@ outputs = ${spellValue(note)}\n${draft.file.text}`;
}

/** Renames what the target has a different thing of the same name for. Returns the parameters that both share. */
function avoidClashes(clip: Draft, target: StackFile): Set<Item["name"]> {
  const { file } = clip;
  const read = new Set(file.slots.flatMap((slot) => file.referencesIn(slot)).map((it) => it.source));
  const isShared = ({ name, path }: Item): boolean =>
    read.has(String(name)) &&
    ["default", "range"].every((key) => isSame(file.root.at(...path, key)?.value, target.root.at(...path, key)?.value));
  const shared = new Set(
    file.root
      .entries("params")
      .filter(isShared)
      .map((it) => it.name),
  );
  const [names, given] = [new Map<string, string>(), new Set<string>()];
  for (const name of [...file.root.entries("params"), ...file.nodes()].map((it) => String(it.name))) {
    if (shared.has(name) || !isTaken(target, name)) continue;
    const scopes = [undefined, ...file.root.entries("functions").map((it) => String(it.name))];
    const free = firstFree(
      name,
      (it) => given.has(it) || isTaken(target, it) || scopes.some((scope) => isTaken(file, it, scope)),
    );
    names.set(name, free);
    given.add(free);
  }
  rename(clip, names);

  // Renaming one function changes those that call it, which may then clash too.
  const clashes = (item: Item): boolean => {
    const other = target.root.at(...item.path);
    return other ? !isSame(item.value, other.value) : isBuiltIn(String(item.name));
  };
  for (let item; (item = clip.file.root.entries("functions").find(clashes));) {
    renameFunction(
      clip,
      item,
      firstFree(String(item.name), (it) => !!(target.type(it) ?? clip.file.type(it)) || isBuiltIn(it)),
    );
  }
  return shared;
}

/**
 * Adds the nodes of any stack file, and returns their names, which change where they are taken. Wires from nodes that
 * were not copied stay if the file has those. `at` is where the top left of their positions goes.
 * Outputs that were cut from this file become outputs again, and a file with none takes those of the copy.
 */
export function paste(text: string, copied: string, at?: Position): { text: string; names: string[] } {
  const [draft, clip] = [new Draft(text), new Draft(copied)];
  const target = draft.file;
  if (clip.file.nodes().length + clip.file.root.entries("params").length === 0)
    throw new NoiseloomError("the text has no nodes to paste");
  for (const { name, value } of clip.file.root.entries("imports")) {
    const other = target.root.at("imports", name);
    if (other && !isSame(other.value, value))
      throw new NoiseloomError(`the import ${quoted(String(name))} is another file here`);
  }
  cut(clip, clip.file.slots, (it) => it.kind === "unknown" && target.resolve(it.name).kind === "unknown");
  const shared = avoidClashes(clip, target);
  const plainly = ({ item, scope }: Slot): Splice[] => {
    const [read] = clip.file.referencesIn({ item, scope });
    const isQuoted = item && read?.kind === "unknown" && item.text === spellName(read.name) && item.text !== read.name;
    return isQuoted ? [replacement(item, quoted(read.name))] : [];
  };
  clip.apply(clip.file.slots.flatMap(plainly));

  const { file } = clip;
  graftAll(draft, file, (item) => !target.root.at(...item.path));
  const names = [...file.root.entries("params"), ...file.nodes()]
    .map((it) => String(it.name))
    .filter((name) => !shared.has(name));
  const positions = [...positionsIn(file)].filter(([id]) => names.includes(id));
  const shift = (axis: "x" | "y"): number =>
    at ? at[axis] - Math.min(...positions.map(([, position]) => position[axis])) : OFFSET;
  const [right, down] = [shift("x"), shift("y")];
  draft.apply(
    placing(
      draft.file,
      undefined,
      positions.map(([id, { x, y }]) => [id, { x: x + right, y: y + down }]),
    ),
  );
  const restored = outputsBeforeCut(copied, target, draft.file);
  const last = file.nodes().slice(-1);
  if (restored) setOutputs(draft, restored);
  else if (target.outputs.length === 0)
    setOutputs(draft, file.outputs.length > 0 ? outputsOf(file) : last.map((it) => String(it.name)));
  return { text: draft.file.text, names };
}
