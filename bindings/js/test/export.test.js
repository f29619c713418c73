// Exported code. The Rust is compiled against the library that the package was built from, and run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { env } from "node:process";
import { test } from "node:test";

import { Stack, edit, fileTypes } from "noiseloom";

import { read } from "./support.js";

test("each shader language has its own text", () => {
  const stack = Stack.load(read("stacks/islands.toml"));
  assert.match(stack.toShader("glsl", { prefix: "a" }), /a_Outputs a_at\(vec3 position/);
  assert.match(stack.toShader("wgsl", { prefix: "a", dimensions: 2 }), /fn a_at\(position: vec2/);
  assert.match(stack.toShader("hlsl", { prefix: "a" }), /a_Outputs a_at\(float3 position/);
  assert.throws(() => stack.toShader("metal"), { name: "NoiseloomError", message: /"metal"/ });
});

test("exported Rust compiles with no warning, and builds the same stack", (context) => {
  const types = fileTypes()
    .map((type) => type.name)
    .filter((name) => name !== "data");
  const everyType = edit("version = 1\n", ...types.map((type) => ({ op: "add", name: `1 "${type}" */\n`, type })), {
    op: "outputs",
    names: types.map((type) => `1 "${type}" */\n`),
  });
  const files = [
    "stacks/world.toml",
    "stacks/overworld.toml",
    "tests/released/1.0/spellings.toml",
    "tests/released/1.1/fastnoise-lite.toml",
  ];
  const changed = Stack.load(read("stacks/islands.toml")).with({
    seed: 2n ** 63n,
    params: { sea_level: -0.1 },
    lod: 2.5,
    plane: "yz",
  });
  const stacks = [changed, ...[everyType, ...files.map(read)].map((text) => Stack.load(text))];
  const region = { origin: [5.5, -3], size: [4, 4], step: 9 };
  const checks = stacks.map((stack, index) => {
    const bits = new Uint32Array(stack.fill(region).buffer).join(", ");
    return `mod m${index} {\n${stack.toRust()}}\n#[unsafe(no_mangle)]
      pub extern "C" fn check${index}() -> bool { same(m${index}::stack().unwrap(), "${stack.fingerprint}", [${bits}]) }`;
  });
  const same = `fn same(stack: noiseloom::Stack, fingerprint: &str, bits: [u32; 16]) -> bool {
    let mut values = [0.0; 16];
    stack.fill(&mut values, noiseloom::Region2::new([5.5, -3.0], [4, 4], 9.0)).unwrap();
    stack.fingerprint().to_string() == fingerprint && values.map(f32::to_bits) == bits
  }`;

  const folder = mkdtempSync(join(tmpdir(), "noiseloom-"));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "exported.rs"), [same, ...checks].join("\n"));
  const library = env.NOISELOOM_RLIB ?? assert.fail("run scripts/slow/js, which sets NOISELOOM_RLIB");
  const flags =
    "exported.rs --edition 2024 --crate-type cdylib --target wasm32-unknown-unknown -D warnings -C strip=symbols";
  const paths = [
    "--extern",
    `noiseloom=${library}`,
    "-L",
    dirname(library),
    "-L",
    join(library, "../../../../web/deps"),
  ];
  execFileSync("rustc", [...flags.split(" "), ...paths], { cwd: folder });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(join(folder, "exported.wasm"))));
  stacks.forEach((_, index) => assert.equal(exports[`check${index}`](), 1, `stack ${index}`));
});
