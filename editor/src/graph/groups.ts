// The order and colours of the catalogue's groups, without a list of them.
import type { NodeType } from "noiseloom";
import type { CSSProperties } from "react";

/** Far apart, and none of them the red of a fault. */
const HUES = [160, 300, 75, 245, 50, 200, 340, 125, 275, 100];

/** The types by group. Groups with more to set come first, which puts the sources before the arithmetic. */
export function grouped(types: NodeType[]): Map<string, NodeType[]> {
  const weight = (members: NodeType[]): number => members.flatMap((type) => type.keys).length;
  return new Map([...Map.groupBy(types, (type) => type.group)].sort(([, a], [, b]) => weight(b) - weight(a)));
}

export function huesOf(types: NodeType[]): Map<string, number | undefined> {
  return new Map([...grouped(types).keys()].map((group, at) => [group, HUES[at % HUES.length]]));
}

/** Sets the variable `--group`. What belongs to no group is grey. */
export const tint = (hue?: number): CSSProperties => ({ "--group": hue === undefined ? "#aab3c6" : `oklch(0.78 0.12 ${hue})` }) as CSSProperties;
