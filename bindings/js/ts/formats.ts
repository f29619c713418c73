// Files of other programs: grids of data, heightmaps and Godot's resources.

import type { Range } from "./catalogue.js";
import { NoiseloomError, checkBytes, checkNumbers, checkText, engine, fromJson } from "./engine.js";
import * as wasm from "./wasm/engine.js";

/** What a stack declares of a grid, whose values are bound at run time. */
export interface DataGrid {
  name: string;
  size: number[];
  range: Range;
}

const TOP_LEVEL = 65535;

/** Captures the name of the grid that a file is for, and its format. */
export const GRID_FILE = /([^/]*)\.(png|r16|f32)$/i;

/** The values in a `.png`, `.r16` or `.f32` file. As on the command line, levels span the grid's range. */
export function decodeGrid(fileName: string, bytes: Uint8Array, grid: DataGrid): Float32Array {
  const refusal = (reason: string): NoiseloomError =>
    new NoiseloomError({
      message: `${fileName}: cannot read data ${JSON.stringify(grid.name)}: ${reason}`,
      reason,
      file: fileName,
    });
  const format = GRID_FILE.exec(checkText(fileName, "a file's name"))?.[2]?.toLowerCase();
  const view = new DataView(checkBytes(bytes, fileName).buffer, bytes.byteOffset, bytes.length);
  const [low, high] = grid.range;
  const value = (level: number): number => (low * (TOP_LEVEL - level) + high * level) / TOP_LEVEL;
  if (format === undefined) throw refusal("it must be a .png, .r16 or .f32 file");
  if (format === "png") {
    const [width = 0, height = 0, depth] = grid.size;
    if (depth !== undefined) throw refusal("it is an image, but the grid has 3 dimensions");
    return Float32Array.from(
      engine(
        () => wasm.decode_png(bytes, width, height),
        (raw) => refusal(raw.message).toJSON(),
      ),
      value,
    );
  }
  const [length, stride] = [grid.size.reduce((all, side) => all * side, 1), format === "f32" ? 4 : 2];
  if (bytes.length !== length * stride) {
    throw refusal(`it has ${bytes.length} bytes, but ${grid.size.join("x")} values take ${length * stride}`);
  }
  return new Float32Array(length).map((_, at) =>
    format === "f32" ? view.getFloat32(at * 4, true) : value(view.getUint16(at * 2, true)),
  );
}

/** A grey PNG of 16 bits whose levels span `range`, as `noiseloom render --bits 16` has them. */
export function encodePng(values: Float32Array, width: number, height: number, range: Range): Uint8Array<ArrayBuffer> {
  if (![width, height].every(Number.isInteger) || checkNumbers(values, "`values`").length !== width * height) {
    throw new NoiseloomError(`${values.length} values do not make an image of ${width}x${height}`);
  }
  const [low = NaN, high = NaN] = Float32Array.from(checkNumbers(range, "`range`"));
  if (!Number.isFinite(high - low) || low > high)
    throw new NoiseloomError("`range` must be two finite numbers, the lower first");
  const share = (value: number): number =>
    low === high ? 0.5 : Math.min(Math.max((value - low) / (high - low), 0), 1);
  const levels = Uint16Array.from(values, (value) => share(value) * TOP_LEVEL + 0.5);
  return engine(() => wasm.encode_png(levels, width, height)) as Uint8Array<ArrayBuffer>;
}

interface GodotImport {
  /** A stack file with each noise as an output. It has the remarks as comments. */
  text: string;
  noises: { name: string; remarks: string[] }[];
}

/** The noises of a resource (`.tres`) or a scene (`.tscn`) of Godot 4. */
export function importGodot(file: string | Uint8Array): GodotImport {
  const bytes = typeof file === "string" ? new TextEncoder().encode(file) : checkBytes(file, "a file");
  return fromJson(engine(() => wasm.import_godot(bytes))) as GodotImport;
}
