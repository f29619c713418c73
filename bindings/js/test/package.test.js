// The packed archive, installed outside the checkout, runs the examples of its own README.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { build } from "vite";

const own = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "noiseloom-"));
after(() => rmSync(folder, { recursive: true }));
const run = (command, ...words) => execFileSync(command, words, { cwd: folder, encoding: "utf8" }).trim();

writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--silent", run("npm", "pack", "--silent", own("pkg")));
const readme = readFileSync(join(folder, "node_modules/noiseloom/README.md"), "utf8");
const examples = Array.from(readme.matchAll(/^```js\n(.*?)^```/gms), ([, code], index) => {
  writeFileSync(
    join(folder, `${index}.js`),
    `console.assert = (holds = false) => { if (!holds) throw Error("false"); };\n${code}`,
  );
  return `${index}.js`;
});

test("the examples run in Node, and fit the types", () => {
  assert.equal(examples.length, 3);
  for (const example of examples) run("node", example);
  run(
    own("node_modules/.bin/tsc"),
    ..."--noEmit --checkJs --strict --module nodenext --target es2022".split(" "),
    ...examples,
  );
});

test("an example runs when Vite has bundled it", async () => {
  const rolldownOptions = { input: join(folder, examples[0]), onwarn: (warning) => assert.fail(warning.message) };
  await build({ root: folder, base: "./", configFile: false, logLevel: "error", build: { rolldownOptions } });
  const assets = readdirSync(join(folder, "dist/assets"));
  assert.equal(assets.filter((name) => name.endsWith(".wasm")).length, 1);
  await import(
    pathToFileURL(
      join(
        folder,
        "dist/assets",
        assets.find((name) => name.endsWith(".js")),
      ),
    )
  );
});
