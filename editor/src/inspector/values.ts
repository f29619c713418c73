// Values as the text of a field, and the span of a slider.
import type { Interval, Value } from "noiseloom";

/** The shortest decimal of a number that came from an `f32`, or else the number's own. */
function decimalOf(value: number): string {
  const short = Number(value.toPrecision(7));
  return String(!Number.isInteger(value) && Math.fround(short) === value ? short : value);
}

export function textOf(value: Value | undefined): string {
  if (value === undefined) return "";
  if (Array.isArray(value)) return `[${value.map(textOf).join(", ")}]`;
  if (typeof value === "object") return `{ ${Object.entries(value).map(([key, it]) => `${key} = ${textOf(it)}`).join(", ")} }`;
  return typeof value === "number" ? decimalOf(value) : String(value);
}

/** A number if the text is one, else the text as a name or an expression, which the library checks. */
export function valueOf(typed: string): Value | undefined {
  const text = typed.trim();
  if (text === "") return undefined;
  if (/^[-+]?\d+$/.test(text) && !Number.isSafeInteger(Number(text))) return BigInt(text);
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text)) ? Number(text) : text;
}

export const isTable = (value: Value | undefined): value is Record<string, Value> => typeof value === "object" && !Array.isArray(value);

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** `value` with no more digits than it takes to tell apart a few hundred places in `span`. */
export function roundWithin(value: number, span: number): number {
  const digits = 2 - Math.floor(Math.log10(span / 2));
  return Number((Math.round(value * 10 ** digits) / 10 ** digits).toPrecision(12));
}

export interface Scale {
  low: number;
  high: number;
  kind: "linear" | "logarithmic" | "whole";
}

/** The widest interval that a slider spans whole. */
const NARROW = 16;

/** The least of 1, 2, 5, 10... that is not below `value`. */
function roundUp(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 5].find((step) => step * decade >= value) ?? 10);
}

/** A slider's span within an interval of the catalogue, which is mostly far too wide: around the default and the value. */
export function scaleFor(interval: Interval, isWhole: boolean, value: number, usual = value): Scale {
  const { low = -Infinity, high = Infinity, excludesLow } = interval;
  const kind = isWhole ? "whole" : "linear";
  if (high - low <= NARROW && !excludesLow) return { low, high, kind };
  const [least, most] = [Math.min(Math.abs(value), Math.abs(usual)), Math.max(Math.abs(value), Math.abs(usual))];
  if (!isWhole && (low > 0 || (low === 0 && excludesLow)) && least > 0) {
    return { low: Math.max(low, least / 20), high: Math.min(high, most * 20), kind: "logarithmic" };
  }
  const reach = isWhole ? Math.max(NARROW, most * 2) : roundUp(most * 2 || 1);
  return { low: Math.max(low, -reach), high: Math.min(high, reach), kind };
}
