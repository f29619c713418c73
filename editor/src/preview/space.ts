// Where a picture lies in the world. A picture's own coordinates are u to the right and v down, in world units.
import type { Plane } from "noiseloom";

export type Vec3 = readonly [x: number, y: number, z: number];

/** The surface that a map shows. */
export interface Section {
  /** A globe is the equirectangular map of a sphere around the origin. */
  plane: Plane | "globe";
  /** A slice through the 3D noise, where a plane alone gives 2D noise. */
  isSlice: boolean;
  /** Whether y runs up the picture, as `render --y-up` draws it. */
  isUpright: boolean;
  /** That of the node's sphere, or 0. */
  radius: number;
}

export interface Camera {
  /** A slice passes through it. On a globe, x and z are the distances east and south of longitude and latitude 0. */
  center: Vec3;
  /** World units for each CSS pixel. */
  step: number;
}

/** Samples of a section: the one in column i and row j is at u = (column + i) * step and v = (row + j) * step. */
export interface Grid {
  column: number;
  row: number;
  width: number;
  height: number;
  /** A power of two, so that every position is exact however far out it lies. */
  step: number;
  /** A slice's place on the third axis. */
  depth: number;
}

export type Axis = 0 | 1 | 2;
export const AXIS_NAMES = ["x", "y", "z"] as const;

/** The library's coordinates lie within this of the origin. */
const WORLD = 2 ** 31;
/** At the world's edge an f64 still tells such steps apart. */
const LEAST_STEP = 2 ** -16;
/** A view of 4,096 pixels with its margins then covers the world. */
const GREATEST_STEP = 2 ** 19;
/** In pixels from the centre: half of such a view, and a margin for the tiles at its edges. */
const REACH = 2560;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function nearestPowerOfTwo(value: number): number {
  return 2 ** Math.round(Math.log2(value));
}

/** The world's axes along u, along v and through the picture, and whether v runs against its axis. */
export function axesOf({ plane, isUpright }: Section): { u: Axis; v: Axis; depth: Axis; vSign: 1 | -1 } {
  switch (plane) {
    case "xy":
      return { u: 0, v: 1, depth: 2, vSign: isUpright ? -1 : 1 };
    case "yz":
      return isUpright ? { u: 2, v: 1, depth: 0, vSign: -1 } : { u: 1, v: 2, depth: 0, vSign: 1 };
    case "xz":
    case "globe":
      return { u: 0, v: 2, depth: 1, vSign: 1 };
  }
}

export function toPicture(section: Section, position: Vec3): { u: number; v: number; depth: number } {
  const { u, v, depth, vSign } = axesOf(section);
  return { u: position[u], v: position[v] * vSign, depth: section.isSlice ? position[depth] : 0 };
}

export function withCoordinate(position: Vec3, axis: Axis, value: number): Vec3 {
  return [axis === 0 ? value : position[0], axis === 1 ? value : position[1], axis === 2 ? value : position[2]];
}

/** `position`, moved within the section to u and v. */
export function toWorld(section: Section, position: Vec3, u: number, v: number): Vec3 {
  const axes = axesOf(section);
  return withCoordinate(withCoordinate(position, axes.u, u), axes.v, v * axes.vSign);
}

/** The nearest camera whose whole view lies in the world. */
export function withinWorld({ center, step: wanted }: Camera): Camera {
  const step = clamp(wanted, LEAST_STEP, GREATEST_STEP);
  const limit = WORLD - Math.ceil(REACH * step);
  const [x, y, z] = center;
  return { center: [clamp(x, -limit, limit), clamp(y, -limit, limit), clamp(z, -limit, limit)], step };
}

/** Moves the camera by pixels of the picture. */
export function panned(section: Section, camera: Camera, right: number, down: number): Camera {
  const { u, v } = toPicture(section, camera.center);
  const center = toWorld(section, camera.center, u + right * camera.step, v + down * camera.step);
  return withinWorld({ center, step: camera.step });
}

/** Magnifies by `factor`, and keeps in place the point that lies so many pixels from the centre. */
export function zoomed(section: Section, camera: Camera, factor: number, right = 0, down = 0): Camera {
  const step = clamp(camera.step / factor, LEAST_STEP, GREATEST_STEP);
  const share = camera.step / step - 1;
  return panned(section, { center: camera.center, step }, right * share, down * share);
}

/** A square of `side` samples around the camera's centre, about `pixels` wide. */
export function gridAround(section: Section, camera: Camera, pixels: number, side: number): Grid {
  const step = nearestPowerOfTwo((camera.step * pixels) / side);
  const { u, v, depth } = toPicture(section, camera.center);
  const [column, row] = [Math.round(u / step - side / 2), Math.round(v / step - side / 2)];
  return { column, row, width: side, height: side, step, depth };
}

/** The grid with one more sample on each side, which slopes need. */
export function padded(grid: Grid): Grid {
  return { ...grid, column: grid.column - 1, row: grid.row - 1, width: grid.width + 2, height: grid.height + 2 };
}

/** The direction from a globe's centre, for angles in radians. The north pole is on +y. */
export function directionOf(longitude: number, latitude: number): Vec3 {
  const level = Math.cos(latitude);
  return [level * Math.sin(longitude), Math.sin(latitude), level * Math.cos(longitude)];
}
