// Where nodes are drawn. Every release of the loader refuses unknown keys, so positions are comments:
//
//   #@ hills = [120, 40]
//   #@ relief.coarse = [0, 0]

import { NoiseloomError } from "../engine.js";
import { isBlankAt, lineEnd, withBlankAbove } from "./lines.js";
import { spellKey } from "./spelling.js";
import { lineInsertion, replacement } from "./splices.js";
import type { Splice } from "./splices.js";
import type { Span, Toml } from "./toml.js";

export interface Position {
  x: number;
  y: number;
}

export interface PositionLine extends Span {
  /** The function that the node is in. */
  scope: string | undefined;
  id: string;
  position: Position;
}

const KEY = String.raw`([\w-]+|"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[\da-f]{4})*")`;
const NUMBER = String.raw`(-?\d{1,9}(?:\.\d+)?)`;
const LINE = new RegExp(String.raw`(?<=\n)#@ (?:${KEY}\.)?${KEY} = \[${NUMBER}, ${NUMBER}\](?=[ \t]*(?:\r?\n|$))`, "g");
const FARTHEST = 999_999_999;

function unquoted(key: string): string {
  return key.startsWith('"') ? (JSON.parse(key) as string) : key;
}

export function positionLines({ text, root }: Toml): PositionLine[] {
  const longTexts = /"""|'''/.test(text) ? root.texts.filter((it) => it.text?.includes("#@")) : [];
  const lines = Array.from(text.matchAll(LINE), ({ 0: line, 1: scope, 2: id = "", 3: x, 4: y, index }) => ({
    scope: scope && unquoted(scope),
    id: unquoted(id),
    position: { x: Number(x), y: Number(y) },
    start: index,
    end: index + line.length,
  }));
  return lines.filter((line) => !longTexts.some((it) => it.start < line.start && line.start < it.end));
}

export function positionsIn(toml: Toml, scope?: string): Map<string, Position> {
  return new Map(
    positionLines(toml)
      .filter((line) => line.scope === scope)
      .map((line) => [line.id, line.position]),
  );
}

export function spellPosition(scope: string | undefined, id: string, position: Position): string {
  const [x, y] = [position.x, position.y].map((along) => {
    if (!(Math.abs(along) <= FARTHEST)) throw new NoiseloomError(`a position cannot have the coordinate ${along}`);
    return Math.round(along);
  });
  return `#@ ${scope === undefined ? spellKey(id) : spellKey(scope, id)} = [${x}, ${y}]`;
}

/** Stores positions. New ones follow the last that the file has, or else end it. */
export function placing(toml: Toml, scope: string | undefined, positions: Iterable<[string, Position]>): Splice[] {
  const [{ text }, lines, wanted] = [toml, positionLines(toml), new Map(positions)];
  const placed = new Set<string>();
  const changes = lines.flatMap((line) => {
    const position = line.scope === scope && wanted.get(line.id);
    if (position) placed.add(line.id);
    return position ? [replacement(line, spellPosition(scope, line.id, position))] : [];
  });
  const added = [...wanted]
    .filter(([id]) => !placed.has(id))
    .map(([id, position]) => `${spellPosition(scope, id, position)}\n`);
  if (added.length === 0) return changes;
  const last = lines.at(-1);
  return [
    ...changes,
    lineInsertion(text, last ? lineEnd(text, last.end) : text.length, (last ? "" : "\n") + added.join("")),
  ];
}

export function unplacing(toml: Toml, isGone: (line: PositionLine) => boolean): Splice[] {
  const [{ text }, lines] = [toml, positionLines(toml)];
  const gone = lines.filter(isGone);
  const splices = gone.map(({ start, end }) => ({ start, end: lineEnd(text, end), text: "" }));
  const [first, last] = [splices[0], splices.at(-1)];
  if (first && last && gone.length === lines.length && isBlankAt(text, last.end))
    first.start = withBlankAbove(text, first.start);
  return splices;
}
