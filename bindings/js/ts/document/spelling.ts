// Keys and values as TOML 1.0 writes them.

import type { Value } from "../catalogue.js";
import { NoiseloomError } from "../engine.js";
import type { Path } from "./toml.js";

export type Table = Record<string, Value>;

export function isTable(value: Value | undefined): value is Table {
  return typeof value === "object" && !Array.isArray(value);
}

/** JSON's escapes are TOML's too, but for DEL. */
export function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

export function spellKey(...path: Path): string {
  const keys = path.filter((key) => typeof key === "string");
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : quoted(key))).join(".");
}

export function spellValue(value: Value): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "boolean") return String(value);
  // TOML's whole numbers end at 2^63, and a seed may be text.
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? String(value) : `"${value}"`;
  if (Array.isArray(value)) return `[${Array.from(value, spellValue).join(", ")}]`;
  if (typeof value === "object" && value !== null) {
    const pairs = spellPairs(value);
    return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
  }
  if (!Number.isFinite(value)) throw new NoiseloomError(`a stack file cannot hold ${String(value)}`);
  if (Object.is(value, -0)) return "-0.0";
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}

export function spellPairs(table: Table): string[] {
  const given = Object.entries(table).filter(([, value]) => value !== undefined);
  return given.map(([key, value]) => `${spellKey(key)} = ${spellValue(value)}`);
}

/** Whether two values are the same. The order of keys counts, as it does for biomes. */
export function isSame(a: Value | undefined, b: Value | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object") return Object.is(a, b);
  const [ofA, ofB] = [Object.entries(a), Object.entries(b)];
  const isAlike = Array.isArray(a) === Array.isArray(b) && ofA.length === ofB.length;
  return isAlike && ofA.every(([key, value], at) => key === ofB[at]?.[0] && isSame(value, ofB[at][1]));
}
