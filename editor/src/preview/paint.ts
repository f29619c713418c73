// Values to pixels, lit as `noiseloom render --shade` lights them.
import type { Range } from "noiseloom";
import { colorer, type Colormap } from "./colormaps";
import type { Grid } from "./space";

export interface Style {
  colormap: Colormap;
  range: Range;
  isShaded: boolean;
  /** The height of a value of 1, in world units. */
  heightScale: number;
}

/** The brightness of a slope that faces away from the light. Flat ground has 1. */
const AMBIENT = 0.38;
/** The share of the relief that shows through water. */
const UNDER_WATER = 0.15;

/** Lower values are drawn as water. */
export function seaLevelOf({ colormap, range: [low, high] }: Style): number {
  return colormap === "terrain" ? (low + high) / 2 : -Infinity;
}

/** `values` are those of the padded grid. Where one is NaN, as beyond a globe's poles, the pixel is clear. */
export function paint({ width, height, step }: Grid, values: Float32Array, style: Style): ImageData {
  const image = new ImageData(width, height);
  const { data } = image;
  const colorOf = colorer(style.colormap, style.range);
  const isShaded = style.isShaded && style.colormap !== "ids";
  const [stride, toSlope, seaLevel] = [width + 2, style.heightScale / (2 * step), seaLevelOf(style)];
  for (let row = 0, byte = 0; row < height; row++) {
    for (let index = (row + 1) * stride + 1, end = index + width; index < end; index++, byte += 4) {
      const value = values[index] ?? NaN;
      if (Number.isNaN(value)) continue;
      let light = 1;
      if (isShaded) {
        const right = ((values[index + 1] ?? 0) - (values[index - 1] ?? 0)) * toSlope || 0;
        const down = ((values[index + stride] ?? 0) - (values[index - stride] ?? 0)) * toSlope || 0;
        // The light comes from the top left, 45° above the picture.
        const facing = (1 + (right + down) * Math.SQRT1_2) / Math.sqrt(1 + right * right + down * down);
        light += (1 - AMBIENT) * (Math.max(facing, 0) - 1) * (value < seaLevel ? UNDER_WATER : 1);
      }
      const color = colorOf(value);
      data[byte] = (color >> 16) * light;
      data[byte + 1] = ((color >> 8) & 255) * light;
      data[byte + 2] = (color & 255) * light;
      data[byte + 3] = 255;
    }
  }
  return image;
}
