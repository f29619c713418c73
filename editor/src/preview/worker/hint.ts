// A file may say how to draw it, in a comment with a `noiseloom render` command.
import type { Plane, Range } from "noiseloom";
import { COLORMAPS, type Colormap } from "../colormaps";

export interface Hint {
  /** Left out for the first output. */
  output?: string;
  colormap: Colormap;
  isShaded: boolean;
  range?: Range;
  /** Left out if the command draws no 2D region. */
  view?: { plane?: Plane; isUpright: boolean; step: number; center: [number, number] };
}

const PLANES: readonly Plane[] = ["xy", "xz", "yz"];

export function hintIn(text: string): Hint | undefined {
  const words = /^#[ \t]*noiseloom render (.*)/m.exec(text)?.[1]?.split(/[\s=]+/);
  if (!words) return undefined;
  const flag = (name: string): string | undefined => (words.includes(name) ? words[words.indexOf(name) + 1] : undefined);
  const numbers = (name: string): number[] => flag(name)?.split(/[,x]/).map(Number).filter(Number.isFinite) ?? [];

  const [width = 512, height = 512, depth] = numbers("--size");
  const [[first = 0, second = 0], [step = 1], [low = 0, high = 0]] = [numbers("--origin"), numbers("--step"), numbers("--range")];
  const view: Hint["view"] = {
    plane: PLANES.find((plane) => plane === flag("--plane")),
    isUpright: words.includes("--y-up"),
    step,
    center: [first + (width * step) / 2, second + (height * step) / 2],
  };
  return {
    output: flag("--output"),
    colormap: COLORMAPS.find((name) => name === flag("--colormap")) ?? "grey",
    isShaded: words.includes("--shade"),
    range: low < high ? [low, high] : undefined,
    view: depth === undefined && step > 0 && !words.includes("--projection") ? view : undefined,
  };
}
