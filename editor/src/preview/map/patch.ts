import { paint, type Style } from "../paint";
import type { Grid } from "../space";

/** A rectangle of a picture, in world units. */
export interface Window {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Samples along a side of a tile. */
const TILE = 128;
/** The most samples of a coarse picture. */
const COARSE = 12_000;

/** The tiles that cover a window, from its middle outwards. */
export function tilesOver({ left, top, right, bottom }: Window, step: number, depth: number): Grid[] {
  const side = TILE * step;
  const tiles: Grid[] = [];
  for (let j = Math.floor(top / side); j * side < bottom; j++) {
    for (let i = Math.floor(left / side); i * side < right; i++) {
      tiles.push({ column: i * TILE, row: j * TILE, width: TILE, height: TILE, step, depth });
    }
  }
  const distance = ({ column, row }: Grid): number =>
    Math.hypot((column + TILE / 2) * step - (left + right) / 2, (row + TILE / 2) * step - (top + bottom) / 2);
  return tiles.sort((a, b) => distance(a) - distance(b));
}

/** One small grid that covers a window, with at least four times `fineStep`. */
export function coarseGridOver({ left, top, right, bottom }: Window, fineStep: number, depth: number): Grid {
  const step = Math.max(4 * fineStep, 2 ** Math.ceil(Math.log2(((right - left) * (bottom - top)) / COARSE) / 2));
  const [column, row] = [Math.floor(left / step) - 1, Math.floor(top / step) - 1];
  return { column, row, width: Math.ceil(right / step) + 2 - column, height: Math.ceil(bottom / step) + 2 - row, step, depth };
}

export function nameOf({ column, row, step }: Grid): string {
  return `${column} ${row} ${step}`;
}

/** A computed part of a map. */
export class Patch {
  readonly window: Window;
  private painted?: { style: Style; canvas: OffscreenCanvas };

  /** `values` are those of the padded grid. */
  constructor(
    readonly grid: Grid,
    private readonly values: Float32Array,
  ) {
    const { column, row, width, height, step } = grid;
    this.window = { left: column * step, top: row * step, right: (column + width) * step, bottom: (row + height) * step };
  }

  covers({ left, top, right, bottom }: Window): boolean {
    const own = this.window;
    return own.left <= left && own.top <= top && own.right >= right && own.bottom >= bottom;
  }

  touches({ left, top, right, bottom }: Window): boolean {
    const own = this.window;
    return own.left < right && own.top < bottom && own.right > left && own.bottom > top;
  }

  /** The sample whose pixel holds the point, with its exact position. */
  sampleAt(u: number, v: number): { u: number; v: number; value: number } | undefined {
    const { column, row, width, height, step } = this.grid;
    const [i, j] = [Math.floor(u / step) - column, Math.floor(v / step) - row];
    if (i < 0 || j < 0 || i >= width || j >= height) return undefined;
    return { u: (column + i) * step, v: (row + j) * step, value: this.values[(j + 1) * (width + 2) + i + 1] ?? NaN };
  }

  /** Adds every `apart`th sample along each axis that lies in the window. */
  collect({ left, top, right, bottom }: Window, apart: number, into: number[]): void {
    const { column, row, width, height, step } = this.grid;
    const [firstColumn, endColumn] = [Math.max(Math.ceil(left / step) - column, 0), Math.min(right / step - column, width)];
    for (let j = Math.max(Math.ceil(top / step) - row, 0); j < Math.min(bottom / step - row, height); j += apart) {
      for (let i = firstColumn; i < endColumn; i += apart) into.push(this.values[(j + 1) * (width + 2) + i + 1] ?? NaN);
    }
  }

  image(style: Style): OffscreenCanvas {
    if (this.painted?.style !== style) {
      const canvas = this.painted?.canvas ?? new OffscreenCanvas(this.grid.width, this.grid.height);
      canvas.getContext("2d", { willReadFrequently: true })?.putImageData(paint(this.grid, this.values, style), 0, 0);
      this.painted = { style, canvas };
    }
    return this.painted.canvas;
  }
}
