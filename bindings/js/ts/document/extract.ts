// Turns a selection of nodes into a function and a call of it.

import { NoiseloomError, checkText } from "../engine.js";
import { Graph } from "../stack.js";
import type { Files } from "../stack.js";
import { Draft } from "./draft.js";
import { COORDINATES } from "./file.js";
import type { StackFile } from "./file.js";
import { commentAbove } from "./lines.js";
import { declared, erase, firstFree, isDeclaredIn, rewiring } from "./names.js";
import { placing, positionsIn } from "./positions.js";
import { quoted } from "./spelling.js";
import { removal } from "./splices.js";
import type { Item } from "./toml.js";
import { COMMON_KEYS, isBuiltIn } from "./types.js";
import { isBareWord, wordsIn } from "./words.js";

/** The one selected node that the rest of the file reads, or else the one that nothing reads. */
function resultOf(file: StackFile, nodes: ReadonlyMap<string, Item>): string {
  const readBy = (isInside: boolean): { name: string; source: string }[] => {
    const slots = file.slots.filter(({ owner }) => (nodes.get(String(owner.name)) === owner) === isInside);
    const outputs = isInside ? [] : file.outputs.map((it) => file.resolve(it.text ?? ""));
    return [...slots.flatMap((slot) => file.referencesIn(slot)), ...outputs].filter(
      (it) => isDeclaredIn(it, undefined) && nodes.has(it.source),
    );
  };
  const [used, inner] = [new Set(readBy(false).map((it) => it.name)), new Set(readBy(true).map((it) => it.source))];
  const results = used.size > 0 ? [...used] : [...nodes.keys()].filter((name) => !inner.has(name));
  const [result] = results;
  if (result === undefined) throw new NoiseloomError("select the nodes of the function, which must not form a cycle");
  if (results.length > 1)
    throw new NoiseloomError(
      `a function has one value, but the selection has ${results.length}: ${results.map(quoted).join(", ")}`,
    );
  if (!nodes.has(result))
    throw new NoiseloomError(`a function cannot stand for ${quoted(result)}, which is a value of biomes`);
  return result;
}

/** The argument for each name that the nodes read from outside. */
function argumentsFor(file: StackFile, nodes: ReadonlyMap<string, Item>): Map<string, string> {
  const slots = [...nodes.values()].flatMap((node) => file.slotsOf(node));
  const references = slots.flatMap((slot) => file.referencesIn(slot).map((it) => ({ ...it, item: slot.item })));
  const outer = new Set(
    references.filter((it) => isDeclaredIn(it, undefined) && !nodes.has(it.source)).map((it) => it.name),
  );
  // In a function, a keyword that is also the name of an argument would mean the argument.
  const keywords = [...nodes.values()]
    .flatMap((node) => node.texts)
    .flatMap((item) => {
      const isKeyword = (start: number): boolean =>
        !references.some((it) => it.item === item && it.start <= start && start < it.end);
      return item.name === "type"
        ? []
        : wordsIn(item.text ?? "").filter((word) => !word.isCall && isKeyword(word.start));
    });
  const taken = new Set([
    "type",
    ...COORDINATES,
    ...nodes.keys(),
    ...[...COMMON_KEYS, ...keywords].map((it) => it.name),
  ]);
  return new Map(
    [...outer].map((name) => {
      const word = isBareWord(name) ? name : name.replace(/\W+/g, "_").replace(/^(?=\d)/, "_");
      const argument = firstFree(word, (it) => taken.has(it) || (it !== name && outer.has(it)));
      taken.add(argument);
      return [name, argument];
    }),
  );
}

/** A hash of what a node computes, or the reason why the file does not load. */
function fingerprintOf(text: string, node: string, files: Files | undefined): string | NoiseloomError {
  try {
    const graph = Graph.load(text, { files, outputs: [node] });
    const { fingerprint } = graph;
    graph.free();
    return fingerprint;
  } catch (error) {
    if (error instanceof NoiseloomError) return error;
    throw error;
  }
}

export function extractFunction(draft: Draft, names: readonly string[], name: string, files?: Files): void {
  const { file } = draft;
  if (!isBareWord(checkText(name, "a name")))
    throw new NoiseloomError(
      `${quoted(name)} cannot name a function: use letters, digits and \`_\`, and no digit first`,
    );
  if (file.type(name) || isBuiltIn(name)) throw new NoiseloomError(`a function or a type has the name ${quoted(name)}`);
  const selected = new Set(names.map((it) => declared(file, it)));
  const nodes = new Map(
    file
      .nodes()
      .filter((it) => selected.has(it))
      .map((it) => [String(it.name), it]),
  );
  const [result, passed] = [resultOf(file, nodes), argumentsFor(file, nodes)];

  const body = new Draft(file.text);
  const slots = [...nodes.values()].flatMap((node) => file.slotsOf(node));
  body.apply(
    slots.flatMap((slot) =>
      rewiring(file, slot, (it) => (passed.get(it.name) === it.name ? undefined : passed.get(it.name))),
    ),
  );
  body.put(["nodes", result, "range"], undefined);

  erase(draft, new Set([...nodes.keys()].filter((it) => it !== result)));
  // A comment moves with its node unless it has stayed, as the call's does and one that heads other nodes too.
  const count = (text: string, node: Item): number => text.split(commentAbove(body.file.text, node) || "\0").length;
  const { text: rest } = draft.file;
  const hasLeft = (node: Item): boolean => node.name !== result && count(rest, node) < count(file.text, node);
  draft.put(["functions", name], { ...(passed.size > 0 ? { arguments: [...passed.values()] } : {}), value: result });
  draft.graft(
    file.nodesPath(name),
    body.file,
    [...nodes.keys()].map((node) => declared(body.file, node)),
    hasLeft,
  );
  draft.apply(
    placing(
      draft.file,
      name,
      [...positionsIn(file)].filter(([id]) => nodes.has(id)),
    ),
  );
  const settings = declared(draft.file, result).children.filter((it) => it.name !== "type" && it.name !== "range");
  draft.apply(removal(draft.file, settings, false));
  draft.put(["nodes", result, "type"], name);
  for (const [source, argument] of passed) draft.put(["nodes", result, argument], source);

  // Text means more in a function: arithmetic in a curve's points, for one, is done in 64 bits there.
  const [before, after] = [file.text, draft.file.text].map((text) => fingerprintOf(text, result, files));
  if (typeof before === "string" && before !== after) {
    throw new NoiseloomError(
      `these nodes cannot be a function: ${after instanceof Error ? after.reason : "their values would change"}`,
    );
  }
}
