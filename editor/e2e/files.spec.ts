import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import {
  button, card, cards, choose, downloaded, field, notice, openText, problem, replaceText, saved, savedBytes, select, slider,
  STACKS, start, textPane, type, wire,
} from "./editor";
import { expect, test } from "./harness";

const SMALL = '# Höhe\nversion = 1\noutput = "a"\n\n[nodes.a]\ntype   = "noise" # kept\nseed = 1\n';
const WORLD = 'version = 1\noutput = "a"\nimports.lib = "lib/hills.toml"\nnodes.a = { type = "expr", value = "lib.map * lib.tall" }\n';
const LIBRARY = 'version = 1\nparams.tall = { default = 4, range = [0, 9] }\nnodes.map = { type = "data", name = "map", size = [2, 2] }\n';
const GRID = Buffer.from(new Float32Array([0, 0.25, 0.5, 1]).buffer);

test("each example opens, and saves unchanged", async ({ page }) => {
  const names = readdirSync(STACKS).map((file) => file.replace(".toml", ""));
  expect(names.length).toBeGreaterThan(20);
  await start(page);
  await button(page, "Gallery").click();
  await expect(page.getByRole("region", { name: "Examples" }).getByRole("button")).toHaveCount(names.length);
  for (const name of names) {
    // By keys, which unlike a click wait for no frames.
    await page.keyboard.press("g");
    await page.locator(`.examples [aria-label="${name}"]`).press("Enter");
    await expect(field(page, "File name")).toHaveValue(`${name}.toml`);
    await expect(cards(page).first()).toBeVisible();
    await expect(problem(page)).toBeHidden();
    expect(await savedBytes(page), name).toEqual(readFileSync(new URL(`${name}.toml`, STACKS)));
  }
});

test("a file keeps its encoding and line endings, but a changed one leaves UTF-16", async ({ page }) => {
  const forms: Record<string, (text: string) => Buffer> = {
    "bom-crlf.toml": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    "utf-16.toml": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "unended.toml": (text) => Buffer.from(text.trimEnd()),
  };
  for (const [name, encode] of Object.entries(forms)) {
    await openText(page, encode(SMALL), name);
    const isUtf16 = name === "utf-16.toml";
    if (isUtf16) await expect(notice(page)).toContainText("refuse files in UTF-16");
    await select(page, "a");
    expect(await savedBytes(page), name).toEqual(encode(SMALL));
    await type(page, "seed", "2");
    const changed = SMALL.replace("seed = 1", "seed = 2");
    for (const time of ["first", "second"]) expect(await savedBytes(page), `${name}, ${time}`).toEqual(isUtf16 ? Buffer.from(changed) : encode(changed));
  }
});

test("bad files are refused by name, or open as text with their fault", async ({ page }) => {
  await openText(page, SMALL);
  const refused: [string, string | Buffer, RegExp][] = [
    ["picture.toml", Buffer.from([0x89, 0x50, 0xff, 0xc0, 0, 1]), /picture\.toml: .*UTF-8/],
    ["huge.toml", "#".repeat((1 << 20) + 1), /huge\.toml is larger than the limit of 1 MiB/],
    ["empty.tres", '[gd_resource type="Curve" format=3]\n[resource]\n', /empty\.tres: .*FastNoiseLite/],
    ["photo.png", "", /no stack file/],
  ];
  for (const [name, content, message] of refused) {
    await choose(page, "Open", { [name]: content });
    await expect(notice(page)).toContainText(message);
  }
  expect(await saved(page)).toBe(SMALL);

  await openText(page, 'version = 1\noutput = "a', "cut.toml");
  await expect(problem(page)).toContainText("line 2");
  await expect(textPane(page)).toContainText('output = "a');

  const odd = 'version = 1\noutput = 3\nparams.p = "?"\n[nodes]\na = 1\nb = { type = "curve", points = [[1], {}], value = [] }\nc = { type = "layers", layers = [1] }\n';
  await openText(page, odd, "odd.toml");
  for (const name of ["b", "c"]) {
    await select(page, name);
    await expect(field(page, "Name")).toHaveValue(name);
  }
  await expect(problem(page)).toBeVisible();
  expect(await saved(page)).toBe(odd);

  const many = Array.from({ length: 5000 }, (_, at) => `n${at} = { type = "noise" }\n`).join("");
  await openText(page, `version = 1\noutput = "n0"\n[nodes]\n${many}`, "many.toml");
  await expect(page.getByText("too many nodes or wires to draw")).toBeVisible();

  const read = Array.from({ length: 100 }, (_, at) => `p${at}`);
  const calls = read.map((name) => `${name} = { type = "x" }\nc${name} = { type = "f" }\n`).join("");
  await openText(page, `version = 1\noutput = "p0"\nfunctions.f.value = "${read.join("+")}"\n[nodes]\n${calls}`, "calls.toml");
  await expect(page.getByText("too many nodes or wires to draw")).toBeVisible();

  // This one loads, and only compiling finds it past a limit.
  const nested = ["a", "b", "c"].map((name, at) => `${name} = { type = "fractal", source = "${"nab"[at]}", octaves = 100, lacunarity = 1 }\n`).join("");
  await openText(page, `version = 1\noutput = "c"\n[nodes]\nn = { type = "noise" }\n${nested}`, "nested.toml");
  await expect(problem(page)).toContainText("limit of 16384 octaves");
});

test("names and comments stay text", async ({ page }) => {
  const name = `<img src=x>"'\\]`;
  const key = JSON.stringify(name);
  const text = `# <script>alert(1)</script>\nversion = 1\noutput = "__proto__"\n[nodes]\n# <h5>loud</h5>\n${key} = { type = "noise" }\n__proto__ = { type = "abs", value = 0 }\n`;
  await openText(page, text.replace("value = 0", `value = ${key}`), "<b>.toml");
  await expect(page.getByText("<script>alert(1)</script>")).toBeVisible();
  await expect(wire(page, name, "__proto__")).toBeAttached();
  await select(page, name);
  await expect(field(page, "Name")).toHaveValue(name);
  await expect(page.getByText("<h5>loud</h5>")).toBeVisible();
  await expect(page.locator("h5, img[src=x], body script")).toHaveCount(0);
  await expect(page.locator("meta[http-equiv=Content-Security-Policy]")).toHaveAttribute("content", /^default-src 'self';/);
});

test("imports and grids open with their file, and travel in its link", async ({ page, browser }, info) => {
  await openText(page, WORLD, "alone.toml");
  await expect(problem(page)).toContainText("lib/hills.toml");
  await choose(page, "Find lib/hills.toml", { "other name.toml": LIBRARY });
  await choose(page, "Find map", { "heights.f32": GRID });
  await expect(problem(page)).toBeHidden();

  await choose(page, "Open", { "hills.toml": LIBRARY, "loose.toml": WORLD, "map.f32": GRID });
  await expect(field(page, "File name")).toHaveValue("loose.toml");
  await expect(slider(page, "lib.tall")).toBeVisible();

  mkdirSync(info.outputPath("folder/lib"), { recursive: true });
  for (const [path, content] of Object.entries({ "world.toml": WORLD, "small.toml": SMALL, "lib/hills.toml": LIBRARY, "map.f32": GRID })) {
    writeFileSync(info.outputPath("folder", path), content);
  }
  await choose(page, "Open folder", info.outputPath("folder"));
  await button(page, "folder/world.toml").click();
  await expect(field(page, "File name")).toHaveValue("world.toml");
  await button(page, "Link").click();
  const link = await field(page, "Link").inputValue();

  const stranger = await browser.newPage();
  await stranger.goto(link);
  await expect(slider(stranger, "lib.tall")).toBeVisible();
  await expect(button(stranger, "map")).not.toHaveClass("missing");
  await expect(problem(stranger)).toBeHidden();
  expect(await saved(stranger)).toBe(WORLD);
  expect((await downloaded(stranger, () => button(stranger, "Save map.f32").click())).bytes).toEqual(GRID);
  await stranger.close();
});

test("a deleted import is in no link, and importing it again reads it anew", async ({ page }) => {
  const library = (name: string) => ({ "lib.toml": `version = 1\nparams.${name} = { default = 4, range = [0, 9] }\n` });
  await openText(page, SMALL);
  await choose(page, "Import a stack", library("old"));
  await expect(slider(page, "lib.old")).toBeVisible();
  await replaceText(page, SMALL);
  await button(page, "Link").click();
  const packed = (await field(page, "Link").inputValue()).split("#stack=")[1]!;
  expect(inflateSync(Buffer.from(packed, "base64url")).toString()).not.toContain("lib.toml");
  await page.keyboard.press("Escape");
  await choose(page, "Import a stack", library("new"));
  await expect(slider(page, "lib.new")).toBeVisible();
});

test("a link that is damaged or unpacks to too much is refused", async ({ page }) => {
  await page.goto(`./#stack=${deflateSync(Buffer.alloc(64 << 20)).toString("base64url")}`);
  await expect(notice(page)).toContainText("unpacks to more than the limit of 4 MiB");
  await expect(card(page, "plates")).toBeVisible();
  for (const content of ["%%%", deflateSync('[["a.toml", 99]]\nversion').toString("base64url")]) {
    await button(page, "Dismiss").click();
    await page.goto(`./#stack=${content}`);
    await expect(notice(page)).toContainText("damaged or cut short");
  }
  await expect(field(page, "File name")).toHaveValue("islands.toml");
});

test("a Godot resource imports, and exports as a picture and as code", async ({ page }) => {
  await choose(page, "Open", { "wind.tres": '[gd_resource type="FastNoiseLite" format=3]\n\n[resource]\nfrequency = 0.03125\n' });
  await expect(card(page, "noise")).toContainText("fastnoise_lite");
  expect(await saved(page)).toContain("frequency = 0.03125");

  await openText(page, SMALL, "small.toml");
  await button(page, "Export").click();
  const formats: [string, string, RegExp][] = [
    ["GLSL", "glsl", /\bvec3\b/], ["WGSL", "wgsl", /\bfn .*vec3</], ["HLSL", "hlsl", /\bfloat3\b/], ["Rust", "rs", /\bfn /], ["PNG", "png", /^.PNG/],
  ];
  for (const [format, extension, content] of formats) {
    await button(page, format).click();
    const { name, bytes } = await downloaded(page, () => button(page, "Download").click());
    expect(name).toBe(`small.${extension}`);
    expect(bytes.toString("latin1"), format).toMatch(content);
  }
});
