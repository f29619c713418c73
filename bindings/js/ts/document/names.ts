// Edits that follow a name through the file: renaming it, and cutting the wires from it.

import { NoiseloomError, checkText } from "../engine.js";
import type { Draft } from "./draft.js";
import { COORDINATES } from "./file.js";
import type { Reference, Slot, StackFile } from "./file.js";
import { positionLines, spellPosition, unplacing } from "./positions.js";
import { quoted } from "./spelling.js";
import { rekeying, removal, replacement, rewording } from "./splices.js";
import type { Splice } from "./splices.js";
import type { Item } from "./toml.js";
import { spellName } from "./words.js";

export function declared(file: StackFile, name: string, scope?: string): Item {
  const item = file.declared(checkText(name, "a name"), scope);
  if (!item)
    throw new NoiseloomError(
      `${scope === undefined ? "the file" : `function ${quoted(scope)}`} has no node ${quoted(name)}`,
    );
  return item;
}

/** Whether a new node of this name would clash with a name, or change what any text means. */
export function isTaken(file: StackFile, name: string, scope?: string): boolean {
  if (name === "" || file.resolve(name, scope).kind !== "unknown") return true;
  // Text that is exactly a name means that name, even if it reads as an expression.
  const isExpression = (slot: Slot): boolean => slot.item?.text === name && !file.referencesIn(slot)[0]?.isWhole;
  return file.slots.some(isExpression);
}

export function checkFree(file: StackFile, name: string, scope?: string): void {
  if (checkText(name, "a name") === "" || COORDINATES.includes(name))
    throw new NoiseloomError("a name must not be empty, x, y or z");
  if (isTaken(file, name, scope)) throw new NoiseloomError(`the name ${quoted(name)} is taken`);
}

/** `wanted`, or the first of `wanted_2`, `wanted_3` and so on that is not taken. A copy of `a_2` is `a_3`. */
export function firstFree(wanted: string, taken: (name: string) => boolean): string {
  const stem = wanted.replace(/(?<=.)_\d{1,6}$/, "") || "node";
  let name = wanted || stem;
  for (let number = 2; taken(name); number++) name = `${stem}_${number}`;
  return name;
}

export function isDeclaredIn(reference: Pick<Reference, "kind" | "scope">, scope: string | undefined): boolean {
  return reference.scope === scope && (reference.kind === "node" || reference.kind === "param");
}

/** Puts other names in an input, where `rename` gives one. */
export function rewiring(
  file: StackFile,
  slot: Pick<Slot, "item" | "scope">,
  rename: (reference: Reference) => string | undefined,
): Splice[] {
  const changes = file.referencesIn(slot).flatMap((reference) => {
    const name = rename(reference);
    return name === undefined ? [] : [replacement(reference, reference.isWhole ? name : spellName(name))];
  });
  return slot.item && changes.length > 0 ? [rewording(file, slot.item, changes)] : [];
}

/** Renames nodes and parameters, to names that are free. */
export function rename(draft: Draft, names: ReadonlyMap<string, string>, scope?: string): void {
  const { file } = draft;
  const outputs = file.outputs.map((item) => ({ item, scope: undefined }));
  const references = [...file.slots, ...outputs].flatMap((slot) =>
    rewiring(file, slot, (reference) => {
      const to = isDeclaredIn(reference, scope) ? names.get(reference.source) : undefined;
      if (to === undefined) return undefined;
      const name = to + reference.name.slice(reference.source.length);
      if (file.resolve(name, slot.scope).kind === "unknown") return name;
      throw new NoiseloomError(
        `the name ${quoted(name)} is taken${slot.scope === undefined ? "" : ` in function ${quoted(slot.scope)}`}`,
      );
    }),
  );
  const keys = [...names].flatMap(([name, to]) => rekeying(file, declared(file, name, scope), to));
  const taken = new Set(names.values());
  const positions = positionLines(file).flatMap((line) => {
    const to = line.scope === scope ? names.get(line.id) : undefined;
    return to === undefined ? [] : [replacement(line, spellPosition(scope, to, line.position))];
  });
  draft.apply([
    ...references,
    ...keys,
    ...positions,
    ...unplacing(file, (line) => line.scope === scope && taken.has(line.id)),
  ]);
}

export function renameFunction(draft: Draft, item: Item, to: string): void {
  const { file } = draft;
  const calls = new Map<Item, Splice[]>();
  for (const { item: text, word } of [...file.nodes(), ...file.root.entries("functions")].flatMap((table) =>
    file.callsIn(table),
  )) {
    if (word.name === item.name) calls.set(text, [...(calls.get(text) ?? []), replacement(word, to)]);
  }
  const positions = positionLines(file).filter((line) => line.scope === item.name);
  draft.apply([
    ...[...calls].map(([text, changes]) => rewording(file, text, changes)),
    ...rekeying(file, item, to),
    ...positions.map((line) => replacement(line, spellPosition(to, line.id, line.position))),
  ]);
}

/** Cuts wires. A plain one leaves the input's default or 0, and a name in an expression leaves 0. */
export function cut(draft: Draft, slots: readonly Slot[], isCut: (reference: Reference) => boolean): void {
  const { file } = draft;
  const [splices, cleared]: [Splice[], Item[]] = [[], []];
  for (const slot of slots) {
    const [{ item }, references] = [slot, file.referencesIn(slot).filter(isCut)];
    if (!item || references.length === 0) continue;
    // The loader may take `0,5` for a decimal comma.
    const zero = (at: Reference): Splice => replacement(at, /^,\d/.test(item.text?.slice(at.end) ?? "") ? "0.0" : "0");
    if (!references[0]?.isWhole) splices.push(rewording(file, item, references.map(zero)));
    else if (slot.isOptional) cleared.push(item);
    else splices.push(replacement(item, "0"));
  }
  draft.apply([...splices, ...removal(file, cleared, true)]);
}

export function setOutputs(draft: Draft, names: readonly string[]): void {
  const isList = names.length > 1 || draft.file.root.at("output")?.isList;
  draft.put(["output"], isList && names.length > 0 ? [...names] : names[0]);
}

/** Takes nodes and parameters out of the text, with their positions, whatever still reads them. */
export function erase(draft: Draft, names: ReadonlySet<string>, scope?: string): void {
  draft.apply(unplacing(draft.file, (line) => line.scope === scope && names.has(line.id)));
  const { file } = draft;
  draft.apply(
    removal(
      file,
      [...names].map((name) => declared(file, name, scope)),
      false,
    ),
  );
}

/** The outputs that the file has once these of its nodes and parameters are removed. */
export function outputsWithout(file: StackFile, names: ReadonlySet<string>): string[] {
  const outputs = file.outputs.map((it) => file.resolve(it.text ?? ""));
  const kept = outputs.filter((it) => !(isDeclaredIn(it, undefined) && names.has(it.source))).map((it) => it.name);
  if (kept.length > 0 || outputs.length === 0) return kept;
  // The picture changes least if the output goes to what the old one read.
  const read = outputs.flatMap((it) => file.readsOf(declared(file, it.source))).filter((it) => it.kind === "node");
  const heirs = [
    ...read.map((it) => it.source),
    ...file
      .nodes()
      .map((it) => String(it.name))
      .reverse(),
  ];
  return heirs.filter((name) => !names.has(name)).slice(0, 1);
}

export function remove(draft: Draft, names: ReadonlySet<string>, scope?: string): void {
  const { file } = draft;
  const gone = new Set([...names].map((name) => declared(file, name, scope)));
  const kept = outputsWithout(file, scope === undefined ? names : new Set());
  cut(
    draft,
    file.slots.filter((slot) => !gone.has(slot.owner)),
    (it) => isDeclaredIn(it, scope) && names.has(it.source),
  );
  if (file.outputs.some((it) => !kept.includes(it.text ?? ""))) setOutputs(draft, kept);
  erase(draft, names, scope);
}
