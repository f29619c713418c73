// The lines, keys and comments around the items of a TOML text.

import type { Item, Span } from "./toml.js";

const KEY_PART = /[ \t]*([\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')[ \t]*(\.|=|\]+)/dy;

/** A comment of the user's, and not a position. */
const COMMENT_LINE = /^[ \t]*#(?!@ )/;

export function lineStart(text: string, at: number): number {
  return (at > 0 && text.lastIndexOf("\n", at - 1) + 1) || (text.startsWith("\ufeff") ? 1 : 0);
}

/** Where the next line starts, or the text ends. */
export function lineEnd(text: string, at: number): number {
  return text.indexOf("\n", at) + 1 || text.length;
}

export function lineAt(text: string, at: number): string {
  return text.slice(lineStart(text, at), lineEnd(text, at));
}

export function indentAt(text: string, at: number): string {
  return /^[ \t]*/.exec(lineAt(text, at))?.[0] ?? "";
}

/** Whether a line starts here that is empty, or the text ends. */
export function isBlankAt(text: string, at: number): boolean {
  return text.slice(at, lineEnd(text, at)).trim() === "";
}

/** The start of the blank line above the one that starts here, or else this place. */
export function withBlankAbove(text: string, at: number): number {
  const above = lineStart(text, at - 1);
  return above < at && isBlankAt(text, above) ? above : at;
}

/** Where a value's key starts, with all its dotted parts, or a section's header. */
export function startOf(text: string, item: Item): number {
  let at = item.kind === "section" ? item.start : item.key.start;
  for (let table = item.parent; item.isValue && table?.kind === "implied"; table = table.parent) {
    at = text.lastIndexOf(".", at - 1) - 1;
    while (text[at] === " " || text[at] === "\t") at--;
    const quote = text[at];
    if (quote === '"' || quote === "'") {
      do at = text.lastIndexOf(quote, at - 1);
      while (quote === '"' && text[at - 1] === "\\");
    } else {
      while (/[\w-]/.test(text[at - 1] ?? "")) at--;
    }
  }
  return at;
}

/** The dotted parts of a value's key or a section's header, and where the `=` or the header ends. */
export function keyOf(text: string, item: Item): { parts: Span[]; end: number } {
  const parts: Span[] = [];
  KEY_PART.lastIndex = startOf(text, item);
  while (text[KEY_PART.lastIndex] === "[") KEY_PART.lastIndex++;
  for (let found = KEY_PART.exec(text); found; found = found[2] === "." ? KEY_PART.exec(text) : null) {
    const [start, end] = found.indices?.[1] ?? [0, 0];
    parts.push({ start, end });
  }
  return { parts, end: KEY_PART.lastIndex };
}

/** The index, among the parts that `piece` is written with, of the key of `item`, which is the piece or lies above it. */
export function partOf(piece: Item, item: Item): number {
  const outer = piece.kind === "section" ? 0 : piece.holder.path.length;
  return item.path.slice(outer).filter((name) => typeof name === "string").length - 1;
}

/** Whether it is a section, or a value with lines of its own in one. */
export function hasLines(piece: Item): boolean {
  return piece.kind === "section" || piece.holder.kind === "section";
}

/** Where the comment lines right above a piece start, or else its own line. */
export function commentStart(text: string, piece: Item): number {
  let at = lineStart(text, startOf(text, piece));
  // The last line of a multi-line string may look like a comment.
  while (at > 1 && COMMENT_LINE.test(lineAt(text, at - 1)) && !/("""|''')\s*$/.test(lineAt(text, at - 1)))
    at = lineStart(text, at - 1);
  return at;
}

/** Where the line after a piece starts. A section ends with any comments that do not lead to what follows. */
export function endOf(text: string, piece: Item): number {
  if (piece.isValue) return lineEnd(text, piece.end);
  const last = piece.values.at(-1);
  if (!last && !piece.parent) return lineStart(text, 0);
  const end = lineEnd(text, last?.end ?? piece.start);
  let after = end;
  while (after < text.length && COMMENT_LINE.test(lineAt(text, after))) after = lineEnd(text, after);
  return isBlankAt(text, after) ? after : end;
}

/** Where an item starts and ends, with its key. Other items may lie between its pieces. */
export function extentOf(text: string, item: Item): Span {
  const { pieces } = item;
  const [first = item, last = item] = [pieces[0], pieces.at(-1)];
  return {
    start: startOf(text, first),
    end: last.isValue ? last.end : (last.values.at(-1)?.end ?? keyOf(text, last).end),
  };
}

/** The text of comment lines, without their marks. */
export function commentText(lines: string): string {
  return lines
    .trim()
    .split(/\r?\n/)
    .map((line) => line.replace(/^[ \t]*# ?/, ""))
    .join("\n");
}

/** The comment lines right above an item. */
export function commentAbove(text: string, item: Item): string {
  const piece = item.kind === "section" ? item : item.pieces[0];
  return piece && hasLines(piece) ? text.slice(commentStart(text, piece), lineStart(text, startOf(text, piece))) : "";
}

/** Gives the line of any place in the text, counted from 1. */
export function lineCounter(text: string): (at: number) => number {
  const breaks = Array.from(text.matchAll(/\n/g), (found) => found.index);
  return (at) => {
    let [low, high] = [0, breaks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((breaks[middle] ?? 0) < at) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
