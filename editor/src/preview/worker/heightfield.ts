// A map's values as the heights of a block of land, or of a globe.
import type { Stack } from "noiseloom";
import { colorer, mix } from "../colormaps";
import { seaLevelOf } from "../paint";
import type { Surface } from "../protocol";
import { clamp, directionOf, gridAround, padded, type Vec3 } from "../space";
import { Builder, type Built } from "./builder";
import { sampleGrid, withSpacing } from "./sample";

/** The block's width, in pixels of the map. */
const WIDTH = 512;
/** Slopes look flatter from the side than shading makes them look from above. */
const EXAGGERATION = 1.4;
/** Of the block's half width: the most from its lowest point to its highest, and the earth under that. */
const [TALLEST, BASE] = [0.9, 0.08];
const [TOPSOIL, BEDROCK, DEEP_WATER] = [0x8a6f52, 0x4d4038, 0x123f73];

export function heightfield(stack: Stack, surface: Surface): Built {
  return surface.section.plane === "globe" ? globe(stack, surface) : block(stack, surface);
}

function block(stack: Stack, { section, camera, style, detail }: Surface): Built {
  const grid = { ...gridAround(section, camera, WIDTH, detail), width: detail + 1, height: detail + 1 };
  const values = sampleGrid(stack, section, padded(grid));
  const [colorOf, seaLevel] = [colorer(style.colormap, style.range), seaLevelOf(style)];
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = Math.max(values.reduce((a, b) => Math.max(a, b)), seaLevel);
  const scale = Math.min((style.heightScale * EXAGGERATION * 2) / (detail * grid.step), TALLEST / (high - low));

  const valueAt = (i: number, j: number): number => values[(j + 1) * (detail + 3) + i + 1] ?? 0;
  const heightOf = (value: number): number => (value - (low + high) / 2) * scale + BASE / 2;
  const topAt = (i: number, j: number): number => heightOf(Math.max(valueAt(i, j), seaLevel));
  const place = (i: number, j: number, y: number): Vec3 => [(2 * i) / detail - 1, y, (2 * j) / detail - 1];

  const builder = new Builder();
  builder.addSheet(detail + 1, detail + 1, (i, j) => ({
    position: place(i, j, topAt(i, j)),
    normal: [topAt(i - 1, j) - topAt(i + 1, j), 4 / detail, topAt(i, j - 1) - topAt(i, j + 1)],
    color: colorOf(valueAt(i, j)),
  }));
  for (const normal of [[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]] as const) {
    // From the top: the water's surface, the water's floor, the ground and the block's bottom.
    builder.addSheet(detail + 1, 4, (along, row) => {
      const edge = normal[0] + normal[2] > 0 ? detail : 0;
      const [i, j] = normal[0] === 0 ? [along, edge] : [edge, along];
      const y = row === 0 ? topAt(i, j) : row < 3 ? heightOf(valueAt(i, j)) : heightOf(low) - BASE;
      const color = [mix(colorOf(valueAt(i, j)), DEEP_WATER, 0.3), DEEP_WATER, TOPSOIL][row] ?? BEDROCK;
      return { position: place(i, j, y), normal, color };
    });
  }
  return { geometry: builder.finish(), values };
}

function globe(stack: Stack, { section: { radius }, style, detail }: Surface): Built {
  const [columns, rows, angle] = [detail * 2 + 1, detail + 1, Math.PI / detail];
  const directionAt = (i: number, j: number): Vec3 => directionOf(i * angle, Math.PI / 2 - j * angle);
  const points = new Float64Array(columns * rows * 3);
  for (let index = 0; index < columns * rows; index++) {
    points.set(directionAt(index % columns, Math.floor(index / columns)).map((part) => part * radius), index * 3);
  }
  const values = withSpacing(stack, radius * angle).fillPoints(points, 3);
  const [colorOf, seaLevel] = [colorer(style.colormap, style.range), seaLevelOf(style)];
  const valueAt = (i: number, j: number): number => values[clamp(j, 0, detail) * columns + ((i + columns - 1) % (columns - 1))] ?? 0;
  const middle = (style.range[0] + style.range[1]) / 2;
  const heightAt = (i: number, j: number): number =>
    clamp(((Math.max(valueAt(i, j), seaLevel) - middle) * style.heightScale) / radius, -0.2, 0.2);

  const builder = new Builder();
  builder.addSheet(columns, rows, (i, j) => {
    const [up, east, south] = [directionAt(i, j), directionAt(i + detail / 2, detail / 2), directionAt(i, j + detail / 2)];
    const toEast = (heightAt(i + 1, j) - heightAt(i - 1, j)) / (2 * angle);
    const toSouth = (heightAt(i, j + 1) - heightAt(i, j - 1)) / (2 * angle);
    // The light shows the full relief. The outline shows a part, or the globe would be a burr.
    const distance = 1 + heightAt(i, j) / 4;
    const part = (axis: 0 | 1 | 2): number => up[axis] - east[axis] * toEast - south[axis] * toSouth;
    return {
      position: [up[0] * distance, up[1] * distance, up[2] * distance],
      normal: [part(0), part(1), part(2)],
      color: colorOf(valueAt(i, j)),
    };
  });
  return { geometry: builder.finish(), values };
}
