// Automatic layout in columns. General libraries add a node for each column that each wire passes, which takes seconds.
import type { Position } from "noiseloom";
import type { Card, Wire } from "./diagram";

// The sizes of a card and of its parts, which graph.css is given as variables.
export const CARD_WIDTH = 152;
export const HEAD_HEIGHT = 26;
export const PORT_HEIGHT = 17;
export const PICTURE_SIDE = 60;
const PADDING = 6;
const FOOT_HEIGHT = 36;

export const COLUMN_GAP = 40;
export const COLUMN_PITCH = CARD_WIDTH + COLUMN_GAP;
const GAP = 16;
/** Lanes grow with the square of a graph, so a larger one has none. */
const MOST_CARDS_WITH_LANES = 100;

export function heightOf({ ports, hasPicture }: Card): number {
  const body = Math.max(ports.length * PORT_HEIGHT, hasPicture ? PICTURE_SIDE : 0);
  return HEAD_HEIGHT + PADDING + body + FOOT_HEIGHT;
}

/** From a card's top to the middle of a port. */
export const portOffset = (index: number): number => HEAD_HEIGHT + PADDING + (index + 0.5) * PORT_HEIGHT;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The cards in columns from the right, each one left of all that read it. A cycle is cut where it is met. */
function columnsOf(cards: Card[], readers: Map<string, Wire[]>): Card[][] {
  const depths = new Map<string, number>();
  const depthOf = (name: string): number => {
    let depth = depths.get(name);
    if (depth === undefined) {
      depths.set(name, -1);
      depth = (readers.get(name) ?? []).reduce((most, wire) => Math.max(most, depthOf(wire.to) + 1), 0);
      depths.set(name, depth);
    }
    return depth;
  };
  const outputsFirst = cards.toSorted((a, b) => Number(b.isOutput) - Number(a.isOutput));
  return [...Map.groupBy(outputsFirst, (card) => depthOf(card.name))].sort(([a], [b]) => a - b).map(([, column]) => column);
}

/** The tops of cards in one column: in order, apart, and on average where they want to be. */
function stack(wishes: { top: number; height: number }[]): number[] {
  // Each run of touching cards is a block, at the mean of what its cards ask for.
  const blocks: { top: number; height: number; offsets: number[] }[] = [];
  for (const wish of wishes) {
    let block = { top: wish.top, height: wish.height + GAP, offsets: [0] };
    for (let above = blocks.at(-1); above && above.top + above.height > block.top; above = blocks.at(-1)) {
      const { height, offsets, top } = above;
      const count = offsets.length + block.offsets.length;
      block = {
        top: (top * offsets.length + (block.top - height) * block.offsets.length) / count,
        height: height + block.height,
        offsets: [...offsets, ...block.offsets.map((offset) => offset + height)],
      };
      blocks.pop();
    }
    blocks.push(block);
  }
  return blocks.flatMap((block) => block.offsets.map((offset) => Math.round(block.top + offset)));
}

/** Positions for all cards, with values flowing to the right. */
export function layOut(cards: Card[], wires: Wire[]): Map<string, Position> {
  const readers = Map.groupBy(wires, (wire) => wire.from);
  const ports = new Map(cards.map((card) => [card.name, card.ports]));
  const positions = new Map<string, Position>();
  /** The height at which the wires of a card passed the last column. */
  const lanes = new Map<string, number>();

  /** Where a card's top wants to be, going by the cards that are placed. */
  const pullOn = (name: string): number | undefined => {
    const lane = lanes.get(name);
    if (lane !== undefined) return lane - HEAD_HEIGHT / 2;
    const pulls = (readers.get(name) ?? []).flatMap(({ to, port }) => {
      const [reader, siblings] = [positions.get(to), ports.get(to) ?? []];
      return reader ? [reader.y + (siblings.indexOf(port) - (siblings.length - 1) / 2) * PORT_HEIGHT] : [];
    });
    return pulls.length > 0 ? mean(pulls) : undefined;
  };

  const columns = columnsOf(cards, readers);
  columns.forEach((column, depth) => {
    const passing = cards.length > MOST_CARDS_WITH_LANES ? [] : columns.slice(depth + 1).flat();
    const wishes = [
      ...column.map((card) => ({ name: card.name, top: pullOn(card.name) ?? 0, height: heightOf(card) })),
      ...passing.flatMap(({ name }) => {
        const top = pullOn(name);
        return top === undefined ? [] : [{ name, top: top + HEAD_HEIGHT / 2, height: 0 }];
      }),
    ].sort((a, b) => a.top - b.top);
    const tops = stack(wishes);
    wishes.forEach(({ name, height }, at) => {
      const y = tops[at] ?? 0;
      if (height === 0) lanes.set(name, y);
      else positions.set(name, { x: (columns.length - 1 - depth) * COLUMN_PITCH, y });
    });
  });
  return positions;
}

/** The first place from `wish` downwards where a card of this height covers none of the placed ones. */
export function freePlace(wish: Position, height: number, cards: Card[], placed: ReadonlyMap<string, Position>): Position {
  const inColumn = cards.flatMap((card) => {
    const at = placed.get(card.name);
    return at && Math.abs(at.x - wish.x) < CARD_WIDTH + GAP ? [{ top: at.y, bottom: at.y + heightOf(card) + GAP }] : [];
  });
  let { y } = wish;
  for (const { top, bottom } of inColumn.sort((a, b) => a.top - b.top)) {
    if (y < bottom && y + height + GAP > top) y = bottom;
  }
  return { x: Math.round(wish.x), y: Math.round(y) };
}

/** Positions for the cards that have none, each beside one that it is wired to. */
export function placeAmong(cards: Card[], wires: Wire[], known: ReadonlyMap<string, Position>): Map<string, Position> {
  const placed = new Map(known);
  const [first = { x: 0, y: 0 }] = known.values();
  for (const card of cards.filter(({ name }) => !known.has(name))) {
    const wishes = wires.flatMap(({ from, to }) => {
      const beside = to === card.name ? placed.get(from) : from === card.name ? placed.get(to) : undefined;
      return beside ? [{ x: beside.x + (to === card.name ? COLUMN_PITCH : -COLUMN_PITCH), y: beside.y }] : [];
    });
    placed.set(card.name, freePlace(wishes[0] ?? first, heightOf(card), cards, placed));
  }
  return new Map([...placed].filter(([name]) => !known.has(name)));
}
