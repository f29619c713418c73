import type { Page } from "@playwright/test";
import { button, card, drag, field, openText, problem, replaceText, showText, type, view } from "./editor";
import { expect, test } from "./harness";
import { colorsOf, complete, drawn, example, panel, picture, reading, rendered, watchWorkers } from "./previews";

const level = (value: number | string) => `version = 1\noutput = "out"\n[nodes]\nout = { type = "expr", value = "${value}" }\n`;

/** About 14,000 octaves of cellular noise at each sample: many seconds for one picture. */
const COSTLY = `version = 1
output = "out"
[nodes]
cells = { type = "noise", basis = "cellular", fractal = "fbm", octaves = 128, lacunarity = 1.01, gain = 0.99 }
more = { type = "fractal", source = "cells", octaves = 16, lacunarity = 1.02 }
out = { type = "fractal", source = "more", octaves = 7, lacunarity = 1.03 }
`;

const showsValue = (page: Page, value: number) => expect.poll(async () => (await reading(page)).value).toBe(value);

/** The last tile that the workers computed of a node, with the sample that surrounds it on each side. */
async function lastTile(page: Page, node: string) {
  const { grid, bytes } = await page.evaluate((node) => {
    const { job, values } = traffic.jobs.findLast(({ job, values }) => job.kind === "grid" && job.node === node && job.grid.width === 128 && values)!;
    return { grid: job.kind === "grid" ? job.grid : undefined, bytes: new Uint8Array(values!.buffer) };
  }, node);
  const { column, row, step } = grid!;
  return { left: (column - 1) * step, top: (row - 1) * step, bottom: (row + 128) * step, step, bytes: Buffer.from(bytes) };
}

test.beforeEach(({ page }) => watchWorkers(page));

test("a map has the command line's bits, also far out, zoomed and with other settings", async ({ page }) => {
  await openText(page, example("islands"));
  const matches = async (flags: string) => {
    await complete(page);
    const { left, top, step, bytes } = await lastTile(page, "height");
    expect(bytes.equals(rendered("islands", `${flags} --size 130x130 --origin ${left},${top} --step ${step}`))).toBe(true);
    const { place, value } = await reading(page, 37, -61);
    expect(value).toBe(rendered("islands", `${flags} --size 1x1 --origin ${place.join()} --step ${step}`).readFloatLE());
    return { place, step };
  };
  const first = await matches("--seed 4");

  await drag(page, picture(page), { x: -100, y: 50 });
  await complete(page);
  expect((await reading(page, 37, -61)).place).toEqual([first.place[0]! + 100 * first.step, first.place[1]! - 50 * first.step]);

  await type(page, "stack seed", "99");
  await type(page, "sea_level", "-12.5");
  await type(page, "Centre x", "2000000000");
  await picture(page).focus();
  for (let times = 0; times < 5; times++) await page.keyboard.press("+");
  await expect(panel(page).getByTitle("World units")).toHaveText("10");
  const far = await matches("--seed 99 --set sea_level=-12.5");
  expect(far.step).toBe(0.125);
  expect(far.place[0]).toBeCloseTo(2e9 + 37 * 0.125, 0);
});

test("a density opens as a mesh that orbits, and slices as the command line does", async ({ page }) => {
  await openText(page, example("caves"));
  await complete(page);
  await expect(button(panel(page), "Mesh")).toHaveAttribute("aria-pressed", "true");
  const front = await picture(page).screenshot();
  expect((await colorsOf(page, front)).count).toBeGreaterThan(2000);
  await drag(page, picture(page), { x: 120, y: 0 }, 1);
  await expect.poll(async () => (await picture(page).screenshot()).equals(front)).toBe(false);

  await button(panel(page), "Map").click();
  await field(page, "Plane").selectOption("yz");
  await type(page, "Centre x", "77.5");
  await expect.poll(async () => (await reading(page)).place[0]).toBe(77.5);
  await complete(page);
  const { left, bottom, step, bytes } = await lastTile(page, "rock");
  expect(bytes.equals(rendered("caves", `--size 1x130x130 --origin 77.5,${-bottom},${left} --step ${step} --y-up`))).toBe(true);
});

test("a map has the command line's colours, and becomes a heightfield", async ({ page }) => {
  await openText(page, example("islands"));
  await complete(page);
  const { width, height } = (await picture(page).boundingBox())!;
  const region = `--size ${width}x${height} --origin ${1920 - width * 2},${1080 - height * 2} --step 4`;
  for (const [colormap, flags] of [["terrain", "--colormap terrain --shade"], ["heat", "--colormap heat --shade"]] as const) {
    await field(page, "Colour map").selectOption(colormap);
    const wanted = await colorsOf(page, rendered("islands", `${region} ${flags}`, "map.png"));
    await expect(async () => {
      const shown = await drawn(picture(page));
      for (const channel of ["red", "green", "blue"] as const) expect(shown[channel]).toBeCloseTo(wanted[channel], 0);
    }).toPass();
  }
  const histogram = panel(page).getByRole("img", { name: /^Histogram/ });
  expect((await drawn(histogram)).count).toBeGreaterThan(50);

  await button(panel(page), "Heightfield").click();
  await complete(page);
  expect((await colorsOf(page, await picture(page).screenshot())).count).toBeGreaterThan(2000);
});

test("nodes have thumbnails and shares of the time, and only what shows and has changed is computed", async ({ page }) => {
  await openText(page, example("islands"));
  const shares = page.locator(".preview-time");
  await expect(shares).toHaveCount(7);
  const percents = (await shares.allTextContents()).map((text) => parseInt(text) || 0);
  // Each is rounded, or shown as less than 1.
  expect(Math.abs(percents.reduce((sum, each) => sum + each) - 100)).toBeLessThanOrEqual(7);
  expect((await drawn(card(page, "crests").getByRole("img", { name: "Thumbnail of crests" }))).count).toBeGreaterThan(50);

  /** The tiles of the main view and the thumbnails that a change leads to. */
  const workOf = async (change: () => Promise<void>) => {
    await page.evaluate(() => (traffic.jobs = []));
    await change();
    await page.waitForFunction(() => traffic.jobs.some(({ job }) => job.kind === "check"));
    // Work pauses for a frame after a coarse picture, and its timer is set before this one.
    await page.evaluate(async () => {
      for (let count = -1; traffic.busy > 0 || count !== traffic.jobs.length; ) {
        count = traffic.busy > 0 ? -1 : traffic.jobs.length;
        await new Promise((resolve) => setTimeout(resolve, 60));
      }
    });
    const widths = await page.evaluate(() => traffic.jobs.map(({ job, values }) => job.kind === "grid" && values && job.grid.width));
    return { tiles: widths.filter((it) => it === 128).length, thumbnails: widths.filter((it) => it === 64).length };
  };
  expect(await workOf(() => drag(page, card(page, "plates").locator("footer"), { x: 0, y: 40 }, 2))).toEqual({ tiles: 0, thumbnails: 0 });
  expect((await workOf(() => type(page, "stack seed", "5"))).thumbnails).toBe(7);

  await view(page, "crests");
  await expect(picture(page)).toHaveAccessibleName("Preview of crests");
  const graph = (await page.locator(".react-flow").boundingBox())!;
  await page.mouse.move(graph.x + 20, graph.y + graph.height - 20);
  await page.mouse.down({ button: "middle" });
  await page.mouse.move(graph.x + 20 + graph.width, graph.y + graph.height - 20, { steps: 2 });
  await page.mouse.up({ button: "middle" });
  await expect(card(page, "plates")).not.toBeInViewport();
  const unseen = await workOf(() => type(page, "stack seed", "6"));
  expect(unseen.thumbnails).toBe(0);
  expect(unseen.tiles).toBeGreaterThan(0);
});

test("a late result is dropped, and a broken edit keeps the last good preview", async ({ page }) => {
  await openText(page, level(1));
  await showText(page);
  await showsValue(page, 1);
  await expect(card(page, "out").locator(".preview-time")).toBeVisible();
  await page.evaluate(() => (traffic.holdsNext = true));
  await replaceText(page, level(2));
  await page.waitForFunction(() => traffic.release);
  await replaceText(page, level(3));
  await showsValue(page, 3);
  await page.evaluate(() => traffic.release!());
  expect((await reading(page, 5, 5)).value).toBe(3);

  await replaceText(page, level("missing"));
  await expect(problem(page)).toContainText("missing");
  await expect(panel(page).getByRole("status").filter({ hasText: "last good preview" })).toBeVisible();
  await type(page, "Centre x", "1000000");
  await expect.poll(async () => (await reading(page)).place[0]).toBeGreaterThan(999_000);
  expect((await reading(page)).value).toBe(3);
});

test("a costly stack can be stopped, and an edit recovers with or without that", async ({ page }) => {
  await openText(page, level(1));
  await showsValue(page, 1);
  await replaceText(page, COSTLY);
  await button(panel(page), "Stop").click();
  expect(await page.evaluate(() => traffic.busy)).toBe(0);
  await expect(panel(page).getByRole("status").filter({ hasText: "Stopped" })).toBeVisible();

  await button(panel(page), "Resume").click();
  await button(panel(page), "Stop").click();
  await replaceText(page, level(2));
  await showsValue(page, 2);

  await replaceText(page, COSTLY);
  await expect(button(panel(page), "Stop")).toBeVisible();
  await replaceText(page, level(3));
  await showsValue(page, 3);
  await expect.poll(() => page.evaluate(() => traffic.busy)).toBe(0);
});
