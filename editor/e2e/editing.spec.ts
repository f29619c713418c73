import type { Page } from "@playwright/test";
import {
  addNode, button, card, cards, drag, field, middleOf, notice, openText, outlet, port, problem, replaceText, saved, select,
  showText, slider, start, textPane, type, wire,
} from "./editor";
import { expect, test } from "./harness";

const HILLS = `# Rolling hills.
version = 1
output = "height"

[params]
tall = { default = 40, range = [0, 100] }

[nodes]
# The large shapes
hills   = { type = "noise", frequency = 0.01 }   # stays aligned
spare = { type = "noise", seed = 2 }
shaped = { type = "curve", value = "hills", points = [[-1, -1], [0, 0], [1, 1]] }
height = { type = "expr", value = "shaped * tall" }
`;

const withoutPositions = (text: string) => text.replace(/\n*^#@.*$/gm, "");
const press = (page: Page, keys: string) => page.keyboard.press(keys);

test("a stack is built from nothing", async ({ page }) => {
  await start(page);
  await expect(wire(page, "plates", "coasts")).toBeAttached();
  await button(page, "New").click();
  await expect(page.getByText("An empty stack")).toBeVisible();
  await expect(problem(page)).toBeHidden();

  // A keyword finds its type, and a key shows once its condition holds.
  await addNode(page, "perlin", "noise");
  await expect(field(page, "basis")).toHaveValue("perlin");
  await type(page, "Name", "hills");
  await expect(card(page, "hills")).toBeVisible();
  await expect(field(page, "octaves")).toBeHidden();
  await field(page, "fractal").selectOption("ridged");
  await type(page, "octaves", "5");
  await expect(page.getByText("How many octaves are summed.")).toBeVisible();

  // A wire that is dropped on the canvas ends at a new node, which takes the output over.
  await drag(page, outlet(page, "hills"), { x: 50, y: -60 });
  await type(page, "Search", "warp");
  await expect(wire(page, "hills", "warp")).toBeAttached();
  expect(await saved(page)).toContain('output = "warp"');

  await addNode(page, "parameter", "amount");
  await addNode(page, "expr");
  await type(page, "value", "warp * 80");
  await expect(wire(page, "warp", "expr")).toBeAttached();
  await button(page, "Arrange").click();
  await saved(page);
  await card(page, "amount").hover();
  await drag(page, outlet(page, "amount"), port(page, "expr", "+"));
  await expect(field(page, "value")).toHaveValue("warp * 80 + amount");
  await button(page, "Output").click();
  await select(page, "warp");
  await button(page, "Output").click();
  await expect(card(page, "warp").getByText("out", { exact: true })).toBeHidden();

  const text = await saved(page);
  expect(text).toMatch(/^output = \[?"expr"\]?$/m);
  for (const line of ['fractal = "ridged"', "octaves = 5", 'source = "hills"', 'value = "warp * 80 + amount"']) expect(text).toContain(line);
  await expect(problem(page)).toBeHidden();
});

test("every kind of edit is one step of undo and of redo", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openText(page, HILLS);
  const point = (number: number) => button(page, `Point ${number}`);
  const edits: [string, () => Promise<unknown>, RegExp][] = [
    ["a field", async () => (await select(page, "hills"), type(page, "seed", "18446744073709551615")), /seed = "18446744073709551615" } {3}# stays/],
    ["a menu", () => field(page, "basis").selectOption("perlin"), /basis = "perlin"/],
    ["a slider", () => drag(page, slider(page, "frequency"), { x: 25, y: 0 }), /frequency = 0\.0[2-9]/],
    ["a rename", async () => (await type(page, "Name", "low hills"), card(page, "low hills").waitFor()), /value = "low hills"/],
    ["a parameter", () => drag(page, slider(page, "tall"), { x: 400, y: 0 }), /default = 100/],
    ["the seed", () => type(page, "stack seed", "7"), /^seed = 7$/m],
    ["the LOD", () => field(page, "level of detail").selectOption("auto"), /^lod = "auto"$/m],
    ["a dragged point", async () => (await select(page, "shaped"), drag(page, point(2), { x: 0, y: -30 })), /\[0, 0\.[3-6]\d*\]/],
    ["a new point", async () => drag(page, { ...(await middleOf(point(2))), x: (await middleOf(point(2))).x + 60 }, { x: 5, y: 5 }), /points = \[(\[[^\]]*\](, )?){4}\]/],
    ["a removed point", () => point(2).click({ button: "right" }), /points = \[(\[[^\]]*\](, )?){3}\]/],
    ["a removed wire", async () => (await wire(page, "tall", "height").click({ force: true }), press(page, "Delete")), /"shaped \* 0"/],
    ["a new wire", () => drag(page, outlet(page, "spare"), port(page, "shaped", "value")), /value = "spare"/],
    ["an expression", async () => (await select(page, "height"), type(page, "value", "shaped * 9")), /"shaped \* 9"/],
    ["an output", async () => (await select(page, "low hills"), button(page, "Output").click()), /output = \["height", "low hills"\]/],
    ["a move", () => drag(page, card(page, "tall").locator("footer"), { x: -40, y: 20 }), /^#@ tall/m],
    ["an arrow key", () => press(page, "ArrowDown"), /^#@ tall/m],
    ["a layout", () => press(page, "l"), /^#@ tall/m],
    ["a function", async () => {
      await select(page, "spare", "shaped");
      await press(page, "Control+g");
      await type(page, "Name of the function", "relief");
      await card(page, "spare").waitFor({ state: "detached" });
    }, /functions\.relief/],
    ["a paste", async () => {
      await select(page, "low hills");
      await press(page, "Control+c");
      await expect(notice(page)).toContainText("Copied low hills");
      await press(page, "Control+v");
      await expect(field(page, "Name")).not.toHaveValue("low hills");
    }, /The large shapes[^]*The large shapes/],
    ["a delete", () => press(page, "Delete"), /^(?![^]*The large shapes[^]*The large shapes)/],
    ["a new node", () => addNode(page, "checkerboard"), /type = "checkerboard"/],
    ["a duplicate", () => press(page, "Control+d"), /checkerboard_2/],
    ["typing", async () => (await showText(page), await textPane(page).press("Control+Home"), page.keyboard.insertText("# Typed\n")), /^# Typed\n# Rolling/],
  ];

  const texts = [HILLS];
  for (const [kind, edit, result] of edits) {
    await edit();
    const text = await saved(page);
    expect(text, kind).not.toBe(texts.at(-1));
    expect(text, kind).toMatch(result);
    texts.push(text);
  }
  await expect(problem(page)).toBeHidden();
  for (let step = edits.length - 1; step >= 0; step--) {
    await press(page, "Control+z");
    expect(await saved(page), `undoing ${edits[step]![0]}`).toBe(texts[step]);
  }
  await expect(button(page, "Undo")).toBeDisabled();
  for (let step = 0; step < edits.length; step++) await press(page, "Control+Shift+z");
  expect(await saved(page)).toBe(texts.at(-1));
  await expect(button(page, "Redo")).toBeDisabled();
});

test("the text and the graph follow each other, and a fault shows at its node and line", async ({ page }) => {
  await openText(page, HILLS.replaceAll("\n", "\r\n"));
  await showText(page);
  await select(page, "hills");
  await type(page, "frequency", "0.02");
  await expect(textPane(page)).toContainText('hills   = { type = "noise", frequency = 0.02 }   # stays aligned');
  await textPane(page).press("Control+End");
  await page.keyboard.insertText('more = { type = "abs", value = "spare" }\n');
  await expect(wire(page, "spare", "more")).toBeAttached();
  expect(await saved(page)).toBe(`${HILLS.replace("0.01", "0.02")}more = { type = "abs", value = "spare" }\n`.replaceAll("\n", "\r\n"));

  await replaceText(page, HILLS.replace("frequency", "frequncy"));
  await expect(problem(page)).toContainText(/line 10, .*unknown key "frequncy"/);
  await expect(card(page, "hills")).toContainText('unknown key "frequncy"');
  await expect(page.locator(".cm-lintRange-error").first()).toContainText("frequncy");

  await replaceText(page, HILLS.replace('value = "hills"', 'value = "height"'));
  await expect(problem(page)).toContainText("nodes form a cycle");

  // Text that is no TOML leaves the last graph.
  await replaceText(page, `${HILLS}[[[`);
  await expect(problem(page)).toContainText("line 14");
  await expect(card(page, "height")).toBeVisible();

  await replaceText(page, HILLS);
  await expect(problem(page)).toBeHidden();
  await drag(page, outlet(page, "height"), port(page, "shaped", "value"));
  await expect(notice(page)).toContainText("cycle");
  await expect(wire(page, "hills", "shaped")).toBeAttached();
});

test("a moved wire keeps its name, and a cut output comes back", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openText(page, `version = 1
output = "sum"
[nodes]
biome = { type = "biomes", climate = ["x"], biomes.a = { at = [0], top = 1 }, biomes.b = { at = [1], top = 2 } }
sum = { type = "expr", value = "biome + biome.top" }
`);
  const moveEnd = async (from: string, to: string) => {
    const [start, end] = [await middleOf(port(page, "sum", from)), await middleOf(port(page, "sum", to))];
    await page.mouse.move(start.x - 12, start.y);
    await page.mouse.down();
    await page.mouse.move(start.x - 60, start.y + 60, { steps: 2 });
    await page.mouse.move(end.x, end.y, { steps: 2 });
    await page.mouse.up();
    return saved(page);
  };
  expect(await moveEnd("biome.top", "biome.top")).toContain('"biome + biome.top"');
  expect(await moveEnd("biome.top", "biome")).toContain('"biome.top + 0"');

  await select(page, "sum");
  await press(page, "Control+x");
  await expect(notice(page)).toContainText("Cut sum. The output is now biome.");
  await press(page, "Control+v");
  await expect(card(page, "sum").getByText("out", { exact: true })).toBeVisible();
});

test("the nodes of a function are edited in a graph of their own", async ({ page }) => {
  const text = `version = 1
output = "a"
[functions.bumps]
arguments = ["size"]
value = "grain * size"
nodes.grain = { type = "noise" }
[nodes]
a = { type = "bumps", size = 3 }
`;
  await openText(page, text);
  await card(page, "a").locator("footer").dblclick();
  await expect(wire(page, "size", "@value")).toBeAttached();
  await select(page, "grain");
  await field(page, "basis").selectOption("value");
  await select(page, "@value");
  await type(page, "value", "grain + size");
  await drag(page, card(page, "size").locator("footer"), { x: -30, y: 10 });
  await button(page, "Back to the stack").click();
  await expect(cards(page)).toHaveCount(1);
  expect(withoutPositions(await saved(page))).toBe(text.replace("grain * size", "grain + size").replace('"noise"', '"noise", basis = "value"'));
});

test("a graph that is too large to read keeps its wires, and the palette finds its nodes", async ({ page }) => {
  const chain = Array.from({ length: 40 }, (_, at) => `n${at + 1} = { type = "abs", value = "n${at}" }\n`).join("");
  await openText(page, `version = 1\noutput = "n40"\n[nodes]\nn0 = { type = "x" }\n${chain}`);
  await expect(page.locator(".card.far")).toHaveCount(41);
  await press(page, "a");
  await type(page, "Search", "n17");
  await expect(field(page, "Name")).toHaveValue("n17");
  await expect(page.locator(".react-flow__edge")).toHaveCount(40);
});
