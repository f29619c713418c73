// Opens a graph of 200 nodes and drags one of them, with the previews at work.
import type { Page } from "@playwright/test";
import { card, cards, choose, middleOf, start } from "../e2e/editor";
import { expect, test } from "../e2e/harness";

const [ROWS, COLUMNS, OPENINGS, MOVES] = [10, 20, 5, 120];

/** Ten noises, and 19 columns of expressions that each read two nodes of the column before. */
function stack(seed: number): string {
  const nodes = Array.from({ length: ROWS * COLUMNS }, (_, at) => {
    const [column, row] = [Math.floor(at / ROWS), at % ROWS];
    const value = `n${at - ROWS} * 0.7 + n${(column - 1) * ROWS + ((row + 1) % ROWS)} * 0.3`;
    return `n${at} = { ${column === 0 ? `type = "noise", seed = ${row}, fractal = "fbm"` : `type = "expr", value = "${value}"`} }`;
  });
  return `version = 1\nseed = ${seed}\noutput = "n199"\n[nodes]\n${nodes.join("\n")}\n`;
}

function report(what: string, times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(share * (sorted.length - 1))]!.toFixed(0);
  console.log(`${what}: median ${at(0.5)} ms, 95% within ${at(0.95)} ms, slowest of ${sorted.length} ${at(1)} ms`);
}

/** From the choice of the file to the frame after the one that has all its cards and wires. */
async function timeOpening(page: Page, seed: number) {
  const timing = await page.evaluateHandle((name) => ({
    done: new Promise<number>((resolve) => {
      const click = HTMLInputElement.prototype.click;
      HTMLInputElement.prototype.click = function () {
        HTMLInputElement.prototype.click = click;
        this.addEventListener("change", async ({ timeStamp }) => {
          const count = (selector: string) => document.querySelectorAll(selector).length;
          const isDrawn = () => document.title.startsWith(name) && count(".card") === 200 && count(".react-flow__edge") === 380;
          while (!isDrawn()) await new Promise(requestAnimationFrame);
          await new Promise(requestAnimationFrame);
          resolve(performance.now() - timeStamp);
        });
        this.click();
      };
    }),
  }), `${seed}.toml`);
  await choose(page, "Open", { [`${seed}.toml`]: stack(seed) });
  return timing.evaluate(({ done }) => done);
}

/** The times between frames, while the pointer drags a node and moves in every frame. */
async function timeDrag(page: Page, name: string) {
  const from = await middleOf(card(page, name));
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + 5, from.y);
  const times = await page.evaluate(async ({ x, y, moves }) => {
    const stamps: number[] = [];
    for (let move = 0; move <= moves; move++) {
      dispatchEvent(new MouseEvent("mousemove", { view: window, buttons: 1, clientX: x + move, clientY: y + 30 * Math.sin(move / 10) }));
      stamps.push(await new Promise(requestAnimationFrame));
    }
    return stamps.slice(1).map((stamp, at) => stamp - stamps[at]!);
  }, { ...from, moves: MOVES });
  expect((await middleOf(card(page, name))).x - from.x).toBeGreaterThan(MOVES - 10);
  await page.mouse.up();
  return times;
}

test("a graph of 200 nodes", async ({ page }) => {
  await start(page);
  const openings: number[] = [];
  for (let seed = 0; seed < OPENINGS; seed++) openings.push(await timeOpening(page, seed));
  report("opening", openings);
  report("a frame of a drag, with all 200 in view", await timeDrag(page, "n105"));

  await card(page, "n84").hover();
  while ((await card(page, "n84").boundingBox())!.width < 76) {
    await page.mouse.wheel(0, -120);
    await page.waitForTimeout(200);
  }
  report(`a frame of a drag, with ${await cards(page).count()} in view and their thumbnails`, await timeDrag(page, "n84"));
});
