// A text that is being edited by paths and values.

import type { Value } from "../catalogue.js";
import { NoiseloomError } from "../engine.js";
import { readFile } from "./file.js";
import type { StackFile } from "./file.js";
import { commentAbove, commentStart, endOf, hasLines, keyOf, lineEnd, partOf } from "./lines.js";
import { syntaxProblem } from "./problems.js";
import { isSame, isTable, spellKey, spellPairs, spellValue } from "./spelling.js";
import type { Table } from "./spelling.js";
import {
  bracketInsertion,
  holderOf,
  lineInsertion,
  pairInsertion,
  pairLines,
  removal,
  replacement,
  rewording,
  sectionInsertion,
  spliced,
} from "./splices.js";
import type { Splice, WrittenValue } from "./splices.js";
import type { Item, Path, Toml } from "./toml.js";

function section(path: Path, table: Table): string {
  const header = typeof path.at(-1) === "number" ? `[[${spellKey(...path)}]]` : `[${spellKey(...path)}]`;
  return [header, ...spellPairs(table), ""].join("\n");
}

/** `value` under the keys of `path`. */
function nested(path: Path, value: Value): Value {
  return path.reduceRight<Value>((inner, key) => {
    if (typeof key === "number" && key !== 0) throw new NoiseloomError(`an empty list has no place for element ${key}`);
    return typeof key === "number" ? [inner] : { [key]: inner };
  }, value);
}

/** The sections that write a table at another path, with its comments. */
function movedSections({ text }: Toml, item: Item, path: Path, keepsComment: boolean): string {
  const ended = (lines: string): string => (lines.endsWith("\n") ? lines : `${lines}\n`);
  const [first] = item.pieces;
  const above = (piece: Item): string => (keepsComment || piece !== first ? commentAbove(text, piece) : "");
  const dotted = (item.kind === "implied" ? item.values : []).map((value) => {
    const start = keyOf(text, value).parts[partOf(value, item) + 1]?.start;
    return above(value) + ended(text.slice(start, hasLines(value) ? lineEnd(text, value.end) : value.end));
  });
  const sections = item.sections.map((it) => {
    const header = section([...path, ...it.path.slice(item.path.length)], {}).trimEnd();
    return above(it) + ended(header + text.slice(keyOf(text, it).end, endOf(text, it)));
  });
  return [...(dotted.length > 0 ? [section(path, {}) + dotted.join("")] : []), ...sections].join("\n");
}

function movedValue({ text }: Toml, item: Item, keepsComment: boolean): WrittenValue {
  const after = hasLines(item) ? text.slice(item.end, lineEnd(text, item.end)).trimEnd() : "";
  return { value: text.slice(item.start, item.end), above: keepsComment ? commentAbove(text, item) : "", after };
}

export class Draft {
  #file: StackFile;

  constructor(text: string) {
    const file = readFile(text);
    if (!file) throw new NoiseloomError(syntaxProblem(text));
    this.#file = file;
  }

  /** What the text now holds. Its items are out of date after any change. */
  get file(): StackFile {
    return this.#file;
  }

  apply(splices: readonly Splice[]): void {
    const text = spliced(this.#file.text, splices);
    const file = readFile(text);
    if (!file) throw new NoiseloomError(`cannot make this edit: ${syntaxProblem(text).reason}`);
    this.#file = file;
  }

  /** Makes the value at a path this one, by the smallest changes. `undefined` removes it. */
  put(path: Path, value: Value | undefined): void {
    const file = this.#file;
    const item = file.root.at(...path);
    if (isSame(item?.value, value)) return;
    if (value === undefined) this.apply(removal(file, item ? [item] : [], true));
    else if (!item) this.#insert(path, value);
    else if (item.isList && Array.isArray(value) && value.length > 0) this.#putList(item, value);
    else if (item.isTable && isTable(value)) this.#putTable(item, value);
    else if (item.text && typeof value === "string")
      this.apply([rewording(file, item, [{ start: 0, end: item.text.length, text: value }])]);
    else if (item.isValue) this.apply([replacement(item, spellValue(value))]);
    else {
      this.put(path, undefined);
      this.#insert(path, value);
    }
  }

  #putList(list: Item, values: Value[]): void {
    const [{ path }, old] = [list, list.children.map((child) => child.value)];
    // What is the same at the end stays, so that an element goes into the middle or out of it.
    let [oldEnd, end] = [old.length, values.length];
    for (; oldEnd > 0 && end > 0 && isSame(old[oldEnd - 1], values[end - 1]); end--) oldEnd--;
    values
      .slice(0, end)
      .forEach((value, index) =>
        index < oldEnd ? this.put([...path, index], value) : this.#insert([...path, index], value),
      );
    if (end < oldEnd)
      this.apply(removal(this.#file, this.#file.root.at(...path)?.children.slice(end, oldEnd) ?? [], false));
  }

  #putTable({ path, children }: Item, table: Table): void {
    for (const [key, value] of Object.entries(table)) this.put([...path, key], value);
    for (const { name } of children) if (!Object.hasOwn(table, name)) this.put([...path, name], undefined);
  }

  /** The last item on the way to a path, and the keys that are left from there. */
  #nearest(path: Path): { parent: Item; rest: Path } {
    const { root } = this.#file;
    const depth = path.findLastIndex((_, length) => root.at(...path.slice(0, length)));
    const [parent, rest] = [root.at(...path.slice(0, depth)) ?? root, path.slice(depth)];
    const [key] = rest;
    const fits =
      typeof key === "number"
        ? parent.isList && (key === 0 || parent.at(key - 1))
        : typeof key === "string" && parent.isTable;
    if (!fits) throw new NoiseloomError(`the file has no place for ${path.join(".")}`);
    return { parent, rest };
  }

  /** Adds a key, or puts an element before the one with its index. A table is written as the one before it is. */
  #insert(path: Path, value: Value): void {
    const [file, { parent, rest }] = [this.#file, this.#nearest(path)];
    const [key = "", ...below] = rest;
    const [whole, own] = [nested(below, value), [...parent.path, key]];
    if (typeof key === "number") {
      if (parent.kind === "list") return this.apply(bracketInsertion(file, parent, key, spellValue(whole)));
      if (!isTable(whole)) throw new NoiseloomError(`each of ${parent.path.join(".")} must be a table`);
      const [lines, next] = [section(own, whole), parent.at(key)];
      return this.apply([
        next
          ? lineInsertion(file.text, commentStart(file.text, next), `${lines}\n`)
          : sectionInsertion(file, parent, lines),
      ]);
    }
    const follows = parent.children.at(-1)?.pieces[0]?.kind;
    const isSection = parent === file.root || (follows === "section" && own.length % 2 === 0);
    if (!isTable(whole) || !isSection)
      return this.apply(pairInsertion(file, parent, key, { value: spellValue(whole) }));
    // Each node and each function gets a header, where parameters and imports share one.
    const isOwnHeader = (key === "nodes" || key === "functions") && below.length === 1 && isTable(value);
    this.apply([sectionInsertion(file, parent, isOwnHeader ? section(path, value) : section(own, whole), own)]);
  }

  /** Writes entries of another text into a table that lacks them, as they were written there and with their comments. */
  graft(table: Path, from: Toml, items: readonly Item[], keepsComment: (item: Item) => boolean = () => true): void {
    for (let done = 0; done < items.length;) {
      const [file, left] = [this.#file, items.slice(done)];
      const [first] = left as [Item];
      const { parent, rest } = this.#nearest([...table, first.name]);
      const isInline = holderOf(parent).kind === "inline";
      // Entries of one form go in together, once the table has a place for them.
      const isOpen = !isInline && (!first.isValue || (rest.length === 1 && parent.values.length > 0));
      const end = isOpen ? left.findIndex((item) => item.isValue !== first.isValue) : 1;
      const run = end < 0 ? left : left.slice(0, end);
      done += run.length;
      if (isInline && (rest.length > 1 || !first.isValue)) {
        this.put([...table, first.name], first.value);
      } else if (!first.isValue) {
        const sections = run.map((item) => movedSections(from, item, [...table, item.name], keepsComment(item)));
        this.apply([sectionInsertion(file, parent, sections.join("\n"), table)]);
      } else if (rest.length === 1) {
        this.apply(
          run.flatMap((item) =>
            pairInsertion(file, parent, String(item.name), movedValue(from, item, keepsComment(item))),
          ),
        );
      } else {
        const lines =
          section(table, {}) + pairLines(spellKey(first.name), movedValue(from, first, keepsComment(first)));
        this.apply([sectionInsertion(file, parent, lines, table)]);
      }
    }
  }
}
