import { Stack, type Region } from "noiseloom";
import type { Job, Survey } from "../protocol";
import { axesOf, nearestPowerOfTwo } from "../space";
import type { Stacks } from "./stacks";

/** In milliseconds: how coarsely a browser's clock may count. */
const TICK = 0.1;
/** Milliseconds that a measurement should last. Most are then over before a busy system interrupts them. */
const BRIEF = 0.5;
/** The most measurements of a node, and the most milliseconds in which to start them. */
const [MOST, BUDGET] = [24, 400];
/** Times that differ by less than this share cannot be told apart. */
const CHANCE = 0.06;

/** What a node with no inputs is compared with: only the cost of a call and of writing its values. */
const NOTHING = 'version = 1\noutput = "zero"\nnodes.zero = { type = "expr", value = 0 }';

/** A column of a field that has a ground or is sliced, as a game asks for it, and otherwise a tile of the map. */
function regionOf({ section, camera, hasGround }: Survey): Region {
  const step = nearestPowerOfTwo(camera.step);
  if (section.plane === "globe") return { origin: [0, section.radius, 0], size: [16, 16, 16], step };
  const [x, y, z] = camera.center;
  if (hasGround || section.isSlice) return { origin: [x, y - 64 * step, z], size: [16, 128, 16], step };
  return { origin: camera.center.filter((_, axis) => axis !== axesOf(section).depth), size: [64, 64], step };
}

class Stopwatch {
  private readonly repeats: number;
  private readonly times: number[] = [];

  constructor(
    private readonly stack: Stack,
    private readonly region: Region,
  ) {
    const guess = Math.min(stack.time(region, 1), stack.time(region, 2) / 2);
    this.repeats = Math.min(Math.ceil(BRIEF / guess), 16);
  }

  measure(): void {
    this.times.push(this.stack.time(this.region, this.repeats));
  }

  /** Milliseconds for one fill. The mean evens out the clock's ticks, and leaves out what was interrupted. */
  get time(): number {
    const usual = this.times.toSorted((a, b) => a - b)[Math.floor(this.times.length / 5)] ?? 0;
    const clean = this.times.filter((time) => time <= usual * 1.2 + TICK * 1.5);
    return clean.reduce((sum, time) => sum + time, 0) / clean.length / this.repeats;
  }
}

/** What it takes to compute the node, less what it takes to compute its inputs together. */
export function ownTime(stacks: Stacks, { node, ofOutput }: Job<"time">): number {
  const { plane } = ofOutput.section;
  const watch = (stack: Stack): Stopwatch => new Stopwatch(stack.with(plane === "globe" ? {} : { plane }), regionOf(ofOutput));
  const inputs = stacks.inputs(node);
  const [whole, before] = [watch(stacks.of([node])), watch(inputs.length > 0 ? stacks.of(inputs) : Stack.load(NOTHING))];
  const end = performance.now() + BUDGET;
  // In turns, so that a change in the machine's speed meets both alike.
  for (let count = 0; count < MOST && performance.now() < end; count++) {
    whole.measure();
    before.measure();
  }
  return whole.time > before.time * (1 + CHANCE) ? whole.time - before.time : 0;
}
