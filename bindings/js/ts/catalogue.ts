// Every type of node as data.

import { engine, fromJson } from "./engine.js";
import * as wasm from "./wasm/engine.js";

export type Range = [low: number, high: number];

/** A value of a stack file. Whole numbers beyond 2^53 are `bigint`. Text in an input is a name or an expression. */
export type Value = boolean | number | bigint | string | Value[] | { [key: string]: Value };

/** The numbers that a setting takes. An end that is only that of 32-bit floats is left out. */
export interface Interval {
  low?: number;
  high?: number;
  excludesLow: boolean;
}

/** One keyword of a setting. */
export interface Choice {
  name: string;
  aliases: string[];
  help: string;
}

/** The values that a key takes. `other` is for kinds that this package does not know yet. */
export type ValueType =
  | { kind: "input" }
  | { kind: "inputs"; count: Range }
  | { kind: "flag" }
  | { kind: "seed" }
  | { kind: "text" }
  | ({ kind: "number" } & Interval)
  | { kind: "whole"; range: Range }
  | { kind: "vector"; each: Interval; mayBeOne: boolean }
  | { kind: "periods"; each: Range; axes: number }
  | { kind: "size"; each: Range }
  | { kind: "points"; each: Interval; count: Range }
  | { kind: "numbers"; count: Range }
  | { kind: "places"; count: Range; length: Range }
  | { kind: "keyword"; choices: Choice[] }
  | { kind: "tables"; keys: Key[] }
  | { kind: "other" };

/** An input or a setting. */
export interface Key {
  name: string;
  /** One line of Markdown. */
  help: string;
  type: ValueType;
  /** The type in words. */
  takes: string;
  required: boolean;
  default?: Value;
  /** It may be given only while `key` is given, and is `keyword` if that is set. */
  condition?: { key: string; keyword?: string };
  /** What else is asked of it, in words that follow its name. */
  rule?: string;
}

export interface NodeType {
  name: string;
  /** A heading to list it under. */
  group: string;
  /** One line of Markdown. */
  help: string;
  keys: Key[];
}

/** The types that `node` builds. */
export function catalogue(): NodeType[] {
  return fromJson(engine(wasm.catalogue)) as NodeType[];
}

/** What counts of a type or a keyword: not its case, spaces, `-` or `_`. */
export function letters(word: string): string {
  return word.toLowerCase().replace(/[ _-]/g, "");
}
