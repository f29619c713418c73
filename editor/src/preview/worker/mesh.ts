// The library's mesh of a density, with the sides of its box closed where they cut the ground.
import type { Stack } from "noiseloom";
import { colorer, mix, type Color } from "../colormaps";
import type { Surface } from "../protocol";
import { clamp, nearestPowerOfTwo, withCoordinate, type Vec3 } from "../space";
import { Builder, type Built } from "./builder";
import { withSpacing } from "./sample";

/** The box's width in pixels of the map, and its height as a share of that. */
const [WIDTH, HEIGHT] = [256, 0.75];
const [LOW_GRASS, HIGH_GRASS, ROCK, CAVE, TOPSOIL, BEDROCK] = [0x47803f, 0x93b465, 0x958b7e, 0x3a332f, 0x96785a, 0x5c4b40];

function vectorsOf(array: Float32Array, unit = 1): Vec3[] {
  const part = (at: number): number => (array[at] ?? 0) / unit;
  return Array.from({ length: array.length / 3 }, (_, index) => [part(index * 3), part(index * 3 + 1), part(index * 3 + 2)]);
}

/** Grass where the ground is level, rock where it is steep, and shade under a roof. Positions count cells. */
function groundColors(positions: Vec3[], normals: Vec3[], [width, height]: Vec3): Color[] {
  // Vertices on upright edges lie exactly above each other.
  const roofs = new Float32Array((width + 2) ** 2);
  const columnAt = (x: number, z: number): number => x + z * (width + 2);
  for (const [x, y, z] of positions) {
    if (Number.isInteger(x) && Number.isInteger(z)) roofs[columnAt(x, z)] = Math.max(roofs[columnAt(x, z)] ?? 0, y);
  }
  return positions.map(([x, y, z], index) => {
    const roof = Math.min(roofs[columnAt(Math.floor(x), Math.floor(z))] ?? 0, roofs[columnAt(Math.ceil(x), Math.ceil(z))] ?? 0);
    const depth = (roof - y) / height;
    const grass = mix(LOW_GRASS, HIGH_GRASS, clamp((2 * y) / height - 0.6, 0, 1));
    const levelness = depth > 0.01 ? 0 : (normals[index]?.[1] ?? 0);
    return mix(mix(ROCK, grass, clamp((levelness - 0.55) * 5, 0, 1)), CAVE, clamp(depth * 8, 0, 1));
  });
}

/** A planet's cells are far larger than its hills, so it takes the colours of its map. Positions are from its centre. */
function planetColors(stack: Stack, positions: Vec3[], { section, style }: Surface): Color[] {
  const onSphere = positions.flatMap((position) => position.map((part) => (part * section.radius) / Math.hypot(...position)));
  return Array.from(stack.fillPoints(onSphere, 3), colorer(style.colormap, style.range));
}

export function mesh(stack: Stack, surface: Surface): Built {
  const { section, camera, detail } = surface;
  const isPlanet = section.plane === "globe";
  const step = isPlanet ? (section.radius * 2.5) / detail : nearestPowerOfTwo((camera.step * WIDTH) / detail);
  const size: Vec3 = [detail, isPlanet ? detail : detail * HEIGHT, detail];
  // More of the box lies under the ground than above it.
  const start = (axis: 0 | 1 | 2, below: number): number =>
    (isPlanet ? -detail / 2 : Math.round(camera.center[axis] / step - size[axis] * below)) * step;
  const origin: Vec3 = [start(0, 0.5), start(1, 0.55), start(2, 0.5)];
  const place = ([x, y, z]: Vec3): Vec3 => [(2 * x - size[0]) / detail, (2 * y - size[1]) / detail, (2 * z - size[2]) / detail];

  const builder = new Builder();
  const { positions, normals, indices } = stack.mesh({ origin, size, step });
  const [cells, facings] = [vectorsOf(positions, step), vectorsOf(normals)];
  const colors = isPlanet ? planetColors(withSpacing(stack, step), cells.map(place), surface) : groundColors(cells, facings, size);
  for (const [index, cell] of cells.entries()) {
    builder.addVertex({ position: place(cell), normal: facings[index] ?? [0, 1, 0], color: colors[index] ?? ROCK });
  }
  builder.addIndices(indices);

  const corners: Vec3 = [size[0] + 1, size[1] + 1, size[2] + 1];
  for (const [axis, across, down] of [[0, 1, 2], [1, 0, 2], [2, 0, 1]] as const) {
    for (const side of [0, 1]) {
      const first = withCoordinate([0, 0, 0], axis, side * size[axis]);
      const face = { origin: withCoordinate(origin, axis, origin[axis] + first[axis] * step), size: withCoordinate(corners, axis, 1), step };
      const [densities, normal] = [stack.fill(face), withCoordinate([0, 0, 0], axis, side * 2 - 1)];
      builder.addSheet(corners[across], corners[down], (i, j) => {
        const position = place(withCoordinate(withCoordinate(first, across, i), down, j));
        const color = mix(BEDROCK, TOPSOIL, (position[1] / HEIGHT + 1) / 2);
        // A density of exactly 0 is air.
        return { position, normal, color, solid: densities[j * corners[across] + i] || -1e-6 };
      });
    }
  }
  const sparse = detail / 32;
  const values = withSpacing(stack, step).fill({ origin, size: size.map((count) => count / sparse), step: step * sparse });
  return { geometry: builder.finish(), values };
}
