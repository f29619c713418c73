// What a user does, for the tests to share.
import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { expect } from "./harness";

export const STACKS = new URL("../../stacks/", import.meta.url);

export const button = (page: Page | Locator, name: string) => page.getByRole("button", { name, exact: true });
export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true }).and(page.locator("input:not([type=range]), select, textarea"));
export const slider = (page: Page, name: string) => page.getByRole("slider", { name, exact: true });
export const card = (page: Page, name: string) => page.getByTestId(`rf__node-${encodeURIComponent(name)}`);
export const cards = (page: Page) => page.locator(".react-flow__node");
export const wire = (page: Page, from: string, to: string) => page.getByLabel(`Wire from ${from} to ${to}`, { exact: true });
export const problem = (page: Page) => page.getByRole("alert", { name: "Problem" });
export const notice = (page: Page) => page.getByRole("status", { name: "Notice" });
export const textPane = (page: Page) => page.getByRole("textbox", { name: "Stack file" });
export const outlet = (page: Page, name: string) => card(page, name).locator("header .react-flow__handle");
export const port = (page: Page, name: string, label: string) => card(page, name).getByTitle(label, { exact: true }).locator(".react-flow__handle");

/** Loads the editor, unless the page has it. */
export async function start(page: Page) {
  if (page.url() === "about:blank") await page.goto("./");
  await expect(field(page, "File name")).not.toHaveValue("");
}

/** Answers the file chooser that a button opens. */
export async function choose(page: Page, opener: string, files: Record<string, string | Buffer> | string) {
  await start(page);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, opener).click()]);
  if (typeof files === "string") return chooser.setFiles(files);
  await chooser.setFiles(Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) })));
}

/** Opens a text as the document. Its name must differ from that of the open one. */
export async function openText(page: Page, text: string | Buffer, name = "test.toml") {
  await choose(page, "Open", { [name]: text });
  await expect(field(page, "File name")).toHaveValue(name);
}

export async function openExample(page: Page, name: string) {
  await start(page);
  await button(page, "Gallery").click();
  await button(page.getByRole("region", { name: "Examples" }), name).click();
  await expect(field(page, "File name")).toHaveValue(`${name}.toml`);
}

export async function showText(page: Page) {
  if ((await button(page, "Text").getAttribute("aria-pressed")) !== "true") await button(page, "Text").click();
  await expect(textPane(page)).toBeVisible();
}

/** Replaces the text, as one edit. */
export async function replaceText(page: Page, text: string) {
  await showText(page);
  await textPane(page).focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

export const view = (page: Page, name: string) => button(page, `Preview ${name}`).click();

export async function select(page: Page, ...names: string[]) {
  for (const [at, name] of names.entries()) {
    await card(page, name).locator("footer").click({ modifiers: at > 0 ? ["Shift"] : [] });
  }
}

export async function type(page: Page, name: string, text: string) {
  await field(page, name).fill(text);
  await page.keyboard.press("Enter");
}

/** Adds a node by the palette, and waits for its card. */
export async function addNode(page: Page, query: string, name = query) {
  await button(page, "Add node").click();
  await type(page, "Search", query);
  await expect(field(page, "Name")).toHaveValue(name);
}

type Point = { x: number; y: number };

export async function middleOf(target: Locator): Promise<Point> {
  const { x, y, width, height } = (await target.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

/** Drags to another element, or by some pixels. */
export async function drag(page: Page, from: Locator | Point, to: Locator | Point, steps = 4) {
  const origin = "x" in from ? from : await middleOf(from);
  const end = "x" in to ? { x: origin.x + to.x, y: origin.y + to.y } : await middleOf(to);
  await page.mouse.move(origin.x, origin.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps });
  await page.mouse.up();
}

/** Chromium drops a page's downloads beyond ten a second. */
const DOWNLOAD_GAP_MS = 110;
let lastDownload = 0;

export async function downloaded(page: Page, action: () => Promise<void>) {
  await page.waitForTimeout(Math.max(0, lastDownload + DOWNLOAD_GAP_MS - Date.now()));
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  lastDownload = Date.now();
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

export const savedBytes = async (page: Page) => (await downloaded(page, () => page.keyboard.press("Control+s"))).bytes;

/** The document's text, by way of saving it. That comes after every edit that was asked for. */
export const saved = async (page: Page) => (await savedBytes(page)).toString();
