// Long runs of edits, chosen by a fixed seed, against plain objects that get the same changes.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Graph, copy, edit, freeName, outline, paste } from "noiseloom";

import { meaning, read } from "./support.js";

const forms = read("bindings/js/test/forms.toml");

function chooser(seed) {
  return (choices) => choices[((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % choices.length];
}

const valuesOf = (text) => Object.fromEntries(outline(text).nodes.map((node) => [node.name, node.values]));

/** Each path in a value, and one more at the end of each list and table. */
function placesIn(value) {
  if (typeof value !== "object") return [];
  const keys = Array.isArray(value) ? [...value.keys(), value.length] : [...Object.keys(value), "k", "a.b"];
  return keys.flatMap((key) => [[key], ...placesIn(value[key]).map((path) => [key, ...path])]);
}

/** A table that only dotted keys or headers imply ends with the last of those. */
function withoutEmpty(value) {
  if (typeof value !== "object") return value;
  const entries = Object.entries(value).map(([key, part]) => [key, withoutEmpty(part)]);
  if (Array.isArray(value)) return entries.map(([, part]) => part);
  return Object.fromEntries(entries.filter(([, part]) => typeof part !== "object" || Object.keys(part).length > 0));
}

const VALUES = [
  undefined,
  undefined,
  1,
  -2.5,
  "a",
  "it's # \"",
  true,
  [],
  [1, 2],
  [[1], [2, 3]],
  { p: 1 },
  { p: { q: [2] }, r: 1 },
  [{ p: 1 }, { q: 2 }],
];

test("a put changes its place and no other", () => {
  for (let seed = 0; seed < 30; seed++) {
    const choose = chooser(seed);
    let text = seed % 2 ? forms.replaceAll("\n", "\r\n").trimEnd() : forms;
    for (let step = 0; step < 30; step++) {
      const expected = valuesOf(text);
      const [path, value] = [choose(placesIn(expected).filter((it) => it.length > 1)), choose(VALUES)];
      const [parent, key] = [path.slice(0, -1).reduce((inner, key) => inner[key], expected), path.at(-1)];
      // A list of sections can hold only tables.
      const isTable = (it) => typeof it === "object" && !Array.isArray(it);
      const layers =
        path[1] === "layers" &&
        (path.length === 2 ? Array.isArray(value) && value : path.length === 3 && [value ?? {}]);
      if (layers && !layers.every(isTable)) continue;
      if (value !== undefined) parent[key] = value;
      else if (Array.isArray(parent)) parent.splice(key, 1);
      else Reflect.deleteProperty(parent, key);
      text = edit(text, { op: "put", path: ["nodes", ...path], value });
      assert.deepEqual(withoutEmpty(valuesOf(text)), withoutEmpty(expected), `seed ${seed}, step ${step}`);
    }
  }
});

test("a stack loads after any edits, and those that only rearrange it keep its values", () => {
  for (let seed = 0; seed < 12; seed++) {
    const choose = chooser(seed);
    let text = forms;
    for (let step = 0; step < 25; step++) {
      const { nodes, outputs } = outline(text);
      const [node, other] = [choose(nodes), choose(nodes)];
      const [name, path] = [node.name, choose([...node.inputs, { path: undefined }]).path];
      const free = freeName(text, choose(["fbm", "ridged", "a-b", "min", "seed", "é", "lib.a"]));
      const change = choose([
        { op: "rename", name, to: free },
        { op: "function", names: [name, ...node.reads.slice(0, step % 2)], name: `f${step}` },
        { op: "move", positions: { [name]: { x: step, y: 0 } } },
        { op: "paste" },
        { op: "add", name: free, type: choose(["layers", "noise", "lerp"]), position: { x: 0, y: 0 } },
        { op: "remove", names: [name] },
        ...(path
          ? [
              { op: "connect", from: other.name, node: name, path },
              { op: "disconnect", node: name, path },
            ]
          : []),
      ]);
      const [before, where] = [meaning(text, outputs), `seed ${seed}, step ${step}`];
      try {
        text = change.op === "paste" ? paste(text, copy(text, [name, other.name])).text : edit(text, change);
      } catch (error) {
        assert.match(error.message, /cycle|is taken in function|a function has one value|a value of biomes/, where);
      }
      assert.doesNotThrow(() => Graph.load(text).free(), where);
      if (!/remove|connect/.test(change.op)) assert.deepEqual(meaning(text, outline(text).outputs), before, where);
    }
  }
});
