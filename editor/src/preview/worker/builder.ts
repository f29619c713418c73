import type { Color } from "../colormaps";
import { VERTEX_LENGTH, type Geometry } from "../protocol";
import type { Vec3 } from "../space";

export interface Vertex {
  position: Vec3;
  /** Of any length. */
  normal: Vec3;
  color: Color;
  /** The surface ends where this passes below 0. */
  solid?: number;
}

/** A surface, and values from all over it for the histogram. */
export interface Built {
  geometry: Geometry;
  values: Float32Array;
}

/** Collects the triangles of a 3D view. */
export class Builder {
  private readonly vertices: number[] = [];
  private readonly indices: number[] = [];
  private radius = 0;

  private get vertexCount(): number {
    return this.vertices.length / VERTEX_LENGTH;
  }

  addVertex({ position: [x, y, z], normal: [nx, ny, nz], color, solid = 1 }: Vertex): void {
    this.vertices.push(x, y, z, nx, ny, nz, (color >> 16) / 255, ((color >> 8) & 255) / 255, (color & 255) / 255, solid);
    if (solid > 0) this.radius = Math.max(this.radius, Math.sqrt(x * x + y * y + z * z));
  }

  addIndices(indices: Iterable<number>): void {
    for (const index of indices) this.indices.push(index);
  }

  /** A sheet of `columns` by `rows` vertices, less its cells that are cut away in full. */
  addSheet(columns: number, rows: number, vertexAt: (column: number, row: number) => Vertex): void {
    const first = this.vertexCount;
    const isSolid = (index: number): boolean => (this.vertices[(index + 1) * VERTEX_LENGTH - 1] ?? 0) > 0;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        this.addVertex(vertexAt(column, row));
        if (row === 0 || column === 0) continue;
        const d = first + row * columns + column;
        const [a, b, c] = [d - columns - 1, d - columns, d - 1];
        if (isSolid(a) || isSolid(b) || isSolid(c) || isSolid(d)) this.indices.push(a, c, b, b, c, d);
      }
    }
  }

  finish(): Geometry {
    return { vertices: new Float32Array(this.vertices), indices: new Uint32Array(this.indices), radius: this.radius };
  }
}
