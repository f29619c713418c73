import type { Stack } from "noiseloom";
import { axesOf, directionOf, type Grid, type Section } from "../space";

/** The grid's values in rows from the top left. Those of a plane are one region's, as the command line computes them. */
export function sampleGrid(stack: Stack, section: Section, grid: Grid): Float32Array {
  const { plane } = section;
  const { column, row, width, height, step } = grid;
  if (plane === "globe") return sampleGlobe(stack, section.radius, grid);

  const axes = axesOf(section);
  const [origin, size] = [[0, 0, 0], [1, 1, 1]];
  origin[axes.u] = column * step;
  origin[axes.v] = (axes.vSign > 0 ? row : 1 - row - height) * step;
  origin[axes.depth] = grid.depth;
  size[axes.u] = width;
  size[axes.v] = height;
  const inPlane = (_: number, axis: number): boolean => section.isSlice || axis !== axes.depth;
  const values = stack.with({ plane }).fill({ origin: origin.filter(inPlane), size: size.filter(inPlane), step });
  if (axes.vSign > 0) return values;

  const [alongU, alongV] = axes.u < axes.v ? [1, width] : [height, 1];
  const upright = new Float32Array(values.length);
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) upright[j * width + i] = values[i * alongU + (height - 1 - j) * alongV] ?? NaN;
  }
  return upright;
}

/** Points have full detail under `auto`, so this gives them that of a grid. */
export function withSpacing(stack: Stack, spacing: number): Stack {
  return stack.lod === "auto" ? stack.with({ lod: spacing }) : stack;
}

function sampleGlobe(stack: Stack, radius: number, { column, row, width, height, step }: Grid): Float32Array {
  const latitudeOf = (j: number): number => (-(row + j) * step) / radius;
  const points = new Float64Array(width * height * 3);
  for (let j = 0, at = 0; j < height; j++) {
    for (let i = 0; i < width; i++) {
      for (const part of directionOf(((column + i) * step) / radius, latitudeOf(j))) points[at++] = part * radius;
    }
  }
  const values = withSpacing(stack, step).fillPoints(points, 3);
  for (let j = 0; j < height; j++) if (Math.abs(latitudeOf(j)) > Math.PI / 2) values.fill(NaN, j * width, (j + 1) * width);
  return values;
}
