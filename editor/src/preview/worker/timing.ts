import type { Region, Stack } from "noiseloom";
import type { Job, Survey } from "../protocol";
import { axesOf, nearestPowerOfTwo } from "../space";
import type { Stacks } from "./stacks";

/** Milliseconds that a measurement should last. A browser's clock may count in tenths of one. */
const LONG_ENOUGH = 3;
/** The least of so many measurements counts, since other work can only add time. */
const TRIES = 4;
/** A difference below this share of the inputs' time cannot be told from chance. */
const CHANCE = 0.04;

/** 4,096 samples: a chunk of a field that has a ground or is sliced, and otherwise a tile of the map. */
function regionOf({ section, camera, hasGround }: Survey): Region {
  const step = nearestPowerOfTwo(camera.step);
  if (section.plane === "globe") return { origin: [0, section.radius, 0], size: [16, 16, 16], step };
  if (hasGround || section.isSlice) return { origin: camera.center.map((at) => at - 8 * step), size: [16, 16, 16], step };
  return { origin: camera.center.filter((_, axis) => axis !== axesOf(section).depth), size: [64, 64], step };
}

/** A function that measures the milliseconds of one fill. */
function stopwatch(stack: Stack, region: Region): () => number {
  const repeats = Math.min(Math.ceil(LONG_ENOUGH / stack.time(region, 1)), 64);
  return () => stack.time(region, repeats) / repeats;
}

export function ownTime(stacks: Stacks, { node, ofOutput }: Job<"time">): number {
  const { plane } = ofOutput.section;
  const [region, inputs] = [regionOf(ofOutput), stacks.inputs(node)];
  const watch = (outputs: string[]): (() => number) =>
    stopwatch(stacks.of(outputs).with(plane === "globe" ? {} : { plane }), region);
  const [timeWhole, timeInputs] = [watch([node]), inputs.length > 0 ? watch(inputs) : () => 0];
  let [whole, before] = [Infinity, Infinity];
  for (let tried = 0; tried < TRIES; tried++) {
    whole = Math.min(whole, timeWhole());
    before = Math.min(before, timeInputs());
  }
  return whole > before * (1 + CHANCE) ? whole - before : 0;
}
