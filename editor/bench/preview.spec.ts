// From a slider's move to the end of the frame that shows the picture, in a main view of 512 by 512.
import { openText, slider } from "../e2e/editor";
import { expect, test } from "../e2e/harness";
import { complete, example, picture } from "../e2e/previews";

const MOVES = 30;

test("a slider on islands", async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await openText(page, example("islands"));
  await page.addStyleTag({ content: ".preview-stage { overflow: visible } .preview-canvas { right: 0; width: 512px; height: 512px }" });
  await expect(picture(page)).toHaveAttribute("width", "512");
  await complete(page);
  await expect(page.locator(".preview-time").first()).toBeVisible();
  await slider(page, "sea_level").focus();

  const times: { coarse: number; full: number }[] = [];
  for (let move = 0; move < MOVES; move++) {
    const timing = await picture(page).evaluateHandle((canvas) => ({
      done: new Promise<{ coarse: number; full: number }>((resolve) => {
        let [start, coarse] = [0, 0];
        addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
        const observer = new MutationObserver(() => {
          const state = canvas.getAttribute("data-picture");
          if (start === 0 || state === "none" || (state === "coarse" && coarse > 0)) return;
          if (state === "full") observer.disconnect();
          // A task that is posted during a frame runs once the page has rendered it.
          void scheduler.postTask(() => {
            coarse ||= performance.now() - start;
            if (state === "full") resolve({ coarse, full: performance.now() - start });
          }, { priority: "user-blocking" });
        });
        observer.observe(canvas, { attributeFilter: ["data-picture"] });
      }),
    }));
    await page.keyboard.press("ArrowRight");
    times.push(await timing.evaluate(({ done }) => done));
    await page.waitForTimeout(300);
  }
  for (const stage of ["coarse", "full"] as const) {
    const sorted = times.map((time) => time[stage]).sort((a, b) => a - b);
    console.log(`${stage} picture: median ${sorted[MOVES / 2]!.toFixed(0)} ms, slowest of ${MOVES} ${sorted.at(-1)!.toFixed(0)} ms`);
  }
});
