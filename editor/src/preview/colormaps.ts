// The colour maps of `noiseloom render --colormap`.
export const COLORMAPS = ["grey", "terrain", "heat", "diverging", "ids"] as const;
export type Colormap = (typeof COLORMAPS)[number];

/** 0xRRGGBB */
export type Color = number;

/** A place from 0 to 1 and the colour there. Two at one place make an edge. */
type Stop = readonly [place: number, color: Color];

const STOPS: Record<Exclude<Colormap, "ids">, readonly Stop[]> = {
  grey: [[0, 0x000000], [1, 0xffffff]],
  terrain: [
    [0, 0x081d3f], [0.25, 0x0d3466], [0.39, 0x155a92], [0.455, 0x2590b5], [0.485, 0x54c4c8], [0.5, 0xa9e6d6],
    [0.5, 0xf0e3b2], [0.508, 0xdcd196], [0.52, 0x8fb85c], [0.57, 0x569445], [0.65, 0x35703c], [0.72, 0x6c7c4c],
    [0.78, 0x8b7d64], [0.85, 0x9c958d], [0.89, 0xeef0f2], [1, 0xffffff],
  ],
  heat: [[0, 0x05030f], [0.25, 0x4b1470], [0.5, 0xb8345f], [0.75, 0xf5892e], [1, 0xfdf6b8]],
  diverging: [[0, 0x143a7b], [0.25, 0x5b9bd0], [0.5, 0xf5f3ee], [0.75, 0xe2815d], [1, 0x8a1424]],
};

/** Air, and the ids from 1 on that the command line chose by hand. */
const FIRST_IDS: readonly Color[] = [
  0xe4f1fb, 0x7a7e87, 0x2a64d0, 0x8a5228, 0x4fb03e, 0xeed070, 0xf08cc0, 0x262832, 0xf28c1e, 0x30c4c8, 0x8a3cb8,
  0x14663c, 0xd63330,
];

/** Even, so that the shore of `terrain` falls between two entries. */
const TABLE_LENGTH = 2048;
const tables = new Map<Colormap, Uint32Array>();

export function mix(from: Color, to: Color, share: number): Color {
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

function tableOf(stops: readonly Stop[]): Uint32Array {
  return Uint32Array.from({ length: TABLE_LENGTH }, (_, index) => {
    const place = (index + 0.5) / TABLE_LENGTH;
    const [start, from] = stops.findLast(([at]) => at <= place) ?? [0, 0];
    const [end, to] = stops.find(([at]) => at > place) ?? [1, 0];
    return mix(from, to, (place - start) / (end - start));
  });
}

function colorOfId(value: number): Color {
  const id = Math.floor(value + 0.5);
  // Multiples of 2^32 over the golden ratio scatter neighbouring ids, and the set bits keep them from black.
  return FIRST_IDS[id] ?? (Math.imul(id, 0x9e3779b1) >>> 8) | 0x202020;
}

/** The colour of each value, on a map that spans `low` to `high`. */
export function colorer(colormap: Colormap, [low, high]: readonly [number, number]): (value: number) => Color {
  if (colormap === "ids") return colorOfId;
  const table = tables.get(colormap) ?? tableOf(STOPS[colormap]);
  tables.set(colormap, table);
  const scale = TABLE_LENGTH / (high - low);
  return (value) => table[Math.min(Math.max((value - low) * scale, 0), TABLE_LENGTH - 1) | 0] ?? 0;
}

export function cssColor(color: Color): string {
  return `#${color.toString(16).padStart(6, "0")}`;
}
