// What the tests of previews share.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Locator, Page } from "@playwright/test";
import type { Job, Reply, Request } from "../src/preview/protocol";
import { middleOf, STACKS } from "./editor";
import { expect, test } from "./harness";

const CLI = process.env.NOISELOOM ?? fileURLToPath(new URL("../../target/debug/noiseloom", import.meta.url));

export const panel = (page: Page) => page.getByRole("region", { name: "Preview", exact: true });
export const picture = (page: Page) => panel(page).getByRole("img", { name: /^Preview of/ });
export const complete = (page: Page) => expect(picture(page)).toHaveAttribute("data-picture", "full");
export const example = (name: string) => readFileSync(new URL(`${name}.toml`, STACKS), "utf8");

/** The bytes of the file that `noiseloom render` writes for an example. */
export function rendered(name: string, flags: string, file = "values.f32") {
  const path = test.info().outputPath(file);
  execFileSync(CLI, ["render", fileURLToPath(new URL(`${name}.toml`, STACKS)), ...flags.split(" "), "-o", path], { stdio: "pipe" });
  return readFileSync(path);
}

/** Points at the map, so many pixels from its centre, and reads the position and value that it shows. */
export async function reading(page: Page, right = 0, down = 0) {
  const { x, y } = await middleOf(picture(page));
  await page.mouse.move(x + right, y + down);
  const readout = panel(page).locator(".preview-readout");
  await expect(readout).toBeVisible();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const numbers = (await readout.locator("> *").allTextContents()).map((text) => Number(text.split(" ").at(-1)));
  return { place: numbers.slice(0, -1), value: Math.fround(numbers.at(-1)!) };
}

/** The number of a PNG's colours, and their mean. */
export function colorsOf(page: Page, png: Buffer) {
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true })!;
    context.drawImage(image, 0, 0);
    const all = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
    const pixels = all.filter((pixel) => pixel >>> 24 > 0);
    const mean = (shift: number) => pixels.reduce((sum, pixel) => sum + ((pixel >> shift) & 255), 0) / pixels.length;
    return { count: new Set(pixels).size, red: mean(0), green: mean(8), blue: mean(16) };
  }, png.toString("base64"));
}

/** The colours of a 2D canvas itself, without what lies over it. */
export async function drawn(canvas: Locator) {
  const url = await canvas.evaluate((it: HTMLCanvasElement) => it.toDataURL());
  return colorsOf(canvas.page(), Buffer.from(url.split(",")[1]!, "base64"));
}

export interface Traffic {
  /** Each job that a worker was given, with the values of its answer. */
  jobs: { job: Job; values?: Float32Array }[];
  /** Workers that are in the middle of a job. */
  busy: number;
  /** While this is set, the next answer with values waits for `release`. */
  holdsNext: boolean;
  release?: () => void;
}

declare global {
  var traffic: Traffic;
}

/** Lets a test see, and delay, what passes between the page and its workers. */
export function watchWorkers(page: Page) {
  return page.addInitScript(() => {
    globalThis.traffic = { jobs: [], busy: 0, holdsNext: false };
    globalThis.Worker = class extends Worker {
      private entry?: Traffic["jobs"][number];

      constructor(url: string | URL, options?: WorkerOptions) {
        super(url, options);
        this.addEventListener("message", (event: MessageEvent<Reply>) => {
          const { entry } = this;
          if (!entry) return;
          this.finish();
          const { values } = ("result" in event.data ? event.data.result : {}) as { values?: Float32Array };
          entry.values = values;
          if (!traffic.holdsNext || !values) return;
          event.stopImmediatePropagation();
          Object.assign(traffic, { holdsNext: false, release: () => this.onmessage?.(event) });
        });
      }

      override postMessage(request: Request) {
        if ("job" in request) {
          traffic.jobs.push((this.entry = { job: request.job }));
          traffic.busy++;
        }
        super.postMessage(request);
      }

      override terminate() {
        this.finish();
        super.terminate();
      }

      private finish() {
        if (this.entry) traffic.busy--;
        this.entry = undefined;
      }
    };
  });
}
