// Compares the page's tiles with those of a native build: node check.mjs NATIVE
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { loadTiles } from "./tiles.mjs";

const tiles = await loadTiles(readFileSync(new URL("noiseloom_browser.wasm", import.meta.url)));
for (const request of [[0, 0, 0], [1337, -3, 2], [2 ** 32 - 1, 4_000_000, -4_000_000]]) {
  const native = execFileSync(process.argv[2], request.map(String));
  assert.ok(native.equals(Buffer.from(tiles.heights(...request).buffer)), `${request} differs`);
}
assert.throws(() => tiles.heights(0, 5_000_000, 0), /outside the world/);
console.log("The page's tiles have the bits of the native build");
