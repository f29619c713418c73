import type { Page } from "@playwright/test";
import { button, card, choose, field, openExample, openText, replaceText, saved, slider, start, type } from "./editor";
import { expect, test } from "./harness";

const STACK = 'version = 1\nseed = 1\noutput = "a"\nimports.lib = "lib.toml"\nnodes.a = { type = "expr", value = "lib.tall" }\n';
const LIBRARY = "version = 1\nparams.tall = { default = 4, range = [0, 9] }\n";
const withSeed = (seed: number) => STACK.replace("seed = 1", `seed = ${seed}`);

async function openAndEdit(page: Page) {
  await choose(page, "Open", { "work.toml": STACK, "lib.toml": LIBRARY });
  await expect(card(page, "a")).toBeVisible();
  await setSeed(page, 2);
}

async function setSeed(page: Page, seed: number) {
  await type(page, "stack seed", String(seed));
  await expect(button(page, "Undo")).toBeEnabled();
  await expect(field(page, "stack seed")).toHaveValue(String(seed));
}

const drafts = (page: Page) => page.getByRole("region", { name: "Your work" }).getByRole("button", { name: /^work\.toml/ });

test("work survives a reload with its files, even half typed", async ({ page }) => {
  await openAndEdit(page);
  await type(page, "lib.tall", "7");
  await page.reload();
  await expect(field(page, "lib.tall")).toHaveValue("7");
  await expect(page).toHaveTitle(/^• work\.toml/);

  // What a field has not handed in yet is not lost without a question.
  await field(page, "stack seed").press("4");
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await field(page, "stack seed").press("Escape");

  page.on("dialog", (dialog) => dialog.accept());
  await replaceText(page, `${withSeed(2)}nodes.b = { ty`);
  await page.reload();
  await start(page);
  expect(await saved(page)).toBe(`${withSeed(2)}nodes.b = { ty`);
});

test("opening an example, a file or a link keeps unsaved work", async ({ page }) => {
  await start(page);
  await button(page, "Link").click();
  const link = await field(page, "Link").inputValue();
  await page.keyboard.press("Escape");
  await openAndEdit(page);

  const others = [() => openExample(page, "marble"), () => openText(page, "version = 1\n"), () => page.goto(link)];
  for (const [at, openOther] of others.entries()) {
    await openOther();
    await expect(field(page, "File name")).not.toHaveValue("work.toml");
    await button(page, "Gallery").click();
    await expect(drafts(page)).toContainText("not saved");
    await drafts(page).click();
    await expect(slider(page, "lib.tall")).toBeVisible();
    await expect(field(page, "stack seed")).toHaveValue(String(at + 2));
    await setSeed(page, at + 3);
  }
  // The link has left the address, so a reload does not open it again.
  await page.reload();
  await expect(field(page, "stack seed")).toHaveValue("5");
});

test("two tabs never overwrite each other", async ({ page, context }) => {
  await openAndEdit(page);
  const second = await context.newPage();
  await start(second);
  await expect(field(second, "stack seed")).toHaveValue("2");
  await setSeed(second, 3);
  await page.reload();
  await expect(field(page, "stack seed")).toHaveValue("2");
  await second.close();

  await button(page, "Gallery").click();
  await expect(drafts(page)).toHaveCount(2);
  await drafts(page).filter({ hasText: "not saved" }).click();
  await expect(field(page, "stack seed")).toHaveValue("3");
});
