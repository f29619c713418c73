// Changes to a TOML text, as replacements of the few characters that they concern.
//
// Printing a whole tree again would not do: that changes line endings and the order of dotted keys.

import { lineEnding } from "../encoding.js";
import {
  commentStart,
  endOf,
  hasLines,
  indentAt,
  isBlankAt,
  keyOf,
  lineEnd,
  lineStart,
  partOf,
  startOf,
  withBlankAbove,
} from "./lines.js";
import { quoted, spellKey } from "./spelling.js";
import { parse } from "./toml.js";
import type { Item, Path, Span, Toml } from "./toml.js";

export interface Splice extends Span {
  text: string;
}

/** Only deletions may overlap. Insertions at one place keep their order. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let [result, done] = ["", 0];
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(done, Math.max(done, splice.start)) + splice.text;
    done = Math.max(done, splice.end);
  }
  return result + text.slice(done);
}

export function replacement({ start, end }: Span, text: string): Splice {
  return { start, end, text };
}

/** Inserts whole lines where one starts, with the text's own line endings. */
export function lineInsertion(text: string, at: number, lines: string): Splice {
  const isOpen = at > lineStart(text, at);
  const whole = isOpen ? `\n${lines.replace(/\r?\n$/, "")}` : lines;
  return { start: at, end: at, text: whole.replace(/\r?\n/g, lineEnding(text)) };
}

/** Changes parts of a text value, and keeps its quotes, escapes and line breaks if that gives the same text. */
export function rewording({ text }: Toml, item: Item, changes: readonly Splice[]): Splice {
  const [old, written] = [item.text ?? "", text.slice(item.start, item.end)];
  const wanted = spliced(old, changes);
  if (written !== quoted(old)) {
    const inWriting = changes.map((change) => {
      const part = old.slice(change.start, change.end);
      const earlier = old.slice(0, change.start).split(part).length;
      const start = written.split(part, earlier).join(part).length;
      return { start, end: start + part.length, text: change.text };
    });
    const kept = spliced(written, inWriting);
    const { root } = parse(`a = [${kept}]`) ?? {};
    if (root?.at("a", 0)?.text === wanted && root.at("a", 0)?.end === kept.length + 5) return replacement(item, kept);
  }
  return replacement(item, quoted(wanted));
}

/** Changes a key wherever it is written. */
export function rekeying({ text }: Toml, item: Item, name: string): Splice[] {
  return item.pieces.flatMap((piece) => {
    const part = keyOf(text, piece).parts[partOf(piece, item)];
    return part ? [replacement(part, spellKey(name))] : [];
  });
}

/** The comma after a value of a list or an inline table. */
function commaAfter(text: string, value: Item): Span | undefined {
  const gap = /(?:\s|#[^\n]*\n)*/y;
  gap.lastIndex = value.end;
  gap.test(text);
  return text[gap.lastIndex] === "," ? { start: gap.lastIndex, end: gap.lastIndex + 1 } : undefined;
}

function startsLine(text: string, at: number): boolean {
  return text.slice(lineStart(text, at), at).trim() === "";
}

/** What follows on the line, if that is only space or a comment. */
function restOfLine(text: string, at: number): string | undefined {
  const rest = text.slice(at, lineEnd(text, at)).trim();
  return rest === "" || rest.startsWith("#") ? rest : undefined;
}

/** Removes whole lines, but for a comment at their end if that is to be kept. */
function lineRemoval(text: string, { start, end }: Span, keepsComments: boolean): Span {
  if (keepsComments && restOfLine(text, end)) return { start, end: text.indexOf("#", end) };
  return { start: lineStart(text, start), end: lineEnd(text, end) };
}

function removalFromBrackets(text: string, value: Item, gone: ReadonlySet<Item>, keepsComments: boolean): Span[] {
  const [siblings, comma] = [value.holder.values, commaAfter(text, value)];
  const [start, index] = [startOf(text, value), siblings.indexOf(value)];
  const isCommaNear = comma !== undefined && text.slice(value.end, comma.start).trim() === "";
  const end = isCommaNear ? comma.end : value.end;
  const commas = comma ? [comma] : [];
  if (startsLine(text, start) && restOfLine(text, end) !== undefined)
    return [lineRemoval(text, { start, end }, keepsComments), ...commas];
  if (siblings.slice(index).some((it) => !gone.has(it))) {
    return [{ start, end: end + (/^[ \t]*/.exec(text.slice(end, lineEnd(text, end)))?.[0].length ?? 0) }, ...commas];
  }
  // Nothing stays after it, so it takes the comma before it.
  const before = siblings[index - 1];
  const spaces = /[ \t]*$/.exec(text.slice(lineStart(text, start), start))?.[0].length ?? 0;
  const separator = before && commaAfter(text, before);
  const isLast = siblings.every((it) => gone.has(it));
  return [{ start: start - spaces, end: value.end }, ...(separator ? [separator] : []), ...(isLast ? commas : [])];
}

/**
 * Removes items. With `keepsComments`, only those inside a table or a list go with it. Otherwise so do
 * those beside and above it, except for one that heads a run of lines of which some stay.
 */
export function removal({ text }: Toml, items: readonly Item[], keepsComments: boolean): Splice[] {
  const gone = new Set(items.flatMap((item) => item.pieces));
  const firstLines = new Map([...gone].filter(hasLines).map((piece) => [lineStart(text, startOf(text, piece)), piece]));
  const endsRun = (piece: Item): boolean => {
    let end = endOf(text, piece);
    for (let next = firstLines.get(end); next?.isValue; next = firstLines.get(end)) end = endOf(text, next);
    return piece.kind === "section" || isBlankAt(text, end) || /^\s*[#[]/.test(text.slice(end, lineEnd(text, end)));
  };
  const spans = [...gone].flatMap((piece): Span[] => {
    if (!hasLines(piece)) return removalFromBrackets(text, piece, gone, keepsComments);
    const [own, end] = [startOf(text, piece), endOf(text, piece)];
    if (keepsComments && piece.isValue) return [lineRemoval(text, { start: own, end: piece.end }, true)];
    const start = !keepsComments && endsRun(piece) ? commentStart(text, piece) : lineStart(text, own);
    return [{ start: isBlankAt(text, end) ? withBlankAbove(text, start) : start, end }];
  });
  return spans.map((span) => replacement(span, ""));
}

/** Inserts a value, or a key with its value, before the one with this index in a list or an inline table. */
export function bracketInsertion({ text }: Toml, holder: Item, index: number, written: string): Splice[] {
  const at = (place: number, added: string): Splice => ({ start: place, end: place, text: added });
  const { values } = holder;
  const [next, last] = [values[index], values.at(-1)];
  if (!last)
    return [
      at(
        holder.start + 1,
        holder.kind === "inline" ? ` ${written}${text[holder.start + 1] === "}" ? " " : ""}` : written,
      ),
    ];
  const start = startOf(text, next ?? last);
  const [isOnOwnLine, indent] = [startsLine(text, start), indentAt(text, start)];
  if (next)
    return [
      isOnOwnLine ? lineInsertion(text, lineStart(text, start), `${indent}${written},\n`) : at(start, `${written}, `),
    ];
  const comma = commaAfter(text, last);
  const end = comma?.end ?? last.end;
  if (!isOnOwnLine || restOfLine(text, end) === undefined) return [at(last.end, `, ${written}`)];
  return [
    at(last.end, comma ? "" : ","),
    lineInsertion(text, lineEnd(text, end), `${indent}${written}${comma ? "," : ""}\n`),
  ];
}

/** The section or inline table whose lines or braces hold the values of a table. */
export function holderOf(table: Item): Item {
  return table.kind === "implied" ? table.holder : table;
}

/** A value as it is to be written, with the comment lines above it and the comment after it. */
export interface WrittenValue {
  value: string;
  above?: string;
  after?: string;
}

export function pairLines(key: string, { value, above = "", after = "" }: WrittenValue): string {
  return `${above}${key} = ${value}${after}\n`;
}

/** Adds a key after the other values of a table. */
export function pairInsertion(toml: Toml, table: Item, name: string, written: WrittenValue): Splice[] {
  const [{ text }, holder, last] = [toml, holderOf(table), table.values.at(-1)];
  if (table.kind === "implied" && !last) {
    // It is only a part of longer headers, so it gets one of its own.
    return [sectionInsertion(toml, table, `[${spellKey(...table.path)}]\n${pairLines(spellKey(name), written)}`)];
  }
  const key = spellKey(...table.path.slice(holder.path.length), name);
  if (holder.kind === "inline")
    return bracketInsertion(toml, holder, holder.values.length, `${key} = ${written.value}`);
  const end = last ? endOf(text, last) : table.parent ? lineEnd(text, table.start) : lineStart(text, 0);
  return [lineInsertion(text, end, pairLines((last ? indentAt(text, startOf(text, last)) : "") + key, written))];
}

/** Adds sections after all that belongs to `parent`. At the top level, only the nodes come last. */
export function sectionInsertion({ text, root }: Toml, parent: Item, lines: string, path: Path = []): Splice {
  let before = [holderOf(parent.kind === "sections" ? parent.holder : parent), ...parent.sections];
  if (parent === root && path[0] !== "nodes") {
    const nodes = root.at("nodes")?.sections[0]?.start ?? Infinity;
    before = before.filter((section) => section.start < nodes);
  }
  const at = before.reduce((end, section) => Math.max(end, endOf(text, section)), 0);
  const isFollowed = !isBlankAt(text, at);
  return lineInsertion(text, at, `${at > 1 ? "\n" : ""}${lines}${isFollowed ? "\n" : ""}`);
}
