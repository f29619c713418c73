// A TOML text as a tree that knows where each of its parts is written.

import type { Value } from "../catalogue.js";
import { MOST_FILE_BYTES } from "../encoding.js";
import { engine } from "../engine.js";
import * as wasm from "../wasm/engine.js";

/** Keys of tables and indices of lists, such as `["layers", 1, "amplitude"]`. */
export type Path = readonly (string | number)[];

export interface Span {
  start: number;
  end: number;
}

/**
 * A `section` is a table with a `[header]`, or the top level, and `sections` is a list of `[[headers]]`.
 * An `implied` table is written only as a part of longer keys, as `a` is in `a.b = 1` and `[a.b]`.
 */
type Kind = "text" | "whole" | "number" | "flag" | "list" | "inline" | "implied" | "section" | "sections";

type RawItem = [kind: Kind, start: number, end: number, content: unknown];
type RawEntry = [key: string, start: number, end: number, item: RawItem];

/** A value or a table. The span of a section starts at its header, and implied tables have none. */
export class Item implements Span {
  readonly kind: Kind;
  readonly start: number;
  readonly end: number;
  readonly children: Item[] = [];
  readonly #scalar: Value | undefined;
  #byName: Map<string | number, Item> | undefined;

  constructor(
    [kind, start, end, content]: RawItem,
    readonly parent?: Item,
    /** Its key or its index. */
    readonly name: string | number = "",
    /** The last part of the key that it is written with. */
    readonly key: Span = { start, end: start },
  ) {
    [this.kind, this.start, this.end] = [kind, start, end];
    if (this.isList) {
      this.children = (content as RawItem[]).map((raw, index) => new Item(raw, this, index));
    } else if (this.isTable) {
      this.children = (content as RawEntry[]).map(([key, start, end, raw]) => new Item(raw, this, key, { start, end }));
    } else if (kind === "whole") {
      this.#scalar = Number.isSafeInteger(Number(content)) ? Number(content) : BigInt(content as string);
    } else {
      this.#scalar = (content as Value | null) ?? NaN;
    }
  }

  get isList(): boolean {
    return this.kind === "list" || this.kind === "sections";
  }

  get isTable(): boolean {
    return this.kind === "inline" || this.kind === "implied" || this.kind === "section";
  }

  /** Whether it is written in one piece, after a `=` or in a list. */
  get isValue(): boolean {
    return this.kind !== "implied" && this.kind !== "section" && this.kind !== "sections";
  }

  get text(): string | undefined {
    return typeof this.#scalar === "string" ? this.#scalar : undefined;
  }

  get value(): Value {
    if (this.isList) return this.children.map((child) => child.value);
    return this.#scalar ?? Object.fromEntries(this.children.map((child) => [child.name, child.value]));
  }

  get path(): Path {
    return this.parent ? [...this.parent.path, this.name] : [];
  }

  /** The section, inline table or list that it is written in. */
  get holder(): Item {
    const parent = this.parent ?? this;
    return parent.kind === "implied" ? parent.holder : parent;
  }

  at(...path: Path): Item | undefined {
    const [name, ...rest] = path;
    if (name === undefined) return this;
    this.#byName ??= new Map(this.children.map((child) => [child.name, child]));
    return this.#byName.get(name)?.at(...rest);
  }

  /** The entries of the table under a key. Anything else has none. */
  entries(key: string): Item[] {
    const table = this.at(key);
    return table?.isTable ? table.children : [];
  }

  /** The values that are written directly in it, or by dotted keys, in the order of the text. */
  get values(): Item[] {
    const values = this.children.flatMap((child) =>
      child.kind === "implied" ? child.values : child.isValue ? [child] : [],
    );
    return values.sort((a, b) => a.start - b.start);
  }

  /** Itself, if it is a section, and each section below it, in the order of the text. */
  get sections(): Item[] {
    if (this.isValue) return [];
    const below = this.children.flatMap((child) => child.sections);
    return (this.kind === "section" ? [this, ...below] : below).sort((a, b) => a.start - b.start);
  }

  /** The values and sections that make it up, in the order of the text. A section includes its values. */
  get pieces(): Item[] {
    if (this.isValue) return [this];
    return [...(this.kind === "implied" ? this.values : []), ...this.sections].sort((a, b) => a.start - b.start);
  }

  /** Every text in it. */
  get texts(): Item[] {
    return this.text === undefined ? this.children.flatMap((child) => child.texts) : [this];
  }
}

export interface Toml {
  text: string;
  root: Item;
}

/** The loader takes a bare seed from 2^63 up, which the parser refuses. So that is parsed as a zero of its length. */
const LONG_SEED = /(?<=seed[ \t]{0,40}=[ \t]{0,40})(?:[1-9][\d_]{18,26}|0x[\da-fA-F][\da-fA-F_]{15,22})(?![\w.])/g;

/** The tree of a text, if it is TOML and no larger than a stack file may be. */
export function parse(text: string): Toml | undefined {
  if (text.length > MOST_FILE_BYTES) return undefined;
  let json = engine(
    () => wasm.parse_toml(text) ?? wasm.parse_toml(text.replace(LONG_SEED, (seed) => "0x".padEnd(seed.length, "0"))),
  );
  if (json === undefined) return json;
  for (const { 0: seed, index } of text.matchAll(LONG_SEED)) {
    const item = `["whole",${index},${index + seed.length},`;
    json = json.replace(`${item}"0"]`, `${item}"${seed.replaceAll("_", "")}"]`);
  }
  return { text, root: new Item(["section", 0, 0, (JSON.parse(json) as RawItem)[3]]) };
}
