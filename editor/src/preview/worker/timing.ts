import type { Region, Stack } from "noiseloom";
import type { Job, Survey } from "../protocol";
import { axesOf, nearestPowerOfTwo } from "../space";
import type { Stacks } from "./stacks";

/** Milliseconds that a measurement should last. A browser's clock may count in tenths of one. */
const LONG_ENOUGH = 3;
/** The least and the most measurements of one stack. */
const [FEWEST, MOST] = [3, 12];
/** Times that differ by less than this share cannot be told apart. */
const CHANCE = 0.04;

/** 4,096 samples: a chunk of a field that has a ground or is sliced, and otherwise a tile of the map. */
function regionOf({ section, camera, hasGround }: Survey): Region {
  const step = nearestPowerOfTwo(camera.step);
  if (section.plane === "globe") return { origin: [0, section.radius, 0], size: [16, 16, 16], step };
  if (hasGround || section.isSlice) return { origin: camera.center.map((at) => at - 8 * step), size: [16, 16, 16], step };
  return { origin: camera.center.filter((_, axis) => axis !== axesOf(section).depth), size: [64, 64], step };
}

/** The milliseconds of one fill. Other work can only add time, so the least counts, once a second measurement agrees. */
function timeOf(stack: Stack, region: Region): number {
  const repeats = Math.min(Math.ceil(LONG_ENOUGH / stack.time(region, 1)), 64);
  let [least, next] = [Infinity, Infinity];
  for (let count = 0; count < MOST && (count < FEWEST || next > least * (1 + CHANCE)); count++) {
    const time = stack.time(region, repeats) / repeats;
    [least, next] = time < least ? [time, least] : [least, Math.min(next, time)];
  }
  return least;
}

export function ownTime(stacks: Stacks, { node, ofOutput }: Job<"time">): number {
  const { plane } = ofOutput.section;
  const time = (outputs: string[]): number => timeOf(stacks.of(outputs).with(plane === "globe" ? {} : { plane }), regionOf(ofOutput));
  const inputs = stacks.inputs(node);
  const [whole, before] = [time([node]), inputs.length > 0 ? time(inputs) : 0];
  return whole > before * (1 + CHANCE) ? whole - before : 0;
}
