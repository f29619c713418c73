// The package gives the bits of a native build, and refuses what that refuses.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Graph, Stack, catalogue, decodeGrid, encodePng, importGodot, node } from "noiseloom";

import { bytesOf, read, stacksIn } from "./support.js";

const islands = read("stacks/islands.toml");
const file = (nodes) => `version = 1\noutput = "a"\n[nodes]\n${nodes}\n`;
const refuses = (call, expected) =>
  assert.throws(call, { name: "NoiseloomError", ...(expected instanceof RegExp ? { message: expected } : expected) });

/** 128-bit FNV-1a in limbs of 32 bits, lowest first. Its prime is 2^88 + 0x13b. */
class Hash {
  limbs = [0x6295c58d, 0x62b82175, 0x07bb0142, 0x6c62272e];

  add(values) {
    let [a, b, c, d] = this.limbs;
    for (const byte of new Uint8Array(values.buffer)) {
      const first = (a ^ byte) >>> 0;
      const low = first * 0x13b;
      const second = b * 0x13b + Math.floor(low / 2 ** 32);
      const third = c * 0x13b + Math.floor(second / 2 ** 32) + ((first << 24) >>> 0);
      d = (d * 0x13b + Math.floor(third / 2 ** 32) + (first >>> 8) + ((b << 24) >>> 0)) >>> 0;
      [a, b, c] = [low >>> 0, second >>> 0, third >>> 0];
    }
    this.limbs = [a, b, c, d];
  }

  toString() {
    return this.limbs
      .toReversed()
      .map((limb) => limb.toString(16).padStart(8, "0"))
      .join("");
  }
}

/** The requests of `output_hashes` in tests/cpu/frozen.rs. */
function hashesOf(stack) {
  const [hashes, near, far] = [stack.outputs.map(() => new Hash()), [-40.25, -9, 490.5], 2e9 + 512];
  const faded = [3, 7, 10, 19, 40, 90, 1e4].map((lod) => [near, 17.3, lod]);
  for (const [origin, step, lod] of [
    [near, 7, "off"],
    [[-3, -3, -3], 1, "auto"],
    [[far - 20.03, -far - 6.25, 1e6], 3.1],
    ...faded,
  ]) {
    const maps = [stack.plane, "xy", "xz", "yz"].map((plane) =>
      stack.with({ lod, plane }).fillOutputs({ origin: origin.slice(0, 2), size: [13, 9], step }),
    );
    for (const outputs of [stack.fillOutputs({ origin, size: [11, 6, 5], step, lod }), ...maps])
      outputs.forEach((values, at) => hashes[at].add(values));
  }
  return hashes.map(String);
}

function checkReleased(stack, path) {
  const corrections = new Map(
    Array.from(read("tests/released/corrections.txt").matchAll(/^- (.*)\n\+ (.*)/gm), (found) => found.slice(1)),
  );
  const [fingerprint, , , ...hashes] = read(path)
    .trim()
    .split("\n")
    .map((line) => (corrections.get(line) ?? line).slice(0, 32));
  assert.deepEqual([stack.fingerprint, ...hashesOf(stack)], [fingerprint, ...hashes]);
}

// The hashes of a stack with data are of values that only the native tests make.
for (const [path, text] of stacksIn("tests/released/1.0", "tests/released/1.1").filter(
  ([, text]) => !text.includes('"data"'),
)) {
  test(`${path} has its released values, near and far`, () =>
    checkReleased(Stack.load(text), path.replace(".toml", ".values")));
}

test("an artifact has its released values", () => {
  checkReleased(
    Stack.fromArtifact(bytesOf("tests/released/1.0/exported.noiseloom")),
    "tests/released/1.0/exported.values",
  );
});

test("any node is an output, alone or with others, and settings change without compiling", () => {
  const region = { origin: [2e9 + 0.5, -7], size: [9, 4], step: [3, 5], lod: "off" };
  const graph = Graph.load(islands, { outputs: ["plates", "uplift"] });
  const together = graph.compile().with({ seed: 9 }).fillOutputs(region);
  graph.outputs.forEach((name, at) =>
    assert.deepEqual(graph.compile([name]).with({ seed: "9", plane: "xz" }).fill(region), together[at]),
  );
  assert.deepEqual(graph.compile(["height"]).declaredRange(), [-256, 256]);

  const stack = Stack.load(islands);
  const flooded = stack.with({ params: { sea_level: 25 } });
  assert.deepEqual([stack.params[0].value, flooded.params[0].value, stack.seed, stack.lod], [0, 25, 4n, "auto"]);
  assert.deepEqual(
    flooded.fill(region),
    stack.fill(region).map((height) => height - 25),
  );
  assert.deepEqual(stack.fillPoints([2e9 + 0.5, -7, 2e9 + 3.5, -7], 2), stack.fill(region).slice(0, 2));
  assert.equal(stack.sample([2e9 + 0.5, 0, -7]), stack.fill(region)[0]);
});

test("nodes by the catalogue's names are those of a file", () => {
  const hills = node("noise", { fractal: "fbm", seed: 2n ** 64n - 1n, frequency: 0.1 + 0.2 });
  const built = Graph.build({ a: node("layers", { layers: [{ source: hills }, { source: hills, amplitude: 2 }] }) });
  const text =
    file(`h = { type = "noise", fractal = "fbm", seed = "18446744073709551615", frequency = 0.30000000000000004 }
a = { type = "layers", layers = [{ source = "h" }, { source = "h", amplitude = 2 }] }`);
  assert.equal(built.fingerprint, Graph.load(text).fingerprint);
  assert.equal(Graph.load(built.toToml()).fingerprint, built.fingerprint);
  const chain = Array.from({ length: 20_000 }).reduce((sum) => node("add", { a: sum, b: 1 }), node("x"));
  assert.equal(Graph.build({ chain }).compile().sample([5, 0]), 20_005);
  const octaves = catalogue()
    .find((type) => type.name === "noise")
    .keys.find((key) => key.name === "octaves");
  assert.deepEqual(
    [octaves.type, octaves.default, octaves.condition],
    [{ kind: "whole", range: [1, 128] }, 3, { key: "fractal" }],
  );
  assert.deepEqual(
    catalogue()
      .flatMap((type) => type.keys)
      .filter((key) => key.type.kind === "other"),
    [],
  );
});

test("a ball has its mesh, hits, ids and points", () => {
  const nodes = 'a = { type = "expr", value = "0 - d" }\nd = { type = "distance", radius = 5 }\nh = { type = "y" }';
  const [ball, box] = [
    Stack.load(file(nodes), { outputs: ["a", "h"] }),
    { origin: [-8, -8, -8], size: [16, 16, 16], step: 1 },
  ];
  const near = (a, b) => assert.ok(Math.abs(a - b) < 0.1, `${a} is not ${b}`);
  const { origin, positions, normals, indices, attributes } = ball.mesh(box);
  assert.equal(indices.length / 3, (2 * positions.length) / 3 - 4);
  attributes[0].forEach((height, vertex) => {
    near(height, origin[1] + positions[vertex * 3 + 1]);
    near(height / 5, normals[vertex * 3 + 1]);
  });
  near(ball.raycast([0, 20, 0], [0, -1, 0], 100).distance, 15);
  assert.equal(ball.raycast([0, 20, 0], [0, 1, 0], 100), undefined);
  assert.deepEqual([...ball.fillIds({ origin: [0, 0, 0], size: [7, 1, 1], step: 1 }, 5)], [4, 4, 3, 2, 1, 0, 0]);
  const points = ball.scatter(box, { spacing: 2 });
  assert.ok(points.ids.length > 10);
  assert.equal(points.values.length, points.ids.length);
  points.values.forEach((height, point) => near(height, points.positions[point * 3 + 1]));
});

test("imports and grids come from the files", () => {
  const text = `imports.lib = "parts/lib.toml"\n${file('a = { type = "expr", value = "lib.map + 1" }')}`;
  const lib = 'version = 1\nnodes.map = { type = "data", name = "map", size = [2, 2], low = 0, high = 30 }';
  const values = Float32Array.of(0, 10, 20, 30);
  const grids = {
    "map.png": encodePng(values, 2, 2, [0, 30]),
    "a/map.r16": new Uint8Array(Uint16Array.of(0, 21845, 43690, 65535).buffer),
    "map.F32": new Uint8Array(values.buffer),
  };
  for (const [name, bytes] of Object.entries(grids)) {
    const stack = Stack.load(text, { files: { "parts/lib.toml": new TextEncoder().encode(lib), [name]: bytes } });
    assert.deepEqual([...stack.fill({ origin: [0, 0], size: [2, 2], step: 1 })], [1, 11, 21, 31]);
    refuses(() => decodeGrid(name, bytes, { ...stack.data[0], size: [3, 2] }), { file: name, message: /3x2/ });
    refuses(() => decodeGrid(name, bytes.slice(0, bytes.length / 2), stack.data[0]), { file: name });
  }
  refuses(() => Stack.load(text, { files: { "parts/lib.toml": lib } }).sample([0, 0]), /"map"/);
  refuses(() => Stack.load(text), { line: 1, reason: /not among the files/ });
});

test("an error has the library's message, its place and its node", () => {
  refuses(() => Stack.load(islands.replace('"plates"', '"plate"')), {
    line: 21,
    column: 11,
    node: "coasts",
    reason: /^unknown name "plate"/,
  });
  refuses(() => Stack.load(file('"🌋" = { type = "x" }\na = { type = "expr", value = "a" }')), {
    node: "a",
    message: /cycle/,
  });
  refuses(() => Stack.load(`functions.f.nodes.n.type = "nois"\nfunctions.f.value = "n"\n${file('a.type = "f"')}`), {
    node: "n",
    scope: "f",
  });
  const files = {
    "lib.toml": 'version = 1\nfunctions.f = { arguments = ["n"], value = { type = "noise", octaves = "n" } }',
  };
  refuses(() => Stack.load(`imports.lib = "lib.toml"\n${file('a = { type = "lib.f", n = 1 }')}`, { files }), {
    file: "lib.toml",
    line: 2,
  });
  const [idle] = Graph.load(file('a = { type = "noise", fractal = "fbm", ping_pong_strength = 3 }')).idleSettings();
  assert.deepEqual([idle.node, idle.key, idle.line], ["a", "ping_pong_strength", 4]);
});

test("an error of compiling or of a request has the node that it names", () => {
  const scaled = (source) => `{ type = "scale", source = ${source}, factor = 1e12 }`;
  const nested = `a = { type = "tile", source = "é\\"\\t" }\n  "é\\"\\t" = { type = "distance" }`;
  refuses(() => Stack.load(file(nested)), { node: 'é"\t', line: 5, column: 3 });
  const fine = `functions.f.value = "s"\nfunctions.f.nodes.n.type = "noise"\nfunctions.f.nodes.s = ${scaled('"n"')}\n`;
  const stack = Stack.load(fine + file('a.type = "f"')).with({ seed: 1 });
  refuses(() => stack.sample([1, 1]), { node: "n", scope: "f", line: 2 });
});

test("bad input is refused, and the engine goes on working", () => {
  const [stack, region] = [Stack.load(islands), { origin: [0, 0], size: [4, 4], step: 1 }];
  const before = stack.fill(region);
  const regions = [
    { size: [1e5, 1e5] },
    { size: [-1, 4] },
    { size: [1.5, 4] },
    { size: [4] },
    { origin: [NaN, 0] },
    { origin: [1e30, 0] },
    { origin: "00" },
    { step: undefined },
    { lod: -1 },
  ];
  for (const bad of regions) refuses(() => stack.fill({ ...region, ...bad }), /./);
  const settings = [
    { seed: -1 },
    { seed: 2 ** 60 },
    { seed: "" },
    { params: { sea: 1 } },
    { params: { sea_level: NaN } },
    { plane: "up" },
    { plane: 3 },
    { data: { none: [] } },
  ];
  for (const bad of settings) refuses(() => stack.with(bad), /./);
  for (const bad of [
    undefined,
    3,
    "",
    "[".repeat(1e5),
    " ".repeat(2e6),
    file(`a = { type = "expr", value = "${"(".repeat(1e4)}" }`),
  ])
    refuses(() => Stack.load(bad), /./);
  for (const bad of [node("nois"), node("noise", { octaves: null }), node("noise", { frequency: NaN }), {}])
    refuses(() => Graph.build({ bad }), /./);
  refuses(() => Stack.fromArtifact(new Uint8Array(99)), /./);
  refuses(() => Graph.load(islands).compile(["plates"]), /"plates"/);
  refuses(() => stack.mesh(region), /3 dimensions/);
  refuses(() => stack.sample([1]), /2 or 3/);
  refuses(() => stack.toShader("glsl", { prefix: "a b" }), /prefix/);
  assert.deepEqual(stack.fillOutputs({ ...region, size: [0, 4] }), [new Float32Array()]);
  assert.deepEqual(stack.fill(region), before);
  stack.free();
  refuses(() => stack.fill(region), /freed/);
});

test("the deepest calls and expressions that load fit the engine's stack", () => {
  const calls = Array.from(
    { length: 63 },
    (_, at) => `functions.f${at + 1} = { arguments = ["n"], value = "f${at}(n) + 1" }\n`,
  );
  const first = `functions.f0 = { arguments = ["n"], value = "${"(".repeat(250)}n${")".repeat(250)}" }\n`;
  assert.equal(Stack.load(first + calls.join("") + file('a = { type = "f63", n = "x" }')).sample([1, 0]), 64);
});

test("a Godot resource becomes a stack file", () => {
  const { text, noises } = importGodot('[gd_resource type="FastNoiseLite" format=3]\n\n[resource]\nseed = 7\n');
  assert.deepEqual(Stack.load(text).outputs, [noises[0].name]);
  assert.match(text, /seed = 7/);
  refuses(() => importGodot("RSRC"), /binary format/);
});
