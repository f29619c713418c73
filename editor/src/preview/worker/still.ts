import { paint } from "../paint";
import type { Job, Result } from "../protocol";
import { gridAround, padded } from "../space";
import { heightfield } from "./heightfield";
import { mesh } from "./mesh";
import { sampleGrid } from "./sample";
import type { Stacks } from "./stacks";
import { survey } from "./survey";

/** The first output as the main view first shows it, at half its scale. */
export function still(stacks: Stacks, { width, height }: Job<"still">): Result<"still"> {
  const node = stacks.firstOutput() ?? "";
  const [stack, { mode, section, camera, style }] = [stacks.of([node]), survey(stacks, { kind: "survey", node })];
  if (mode === "mesh") return { geometry: mesh(stack, { node, section, camera, style, detail: 64 }).geometry, zoom: 1.1 };
  if (mode === "heightfield") return { geometry: heightfield(stack, { node, section, camera, style, detail: 96 }).geometry, zoom: 0.92 };
  const square = gridAround(section, camera, 2 * width, width);
  const grid = { ...square, row: square.row + Math.round((width - height) / 2), height };
  return { image: paint(grid, sampleGrid(stack, section, padded(grid)), style) };
}
