// Learns what sort of field a stack is, from a few hundred of its points.
import { NoiseloomError, type Stack } from "noiseloom";
import { withCoordinate, type Axis, type Vec3 } from "../space";
import { withSpacing } from "./sample";

/** Evenly spread in a cube from -1 to 1: multiples of three irrational numbers. */
const SPREAD: readonly Vec3[] = Array.from({ length: 48 }, (_, index) => {
  const part = (ratio: number): number => (((index + 1) * ratio) % 1) * 2 - 1;
  return [part(0.8191725134), part(0.6710436067), part(0.5497004779)];
});

/** A ground is sought within this of y = 0. */
const ALTITUDE = 2 ** 14;
/** Features are sought from 2^-4 to 2^25 units wide. */
const DISTANCES = Array.from({ length: 30 }, (_, index) => 2 ** (index - 4));

/** NaN where the library refuses, since fine noise does not reach as far as the world does. */
function valuesAt(stack: Stack, points: readonly Vec3[]): number[] {
  try {
    return [...withSpacing(stack, 2 ** -10).fillPoints(points.flat(), 3)];
  } catch (error) {
    if (error instanceof NoiseloomError) return points.map(() => NaN);
    throw error;
  }
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function solidShare(stack: Stack, y: number, reach: number): number {
  const points = SPREAD.map(([x, , z]): Vec3 => [x * reach, y, z * reach]);
  return mean(valuesAt(stack, points).map((value) => Math.max(Math.sign(value), 0)));
}

export function variesAlong(stack: Stack, axis: Axis): boolean {
  const points = [64, 4096].flatMap((reach) => SPREAD.map(([x, y, z]): Vec3 => [x * reach, y * 64, z * reach]));
  const moved = valuesAt(stack, points.map((point) => withCoordinate(point, axis, point[axis] * -0.7 + 11.3)));
  return valuesAt(stack, points).some((value, index) => value !== moved[index]);
}

/** Whether there is only air far above, and much that is solid far below. Above a sphere of some radius is outwards. */
export function hasGround(stack: Stack, radius: number): boolean {
  if (radius > 0) {
    const [inside = 0, outside = 0] = valuesAt(stack, [[0, radius / 2, 0], [0, radius * 1.5, 0]]);
    return inside > 0 && outside < 0;
  }
  // Seen from near, very broad noise could pass for a ground.
  const reach = Number.isNaN(solidShare(stack, 0, 2 ** 22)) ? ALTITUDE : 2 ** 22;
  return solidShare(stack, ALTITUDE, reach) === 0 && solidShare(stack, -ALTITUDE, reach) > 0.4;
}

/** About the highest y near the origin at which half is solid. The search runs down, so as to end above any caves. */
export function groundLevel(stack: Stack): number {
  let y = ALTITUDE;
  while (y > -ALTITUDE && solidShare(stack, y, 128) < 0.5) y -= Math.max(8, 2 ** Math.floor(Math.log2(Math.abs(y)) - 2));
  return y;
}

/**
 * The distance along `axis` at which values have become unrelated: they differ by most of what far ones do.
 * A field that is level, or rises without end, has none.
 */
export function featureSize(stack: Stack, axis: Axis, level: number): number | undefined {
  const changes = DISTANCES.map((distance) => {
    const points = SPREAD.map(([x, , z]): Vec3 => [x * distance * 24, level, z * distance * 24]);
    const moved = valuesAt(stack, points.map((point) => withCoordinate(point, axis, point[axis] + distance * 1.03)));
    return mean(valuesAt(stack, points).map((value, index) => Math.abs(value - (moved[index] ?? 0)))) || 0;
  });
  const far = changes.toSorted((a, b) => b - a)[2] ?? 0;
  const index = changes.findIndex((change) => change > far * 0.55);
  if (index < 0 || index >= DISTANCES.length - 4) return undefined;
  const [before, after] = [changes[index - 1] ?? 0, changes[index] ?? 0];
  return ((DISTANCES[index] ?? 0) / 2) * (1 + (far * 0.55 - before) / (after - before));
}
