// Chooses how to show a node: from the file's own render command if it has one, and otherwise from its values.
import type { Range, Stack } from "noiseloom";
import type { Colormap } from "../colormaps";
import type { Style } from "../paint";
import type { Job, Survey } from "../protocol";
import { keyOf } from "../signal";
import { axesOf, gridAround, nearestPowerOfTwo, withinWorld, type Section, type Vec3 } from "../space";
import { hintIn, type Hint } from "./hint";
import { featureSize, groundLevel, hasGround, variesAlong } from "./probe";
import { sampleGrid } from "./sample";
import type { Stacks } from "./stacks";

type Framing = Pick<Survey, "section" | "camera">;

interface Nature {
  radius: number;
  hasGround: boolean;
  varies: boolean[];
}

/** The width of the view that is framed, in pixels. */
const VIEW = 512;
/** The width of a typical feature in it. */
const FEATURE = 26;
/** Samples along a side of the grid that the colours are fitted to. */
const SIDE = 32;
/** Values beyond this are taken for world units, and smaller ones for plain noise. */
const WORLD_UNITS = 12;

export function basisOf(stacks: Stacks, node: string): string {
  return keyOf(stacks.identity(node), stacks.of([node]).declaredRange(), stacks.firstOutput(), hintIn(stacks.text));
}

export function survey(stacks: Stacks, { node, previous, ofOutput }: Job<"survey">): Survey {
  const stack = stacks.of([node]);
  const [isOutput, anyHint] = [node === stacks.firstOutput(), hintIn(stacks.text)];
  const hint = (anyHint?.output === undefined ? isOutput : anyHint.output === node) ? anyHint : undefined;
  const radius = stack.sphereRadii.length === 1 ? (stack.sphereRadii[0] ?? 0) : 0;
  const found: Nature = { radius, hasGround: hasGround(stack, radius), varies: ([0, 1, 2] as const).map((axis) => variesAlong(stack, axis)) };
  const nature = keyOf(found, hint?.view);

  // Were each edit framed anew, a change of frequency would look like no change.
  const kept = previous?.nature === nature ? previous : undefined;
  const { section, camera } = kept ?? hinted(stack, hint) ?? framed(stack, found, ofOutput);
  const declared = stack.declaredRange();
  const style = styled(stack, { section, camera }, { hint, declared, isOutput, hasGround: found.hasGround, kept: kept?.style });
  const isDensity = found.hasGround && style.colormap !== "ids";
  // A planet's density on its own sphere is the height of its ground.
  const mode = !isDensity ? "map" : section.plane === "globe" ? "heightfield" : "mesh";
  return { nature, mode, section, camera, style, hasGround: found.hasGround };
}

function hinted(stack: Stack, hint: Hint | undefined): Framing | undefined {
  if (!hint?.view) return undefined;
  const { plane = stack.plane, isUpright, step, center: [first, second] } = hint.view;
  const center = ({ xy: [first, second, 0], xz: [first, 0, second], yz: [0, first, second] } satisfies Record<string, Vec3>)[plane];
  return { section: { plane, isSlice: false, isUpright, radius: 0 }, camera: withinWorld({ center, step: nearestPowerOfTwo(step) }) };
}

function framed(stack: Stack, { radius, hasGround, varies }: Nature, ofOutput: Survey | undefined): Framing {
  // A planet's parts are 3D noise that is read on its sphere.
  const globe = radius || (varies.every(Boolean) && ofOutput?.section.radius);
  if (globe) {
    const camera = withinWorld({ center: [0, 0, 0], step: nearestPowerOfTwo((2 * Math.PI * globe) / VIEW) });
    return { section: { plane: "globe", isSlice: false, isUpright: false, radius: globe }, camera };
  }
  const showsAll = (section: Section): boolean => {
    const { u, v, depth } = axesOf(section);
    return section.plane !== "globe" && (!varies[depth] || (varies[u] === true && varies[v] === true));
  };
  const flat = (plane: Section["plane"]): Section => ({ plane, isSlice: false, isUpright: false, radius: 0 });
  const sections = [ofOutput?.section, hasGround ? { ...flat("xy"), isSlice: true, isUpright: true } : flat(stack.plane), flat("xz")];
  const section = sections.find((each) => each && showsAll(each)) ?? flat("yz");

  const level = hasGround ? groundLevel(stack) : 0;
  const size = featureSize(stack, varies[0] ? 0 : varies[2] ? 2 : 1, level);
  // Beside a ground, caves and overhangs matter more than continents.
  const step = Math.min(nearestPowerOfTwo((size ?? FEATURE) / FEATURE), hasGround ? 1 : Infinity);
  const shared = ofOutput?.section.plane === "globe" ? undefined : ofOutput?.camera;
  // Rare specks in a ground, such as ore, would be lost in a closer view.
  const suits = shared && (size === undefined || (step <= shared.step * 2 && (size >= shared.step || ofOutput?.hasGround)));
  return { section, camera: suits ? shared : withinWorld({ center: shared?.center ?? [0, level, 0], step }) };
}

interface Context {
  hint?: Hint;
  declared?: Range;
  isOutput: boolean;
  hasGround: boolean;
  kept?: Style;
}

function styled(stack: Stack, { section, camera }: Framing, { hint, declared, isOutput, hasGround, kept }: Context): Style {
  // With the detail of the main view, since that of so coarse a grid would have less contrast.
  const detailed = stack.lod === "auto" ? stack.with({ lod: camera.step }) : stack;
  const values = sampleGrid(detailed, section, gridAround(section, camera, 2 * VIEW, SIDE)).filter(Number.isFinite).sort();
  const [low, high] = [values[0] ?? 0, values.at(-1) ?? 0];
  const [reach, distinct] = [Math.max(-low, high), new Set(values).size];
  const implied = stack.imageRange();

  let colormap: Colormap = "grey";
  if (hint) colormap = hint.colormap;
  else if (values.every(Number.isInteger) && low >= 0 && high > 1 && distinct > 1 && distinct <= 32) colormap = "ids";
  else if (section.plane !== "globe" && (hasGround || (section.isUpright && low < 0 && reach > WORLD_UNITS))) colormap = "diverging";
  else if (distinct > 32 && ((reach > WORLD_UNITS && !section.isUpright) || (isOutput && (implied?.[0] ?? low) < 0))) colormap = "terrain";

  const isCentered = colormap === "terrain" || colormap === "diverging";
  // A density's detail lies near 0, and its far values tell only the altitude.
  const extent = hasGround && section.plane !== "globe" ? reach / 16 : reach;
  const seen: Range = isCentered ? [-extent, extent] : [low, high];
  const fits = ([from, to]: Range, least: number): boolean => {
    const slack = (to - from) / 4;
    return seen[0] >= from - slack && seen[1] <= to + slack && seen[1] - seen[0] >= (to - from) * least;
  };
  const isKept = kept?.colormap === colormap && fits(kept.range, 0.3);
  const isImplied = implied && fits(implied, 0.45) && (!isCentered || implied[0] === -implied[1]);
  const range = hint?.range ?? declared ?? (isKept ? kept.range : isImplied ? implied : rounded(seen));

  const isShaded = hint?.isShaded ?? colormap === "terrain";
  const keepsHeight = kept !== undefined && kept.range[0] === range[0] && kept.range[1] === range[1];
  return { colormap, range, isShaded, heightScale: keepsHeight ? kept.heightScale : heightScale(detailed, { section, camera }, range) };
}

/** Widens a range to ends of two digits. */
function rounded([low, high]: Range): Range {
  if (low === high) return [Math.min(low, 0) - Math.abs(low), Math.max(high, 0) + (Math.abs(high) || 1)];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 4));
  const tidy = (units: number): number => Number((units * unit).toPrecision(12));
  return [tidy(Math.floor(low / unit)), tidy(Math.ceil(high / unit))];
}

/** 1 where values are heights that show their slopes, and otherwise what gives hills of a pleasant steepness. */
function heightScale(stack: Stack, { section, camera }: Framing, [low, high]: Range): number {
  const grid = gridAround(section, camera, VIEW, SIDE);
  const [here, beside] = [0, camera.step / grid.step].map((shift) => sampleGrid(stack, section, { ...grid, column: grid.column + shift }));
  const slopes = here?.map((value, index) => (value - (beside?.[index] ?? 0)) / camera.step).filter(Number.isFinite) ?? [];
  const slope = Math.hypot(...slopes) / Math.sqrt(slopes.length);
  if (!(slope > 0) || (high - low > WORLD_UNITS / 2 && slope > 0.12 && slope < 2)) return 1;
  return Number((0.3 / slope).toPrecision(2));
}
