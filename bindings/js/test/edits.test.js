// What each edit writes, to the byte.

import assert from "node:assert/strict";
import { test } from "node:test";

import { EMPTY_STACK, Graph, copy, decodeFile, edit, encodeFile, fileTypes, freeName, outline, paste } from "noiseloom";

import { meaning, read } from "./support.js";

const forms = read("bindings/js/test/forms.toml");
const HEAD = 'version = 1\noutput = "a"\n';
const set = (node, path, value, scope) => ({ op: "set", node, path, value, scope });
const refuses = (call, message) => assert.throws(call, { name: "NoiseloomError", message });

/** Checks that the edit of forms.toml replaces just these parts, with either line ending. */
function changes(change, ...pairs) {
  const expected = pairs.reduce(
    (text, [from, to]) => (assert.ok(text.includes(from), from), text.replace(from, to)),
    forms,
  );
  assert.equal(edit(forms, change), expected);
  assert.equal(edit(forms.replaceAll("\n", "\r\n"), change), expected.replaceAll("\n", "\r\n"));
}

test("a stack is built from nothing", () => {
  const text = edit(
    EMPTY_STACK,
    { op: "add", name: "hills", type: "noise", values: { fractal: "fbm" }, position: { x: 0, y: 10.4 } },
    { op: "add", name: "height", type: "expr", position: { x: 200, y: 0 } },
    { op: "param", name: "tall", default: 40, range: [0, 90] },
    set("height", ["value"], "hills * tall"),
    { op: "outputs", names: ["height"] },
    { op: "seed", seed: 2n ** 64n - 1n },
    { op: "lod", lod: "auto" },
  );
  assert.equal(
    text,
    `version = 1
output = "height"
seed = "18446744073709551615"
lod = "auto"

[params]
tall = { default = 40, range = [0, 90] }

[nodes.hills]
type = "noise"
fractal = "fbm"

[nodes.height]
type = "expr"
value = "hills * tall"

#@ hills = [0, 10]
#@ height = [200, 0]
`,
  );
});

test("a new node of any type loads, and so does one whose type is changed to it", () => {
  for (const { name: type } of fileTypes(outline(forms))) {
    Graph.load(edit(forms, { op: "add", name: "new", type }), { outputs: ["new"] }).free();
    Graph.load(
      edit(`${HEAD}nodes.a = { type = "warp", source = 1 }`, set("a", ["type"], type.replace("bumps", "noise"))),
    ).free();
  }
});

test("a value is set where it is written, and a new key is written as its neighbours are", () => {
  changes(set("dotted", ["seed"], 4), ["dotted.seed = 3", "dotted.seed = 4"]);
  changes(set("dotted", ["lod"], true), ["dotted.seed = 3\n", "dotted.seed = 3\nnodes.dotted.lod = true\n"]);
  changes(set("fbm", ["frequency"], 1e-7), ["seed = 7 }", "seed = 7, frequency = 1e-7 }"]);
  changes(set("fbm", ["seed"], undefined), [", seed = 7 }", " }"]);
  changes(set("sea-bed", ["axes"], "xz"), ['ridged)"\n', 'ridged)"\n  axes = "xz"\n']);
  changes(set("inline", ["value"], "1 + 1"), ["'dotted * 2 + `far away`'", "'1 + 1'"]);
  changes(set("inline", ["value"], "`it's`"), ["'dotted * 2 + `far away`'", '"`it\'s`"']);
  changes(set("biome", ["biomes", "desert", "top"], -0), ["top = 2", "top = -0.0"]);
  changes(set("fine", ["seed"], "seed + 2", "bumps"), ["seed + 1", "seed + 2"]);
  changes(set("", ["value"], "fine", "bumps"), ["(coarse + fine) * height + inline", "fine"]);
  changes(set("", ["axes"], "xz", "bumps"), [
    '"(coarse + fine) * height + inline"',
    '{ type = "expr", value = "(coarse + fine) * height + inline", axes = "xz" }',
  ]);
  changes({ op: "param", name: "level", default: 2.5 }, ["default = 1,", "default = 2.5,"]);
  changes({ op: "seed", seed: 5 }, ["18446744073709551615", "5"]);
  changes(set("far away", ["seed"], 16));
});

test("a list keeps the comments of its elements", () => {
  const [low, middle, high] = outline(forms).nodes.find((node) => node.name === "bent").values.points;
  changes(set("bent", ["points"], [low, [0.5, "stack * 2"], high]), ['[0, "stack', '[0.5, "stack']);
  changes(set("bent", ["points"], [low, [-0.5, 1], middle, high]), ["# low\n", "# low\n  [-0.5, 1],\n"]);
  changes(set("bent", ["points"], [low, high]), ['  [0, "stack * 2"], # middle\n', ""]);
  changes(set("bent", ["points", 3], [2, 4]), ["[1, 3] # high\n", "[1, 3], # high\n  [2, 4]\n"]);
  changes(set("biome", ["climate", 0], undefined), ['["dotted", "far', '["far']);
  changes({ op: "outputs", names: ["total", "biome.top", "bent"] }, ["'biome.top',\n", "'biome.top',\n  \"bent\",\n"]);
});

test("layers with headers are added and removed as sections", () => {
  changes(set("stack", ["layers", 2], { source: "x" }), [
    "# after an amplitude\n",
    '# after an amplitude\n\n[[nodes.stack.layers]]\nsource = "x"\n',
  ]);
  changes(set("stack", ["layers", 1], undefined), [
    '\n[[nodes.stack.layers]]\nsource = "inline"\namplitude = "level" # after an amplitude\n',
    "",
  ]);
  changes(set("stack", ["axes"], "xz"), ['"layers"\n', '"layers"\naxes = "xz"\n']);
});

test("a key goes when its condition fails", () => {
  const text = `${HEAD}nodes.a = { type = "noise", basis = "cellular", jitter = 0.5, fractal = "fbm", octaves = 2 }\n`;
  assert.equal(edit(text, set("a", ["basis"], "perlin")), text.replace('"cellular", jitter = 0.5', '"perlin"'));
  assert.equal(edit(text, set("a", ["fractal"], undefined)), text.replace(', fractal = "fbm", octaves = 2', ""));
  assert.equal(edit(text, set("a", ["basis"], "Cellular")), text.replace("cellular", "Cellular"));
});

test("wires are connected and cut", () => {
  changes({ op: "connect", from: "sea-bed", node: "bent", path: ["value"] }, ['value = "call"', 'value = "sea-bed"']);
  changes({ op: "connect", from: "sea-bed", node: "bent", path: ["points", 1, 1], replacing: "stack" }, [
    '"stack * 2"',
    '"`sea-bed` * 2"',
  ]);
  changes({ op: "disconnect", node: "bent", path: ["value"] }, ['value = "call"', "value = 0"]);
  changes({ op: "disconnect", node: "total", path: ["value"], from: "biome.relief" }, ["biome.relief + \\", "0 + \\"]);
  changes({ op: "disconnect", node: "stack", path: ["layers", 1, "amplitude"] }, [
    'amplitude = "level" # after',
    "# after",
  ]);
  refuses(() => edit(forms, { op: "connect", from: "biome.top", node: "bent", path: ["value"] }), /cycle/);
  refuses(() => edit(forms, { op: "connect", from: "call", node: "inline", path: ["value"] }), /cycle/);
});

test("a node and each of its members are wires of their own", () => {
  const sum = (value) => edit(forms, set("total", ["value"], value));
  const [both, place] = [sum("biome + biome.top"), { node: "total", path: ["value"] }];
  assert.equal(edit(both, { op: "disconnect", ...place, from: "biome" }), sum("0 + biome.top"));
  assert.equal(edit(both, { op: "disconnect", ...place, from: "biome.top" }), sum("biome + 0"));
  assert.equal(edit(both, { op: "connect", ...place, from: "bent", replacing: "biome" }), sum("bent + biome.top"));
});

test("renaming passes over keywords and functions of the same name", () => {
  const rename = (name, to, scope) => ({ op: "rename", name, to, scope });
  changes(
    rename("fbm", "rough"),
    ["nodes.fbm", "nodes.rough"],
    ["(1, fbm, fbm)", "(1, fbm, rough)"],
    ['height = "fbm"', 'height = "rough"'],
    ['+ fbm"', '+ rough"'],
  );
  changes(rename("fine", "thin", "bumps"), ["+ fine)", "+ thin)"], ["nodes.fine", "nodes.thin"]);
  const text = `${HEAD}nodes.min = { type = "x" }\nnodes.a = { type = "expr", value = "min(min, 1e3)" }\n`;
  assert.equal(edit(text, rename("min", "e3")), text.replace("nodes.min", "nodes.e3").replace("(min", "(e3"));
  for (const to of ["level", "biome.top", "x", "", "level * 2"])
    refuses(() => edit(forms, rename("bent", to)), /is taken|must not be/);
  refuses(() => edit(forms, rename("inline", "coarse")), 'the name "coarse" is taken in function "bumps"');
  refuses(() => edit(forms, rename("fine", "inline", "bumps")), /is taken/);
  assert.equal(freeName(forms, "bumps"), "bumps_2");
});

test("names that mean something to JavaScript or TOML are plain names", () => {
  for (const name of ["__proto__", "constructor", "a.b", "1", 'line\nbreak\x7f"', "#@ x = [1, 2]", "nodes", "params"]) {
    const text = edit(
      forms,
      { op: "move", positions: { dotted: { x: 3, y: -4 } } },
      { op: "rename", name: "dotted", to: name },
    );
    assert.deepEqual(outline(text).positions, new Map([[name, { x: 3, y: -4 }]]));
    assert.deepEqual(meaning(text, ["total"]), meaning(forms, ["total"]));
    assert.deepEqual(
      meaning(edit(text, { op: "function", names: ["bent"], name: "f" }), ["total"]),
      meaning(forms, ["total"]),
    );
  }
});

test("a removed node takes its comments and its position, but not a heading of others", () => {
  const [a, b] = ['a = { type = "x" }\n', 'b = { type = "expr", value = "a" } # own\n'];
  const text = `${HEAD}\n[nodes]\n# Heading\n${a}${b}\n#@ a = [1, 2]\n`;
  const without = 'version = 1\noutput = "b"\n\n[nodes]\n# Heading\nb = { type = "expr", value = 0 } # own\n';
  assert.equal(edit(text, { op: "remove", names: ["a"] }), without);
  assert.equal(edit(text, { op: "remove", names: ["a", "b"] }), "version = 1\n\n[nodes]\n");
  const inline = `${HEAD}nodes = { b = { type = "y" }, a = { type = "x" }, c.type = "z", c.axes = "xz" }`;
  assert.equal(edit(inline, { op: "remove", names: ["b", "c"] }), `${HEAD}nodes = { a = { type = "x" } }`);
  assert.deepEqual(meaning(paste(inline, forms).text, ["total"]), meaning(forms, ["total"]));
});

test("positions are comments, which stay last and leave the stack as it is", () => {
  const moved = edit(
    forms,
    { op: "move", positions: { "far away": { x: 1, y: 2 } } },
    { op: "move", positions: { fine: { x: 5, y: 6 } }, scope: "bumps" },
  );
  assert.equal(moved, `${forms}\n#@ "far away" = [1, 2]\n#@ bumps.fine = [5, 6]\n`);
  assert.equal(Graph.load(moved).fingerprint, Graph.load(forms).fingerprint);
  assert.equal(
    edit(moved, { op: "move", positions: { "far away": { x: 7, y: 8 } } }),
    moved.replace("[1, 2]", "[7, 8]"),
  );
  assert.deepEqual(outline(moved).functions[0].nodes[1].position, { x: 5, y: 6 });
  assert.match(edit(moved, { op: "add", name: "new", type: "x" }), /\n\[nodes.new\]\ntype = "x"\n\n#@ "far/);
  assert.equal(outline(`${HEAD}nodes.a = { type = "data", name = """\n#@ a = [1, 2]\n""" }`).positions.size, 0);
});

test("a selection becomes a function whose arguments are what it reads", () => {
  const text = `${HEAD}
[nodes]
perlin = { type = "x" }
# Hills
b = { type = "noise", basis = "perlin" } # own
a = { type = "expr", value = "b * perlin", range = [0, 1] }
`;
  assert.equal(
    edit(text, { op: "function", names: ["a", "b"], name: "f" }),
    `${HEAD}
[functions.f]
arguments = ["perlin_2"]
value = "a"

[functions.f.nodes]
b = { type = "noise", basis = "perlin" } # own
a = { type = "expr", value = "b * perlin_2" }

[nodes]
perlin = { type = "x" }
# Hills
a = { type = "f", range = [0, 1], perlin_2 = "perlin" }
`,
  );
  refuses(
    () => edit(forms, { op: "function", names: ["bent", "stack"], name: "f" }),
    /one value, but the selection has 2/,
  );
  refuses(() => edit(forms, { op: "function", names: ["bent"], name: "min" }), /has the name "min"/);
  const computed = `${HEAD}nodes.a = { type = "curve", value = "x", points = [[0, 0], [1, "1 / 3"]] }`;
  refuses(() => edit(computed, { op: "function", names: ["a"], name: "f" }), /cannot be a function/);
});

test("pasting renames what clashes, keeps the wires that it can, and places the copies", () => {
  const placed = edit(forms, { op: "move", positions: { call: { x: 10, y: 20 }, bent: { x: 110, y: 0 } } });
  const pasted = paste(placed, copy(placed, ["call", "bent"]), { x: 500, y: 500 });
  const { nodes, functions, positions } = outline(pasted.text);
  assert.deepEqual([pasted.names, functions.length], [["call_2", "bent_2"], 1]);
  assert.deepEqual(nodes.at(-1).reads, ["call_2", "stack"]);
  assert.deepEqual(
    pasted.names.map((name) => positions.get(name)),
    [
      { x: 500, y: 520 },
      { x: 600, y: 500 },
    ],
  );

  const other = `${HEAD}functions.bumps.value = 1\nparams.level = { default = 0, range = [0, 1] }\nnodes.a = { type = "bumps" }\n`;
  assert.deepEqual(meaning(paste(other, forms).text, ["total"]), meaning(forms, ["total"]));
  assert.deepEqual(meaning(paste(other, forms).text, ["a"]), meaning(other, ["a"]));
  Graph.load(paste(EMPTY_STACK, copy(forms, ["stack"])).text).free();
  assert.match(paste(forms, copy(forms, ["stack"])).text, /\[\[nodes.stack_2.layers\]\]\nsource = "sea-bed"/);
});

test("a pasted parameter is shared only with one of the same value and range", () => {
  const stack = (value) =>
    `${HEAD}params.amount = { default = ${value}, range = [0, 1] }\nnodes.a = { type = "expr", value = "x * amount" }\n`;
  const copied = copy(stack(0.1), ["a"]);
  assert.deepEqual(paste(stack(0.1), copied).names, ["a_2"]);
  assert.deepEqual(meaning(paste(stack(0.9), copied).text, ["a_2", "a"]), [
    ...meaning(stack(0.1), ["a"]),
    ...meaning(stack(0.9), ["a"]),
  ]);
});

test("a pasted output leaves the outputs alone, unless it was cut from them", () => {
  const islands = read("stacks/islands.toml");
  const [copied, cut] = [copy(islands, ["height"]), edit(islands, { op: "remove", names: ["height"] })];
  const outputsAfter = (text) => outline(paste(text, copied).text).outputs;
  assert.deepEqual([outline(cut).outputs, outputsAfter(cut)], [["inland"], ["height"]]);
  assert.deepEqual(outputsAfter(islands), ["height"]);
  assert.deepEqual(outputsAfter(`${HEAD}nodes.a.type = "x"`), ["a"]);
  assert.deepEqual(outputsAfter(edit(cut, { op: "outputs", names: ["uplift"] })), ["uplift"]);
  assert.deepEqual(outputsAfter(edit(cut, { op: "add", name: "height", type: "x" })), ["inland"]);
  assert.deepEqual(outline(paste(EMPTY_STACK, forms).text).outputs, outline(forms).outputs);
});

test("imports are followed by name", () => {
  const files = {
    "lib.toml":
      'version = 1\nnodes.h.type = "x"\nfunctions.f = { arguments = ["k", "n"], value = { type = "warp", fractal = "k", source = "n" } }',
  };
  const text = `${HEAD}imports.lib = "lib.toml"\nnodes.b.type = "y"\nnodes.a = { type = "lib.f", k = "fbm", n = "lib.h + lib.f(ridged, b)" }\n`;
  assert.deepEqual(
    outline(text).nodes[1].inputs.flatMap((input) => input.reads.map((it) => `${it.kind} ${it.source}`)),
    ["import lib", "node b"],
  );
  assert.deepEqual(
    meaning(edit(text, { op: "rename", name: "b", to: "c" }), ["a"], files),
    meaning(text, ["a"], files),
  );
  assert.deepEqual(meaning(paste(EMPTY_STACK, copy(text, ["a", "b"])).text, ["a"], files), meaning(text, ["a"], files));
  refuses(() => paste('version = 1\nimports.lib = "other.toml"', text), /another file/);
});

test("the outline has each node's lines, comment and wires, even if the stack does not load", () => {
  const { nodes, seed, comment, functions } = structuredClone(outline(forms.replace('"call"', '"gone + ("')));
  const node = (name) => nodes.find((it) => it.name === name);
  assert.deepEqual([seed, comment], [2n ** 64n - 1n, "Each way to write a node. 🌋 moves the offsets of UTF-16."]);
  assert.deepEqual(
    [node("sea-bed").line, node("sea-bed").endLine, node("sea-bed").comment],
    [27, 29, "Above a section."],
  );
  assert.deepEqual(node("sea-bed").reads, ["fbm", "inline", "dotted"]);
  assert.deepEqual(node("bent").inputs[0].reads, [{ name: "gone", kind: "unknown", source: "gone" }]);
  assert.deepEqual(node("biome").members, ["biome.relief", "biome.top"]);
  assert.deepEqual(
    functions[0].type.keys.slice(0, 3).map((key) => key.type.kind),
    ["seed", "keyword", "input"],
  );
  assert.deepEqual(functions[0].result.reads, ["coarse", "fine", "inline"]);
  assert.equal(outline("version = 1\nnodes = {").error.line, 2);
});

test("whatever a key holds, the outline does not throw and an edit is made or refused", () => {
  const values = ["1", '"a"', "[]", '[["a"]]', "{}", '{ a = { type = "f" } }', "[{ a = 1 }]", "nan", "1979-05-27"];
  const keys = [
    "output",
    "seed",
    "lod",
    "imports",
    "params",
    "params.a",
    "nodes",
    "nodes.a",
    "nodes.a.type",
    "functions",
    "functions.f",
    "functions.f.arguments",
    "functions.f.value",
    "functions.f.nodes",
  ];
  const attempts = [
    (text) => edit(text, { op: "add", name: "b", type: "x" }),
    (text) => edit(text, { op: "remove", names: ["a"] }),
    (text) => edit(text, { op: "rename", name: "a", to: "b" }),
    (text) => edit(text, set("a", ["k", 0], 1)),
    (text) => edit(text, { op: "function", names: ["a"], name: "g" }),
    (text) => paste(text, copy(text, ["a"])),
  ];
  for (const text of keys.flatMap((key) => values.map((value) => `${key} = ${value}\n`))) {
    assert.equal(outline(text).error, undefined);
    for (const attempt of attempts) {
      try {
        attempt(text);
      } catch (error) {
        assert.equal(error.name, "NoiseloomError", `${text}${error.stack}`);
      }
    }
  }
  refuses(() => edit(forms, set("fbm", ["seed"], NaN)), /cannot hold NaN/);
  refuses(() => edit(forms, set("bent", ["points", 9], 1)), /no place/);
  refuses(() => edit("a = ", { op: "lod", lod: "off" }), /^line 1/);
  refuses(() => edit(forms, set("inline", ["value"], "1".repeat(2 ** 20))), /1 MiB/);
});

test("a file is saved in its own encoding", () => {
  for (const encoding of ["utf-8", "utf-8-bom", "utf-16le", "utf-16be"]) {
    const bytes = encodeFile({ text: forms, encoding });
    assert.deepEqual(decodeFile(bytes), { text: forms, encoding });
    assert.equal(Graph.load(bytes).fingerprint, Graph.load(forms).fingerprint);
  }
  assert.deepEqual([...encodeFile({ text: "é", encoding: "utf-16be" })], [0xfe, 0xff, 0, 0xe9]);
  refuses(() => decodeFile(Uint8Array.of(0x23, 0xe9)), /not UTF-8/);
});
