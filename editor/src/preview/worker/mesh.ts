// The library's mesh of a density, with the sides of its box closed where they cut the ground.
import type { Stack } from "noiseloom";
import { mix, type Color } from "../colormaps";
import type { Geometry, Job } from "../protocol";
import { clamp, nearestPowerOfTwo, withCoordinate, type Vec3 } from "../space";
import { Builder } from "./builder";

/** The box's width in pixels of the map, and its height as a share of that. */
const [WIDTH, HEIGHT] = [256, 0.75];
const [LOW_GRASS, HIGH_GRASS, ROCK, TOPSOIL, BEDROCK] = [0x4f9145, 0xa3c46c, 0x958b7e, 0x96785a, 0x5c4b40];

/** Grass where the ground is level and rock where it is steep. `altitude` runs from -1 to 1. */
function groundColor(levelness: number, altitude: number): Color {
  const grass = mix(LOW_GRASS, HIGH_GRASS, clamp(altitude + 0.4, 0, 1));
  return mix(ROCK, grass, clamp((levelness - 0.55) * 5, 0, 1));
}

export function mesh(stack: Stack, { section, camera, detail }: Omit<Job<"mesh">, "kind">): { geometry: Geometry; values: Float32Array } {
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
  const vectorAt = (array: Float32Array, at: number, unit = 1): Vec3 =>
    [(array[at] ?? 0) / unit, (array[at + 1] ?? 0) / unit, (array[at + 2] ?? 0) / unit];
  for (let at = 0; at < positions.length; at += 3) {
    const [position, normal] = [place(vectorAt(positions, at, step)), vectorAt(normals, at)];
    const up = isPlanet ? position : ([0, 1, 0] as const);
    const levelness = (normal[0] * up[0] + normal[1] * up[1] + normal[2] * up[2]) / Math.hypot(...up);
    builder.addVertex({ position, normal, color: groundColor(levelness, isPlanet ? 0 : position[1] / HEIGHT) });
  }
  builder.addIndices(indices, 0);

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
  const values = stack.fill({ origin, size: size.map((cells) => (cells * 16) / detail), step: (step * detail) / 16, lod: stack.lod === "auto" ? step : stack.lod });
  return { geometry: builder.finish(), values };
}
