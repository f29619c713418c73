// What the tree of a stack file means: its nodes, their inputs, and what the names in those stand for.
// It follows the loader, but takes a file with any faults.

import { letters } from "../catalogue.js";
import type { Key, NodeType } from "../catalogue.js";
import { checkText } from "../engine.js";
import { commentAbove, commentText } from "./lines.js";
import { parse } from "./toml.js";
import type { Item, Path, Span, Toml } from "./toml.js";
import { COMMON_KEYS, INPUT, builtInTypes } from "./types.js";
import { wordsIn } from "./words.js";
import type { Word } from "./words.js";

/** A name that an input reads. */
export interface Read {
  /** As written, such as `hills`, `biome.top` or `lib.height`. */
  name: string;
  kind: "node" | "param" | "argument" | "coordinate" | "import" | "unknown";
  /** What it belongs to: `biome` for `biome.top`, `lib` for `lib.height`, and else the name. */
  source: string;
}

/** A name where it stands in the text of an input. */
export interface Reference extends Read, Span {
  /** The function that declares the name. */
  scope: string | undefined;
  /** Whether the text is just the name, which then needs no backticks. */
  isWhole: boolean;
}

/** A place that takes a number, a name or an expression. */
export interface Slot {
  /** From the node. */
  path: Path;
  item: Item | undefined;
  /** Whether leaving it out gives a default. */
  isOptional: boolean;
  /** Whether it is passed to an imported function, which may take a word for a keyword. */
  mayBeKeyword?: boolean;
  /** The function that it is in. */
  scope: string | undefined;
  /** The table of the node that it is in, or the function. */
  owner: Item;
}

export interface Argument {
  name: string;
  default: Item | undefined;
}

export const COORDINATES = ["x", "y", "z"];

export class StackFile implements Toml {
  readonly text: string;
  readonly root: Item;
  readonly #functionTypes = new Map<string, NodeType>();
  readonly #callees = new Map<Item, Item[]>();
  #slots: Slot[] | undefined;
  #readsByFunction: Map<Item["name"], Map<string, Reference>> | undefined;

  constructor({ text, root }: Toml) {
    [this.text, this.root] = [text, root];
  }

  /** The path of the table of nodes, of the file or of a function. */
  nodesPath(scope?: string): Path {
    return scope === undefined ? ["nodes"] : ["functions", scope, "nodes"];
  }

  nodes(scope?: string): Item[] {
    const nodes = this.root.at(...this.nodesPath(scope));
    return nodes?.isTable ? nodes.children : [];
  }

  /** The node or parameter that a scope itself declares. */
  declared(name: string, scope?: string): Item | undefined {
    return (
      this.root.at(...this.nodesPath(scope), name) ?? (scope === undefined ? this.root.at("params", name) : undefined)
    );
  }

  get outputs(): Item[] {
    return this.root.at("output")?.texts ?? [];
  }

  argumentsOf(scope: string): Argument[] {
    const list = this.root.at("functions", scope, "arguments");
    const declare = (item: Item): Argument[] =>
      item.text === undefined
        ? item.children.map((it) => ({ name: String(it.name), default: it }))
        : [{ name: item.text, default: undefined }];
    return (list?.isList ? list.children : list ? [list] : []).flatMap(declare);
  }

  /** The type with this name. The user's functions win over built-in types. */
  type(name: string): NodeType | undefined {
    return this.#functionType(name) ?? builtInTypes().get(letters(name));
  }

  typeOf(node: Item): NodeType | undefined {
    if (node.parent === this.root.at("functions")) return builtInTypes().get("expr");
    const type = this.type(node.at("type")?.text ?? "");
    return type?.name === "noise" && type.group !== "functions" && node.at("w") ? builtInTypes().get("noise4d") : type;
  }

  /** The table of each biome, if the node has such tables. */
  biomesOf(node: Item): Item[] {
    return this.typeOf(node) === builtInTypes().get("biomes") ? node.entries("biomes") : [];
  }

  /** The keys of the values that a table of biomes defines. */
  membersOf(node: Item): string[] {
    return (this.biomesOf(node)[0]?.children ?? []).map((it) => String(it.name)).filter((key) => key !== "at");
  }

  /** A function's value as a node. If that is a plain input, the function's own table stands in, as an `expr`. */
  resultOf(item: Item): Item {
    const value = item.at("value");
    return value?.isTable ? value : item;
  }

  /** The nodes of a function, and its value. */
  bodyOf(item: Item): Item[] {
    return [...item.entries("nodes"), this.resultOf(item)];
  }

  /** A function as a type, in which each argument takes what the function uses it for. */
  #functionType(name: string): NodeType | undefined {
    const [item, known] = [this.root.at("functions", name), this.#functionTypes.get(name)];
    if (!item || known) return known;
    const keys = this.argumentsOf(name).map((it): Key => ({
      name: it.name,
      help: "",
      required: !it.default,
      default: it.default?.value,
      ...INPUT,
    }));
    const type = {
      name,
      group: "functions",
      help: commentText(commentAbove(this.text, item)),
      keys: [...keys, ...COMMON_KEYS],
    };
    // It is known before its body is read, since a faulty function may call itself.
    this.#functionTypes.set(name, type);
    const useAs = (argument: string | undefined, use: Pick<Key, "type" | "takes" | "help"> | undefined): void => {
      const key = keys.find((it) => it.name === argument);
      if (key?.type.kind === "input" && use && use.type.kind !== "input")
        Object.assign(key, { type: use.type, takes: use.takes, help: use.help });
    };
    const number = { type: { kind: "number", excludesLow: false }, takes: "a number", help: "" } as const;
    const settings = this.bodyOf(item).flatMap((node) => settingsOf(node, this.typeOf(node)?.keys ?? []));
    for (const [setting, key] of settings) useAs(setting.text, key);
    for (const text of item.texts) for (const word of wordsIn(text.text ?? "")) useAs(word.name, this.#keyFor(word));
    for (const [setting, { type }] of settings) {
      const isArithmetic = !["input", "inputs", "keyword", "flag", "text", "points"].includes(type.kind);
      for (const text of isArithmetic ? setting.texts : [])
        wordsIn(text.text ?? "").forEach((word) => useAs(word.name, number));
    }
    return type;
  }

  /** The argument of a user's function that a word is passed for. */
  #keyFor({ passedTo }: Word): Key | undefined {
    return passedTo && this.#functionType(passedTo.callee)?.keys.slice(0, -COMMON_KEYS.length)[passedTo.index];
  }

  /** The inputs of a node, with those that it leaves out. */
  slotsOf(node: Item, scope?: string): Slot[] {
    const slot = (path: Path, isOptional = false): Slot => ({
      path,
      item: node.at(...path),
      isOptional,
      scope,
      owner: node,
    });
    const given = (item: Item): Slot => slot(item.path.slice(node.path.length));
    const [type, biomes] = [this.typeOf(node), this.biomesOf(node)];
    const inKeys = (keys: readonly Key[], from: Path): Slot[] =>
      keys.flatMap(({ name, type, required }) => {
        const item = node.at(...from, name);
        const elements = item?.isList ? item.children : [];
        if (type.kind === "input") return item?.isList ? item.texts.map(given) : [slot([...from, name], !required)];
        if (type.kind === "inputs") return item?.text === undefined ? elements.map(given) : [given(item)];
        if (type.kind === "tables") return elements.flatMap((table) => inKeys(type.keys, [...from, name, table.name]));
        // Only the outputs of a curve that vary are inputs.
        return type.kind === "points" ? elements.flatMap((point) => point.at(1)?.texts ?? []).map(given) : [];
      });
    if (type)
      return [
        ...inKeys(type.keys, []),
        ...biomes.flatMap((biome) => biome.children.filter((it) => it.name !== "at").map(given)),
      ];
    const passed = node.children.filter((it) => it.name !== "type" && !COMMON_KEYS.some((key) => key.name === it.name));
    return passed.flatMap((it) => (it.isList ? it.texts : [it])).map((it) => ({ ...given(it), mayBeKeyword: true }));
  }

  /** Every input of the file and of its functions. */
  get slots(): Slot[] {
    const ofFunction = (owner: Item): Slot[] => {
      const scope = String(owner.name);
      const keys = this.#functionType(scope)?.keys ?? [];
      const defaults = this.argumentsOf(scope).filter((_, at) => /^(inputs?|points)$/.test(keys[at]?.type.kind ?? ""));
      return [
        ...this.bodyOf(owner).flatMap((node) => this.slotsOf(node, scope)),
        // A default sees only the names of the file.
        ...defaults
          .flatMap((it) => it.default?.texts ?? [])
          .map((item) => ({ path: [], item, isOptional: false, scope: undefined, owner })),
      ];
    };
    this.#slots ??= [
      ...this.nodes().flatMap((node) => this.slotsOf(node)),
      ...this.root.entries("functions").flatMap(ofFunction),
    ];
    return this.#slots;
  }

  /** What a name stands for, and the function that declares it. */
  resolve(name: string, from?: string): Read & { scope: string | undefined } {
    const as = (kind: Read["kind"], source = name, scope?: string): Read & { scope: string | undefined } => ({
      name,
      kind,
      source,
      scope,
    });
    if (COORDINATES.includes(name)) return as("coordinate");
    if (from !== undefined && this.argumentsOf(from).some((it) => it.name === name)) return as("argument", name, from);
    const dot = name.lastIndexOf(".");
    for (const scope of new Set([from, undefined])) {
      const item = this.declared(name, scope);
      if (item) return as(item.parent?.name === "params" ? "param" : "node", name, scope);
      const node = dot < 0 ? undefined : this.declared(name.slice(0, dot), scope);
      if (node && this.membersOf(node).includes(name.slice(dot + 1))) return as("node", name.slice(0, dot), scope);
    }
    const [first = ""] = name.split(".");
    return dot >= 0 && this.root.at("imports", first) ? as("import", first) : as("unknown");
  }

  referencesIn({ item, scope, mayBeKeyword }: Pick<Slot, "item" | "scope" | "mayBeKeyword">): Reference[] {
    const text = item?.text;
    if (text === undefined) return [];
    const whole = this.resolve(text, scope);
    // Any text with a dot may name something of an import, so only a single word counts as that.
    const isName = whole.kind !== "unknown" && (whole.kind !== "import" || wordsIn(text)[0]?.name === text);
    if (isName) return [{ ...whole, start: 0, end: text.length, isWhole: true }];
    return wordsIn(text).flatMap((word) => {
      if (word.isCall || (this.#keyFor(word)?.type.kind ?? "input") !== "input") return [];
      const [read, isWhole] = [this.resolve(word.name, scope), word.name === text];
      const isPassedOn = (isWhole && mayBeKeyword) || word.passedTo?.callee.includes(".");
      return read.kind === "unknown" && isPassedOn ? [] : [{ ...read, start: word.start, end: word.end, isWhole }];
    });
  }

  /** Each call in a node or a function, of any function: the text that has it, and where it names the function. */
  callsIn(table: Item): { item: Item; word: Word }[] {
    return table.texts.flatMap((item) => {
      const name = item.text ?? "";
      const isType = item.name === "type" && (item.parent?.parent?.name === "nodes" || item.parent?.name === "value");
      const words = isType
        ? [{ name, start: 0, end: name.length, isCall: true }]
        : wordsIn(name).filter((word) => word.isCall);
      return words.map((word) => ({ item, word }));
    });
  }

  /** The user's functions that a node calls, also through others. */
  functionsOf(node: Item): Item[] {
    const found = new Set([node]);
    for (const table of found) {
      const callees =
        this.#callees.get(table) ?? this.callsIn(table).flatMap(({ word }) => this.root.at("functions", word.name) ?? []);
      this.#callees.set(table, callees);
      for (const callee of callees) found.add(callee);
    }
    return [...found].slice(1);
  }

  /** What a node reads of its own scope and of the file, also through the functions that it calls. */
  readsOf(node: Item, scope?: string): Reference[] {
    const own = this.slotsOf(node, scope).flatMap((slot) => this.referencesIn(slot));
    const called = this.root.at("functions") ? this.functionsOf(node) : [];
    for (const item of called) for (const reference of this.#fileReadsOf(item)) own.push(reference);
    return own;
  }

  /** The names of the file that a function itself reads, each once. They are kept, as it may have many calls. */
  #fileReadsOf({ name }: Item): Iterable<Reference> {
    if (!this.#readsByFunction) {
      this.#readsByFunction = new Map(this.root.entries("functions").map((it) => [it.name, new Map()]));
      for (const slot of this.slots) {
        const [table, owner = ""] = slot.owner.path;
        const reads = table === "functions" ? this.#readsByFunction.get(owner) : undefined;
        for (const it of reads ? this.referencesIn(slot) : []) if (it.scope === undefined) reads?.set(it.name, it);
      }
    }
    return this.#readsByFunction.get(name)?.values() ?? [];
  }
}

/** Each value of a node or of its layers, with the key that describes it. */
function settingsOf(table: Item, keys: readonly Key[]): [Item, Key][] {
  return keys.flatMap((key): [Item, Key][] => {
    const [item, { type }] = [table.at(key.name), key];
    if (item && type.kind === "tables") return item.children.flatMap((layer) => settingsOf(layer, type.keys));
    return item ? [[item, key]] : [];
  });
}

let latest: StackFile | undefined;

/** The file of a text that is TOML. An editor asks about one text many times, so the last is kept. */
export function readFile(text: string): StackFile | undefined {
  if (latest?.text === checkText(text, "a stack file")) return latest;
  const toml = parse(text);
  return toml && (latest = new StackFile(toml));
}
