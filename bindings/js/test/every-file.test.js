// Each kind of edit, on every node of every stack file that the project has.

import assert from "node:assert/strict";
import { test } from "node:test";

import { EMPTY_STACK, Graph, copy, decodeFile, edit, encodeFile, outline, paste } from "noiseloom";

import { comments, meaning, read, stacksIn } from "./support.js";

const forms = read("bindings/js/test/forms.toml");
const files = [
  ...stacksIn("stacks"),
  ["spellings", read("tests/released/1.0/spellings.toml")],
  ["worlds", read("tests/released/1.1/worlds.toml")],
  ["forms", forms],
  ["forms with CRLF and a BOM", `\ufeff${forms.replaceAll("\n", "\r\n")}`],
  ["forms with no last line ending", forms.trimEnd()],
];

/** At most this many nodes of a file, evenly spread, get the edits that load it again. */
const SAMPLE = 6;

for (const [path, text] of files) {
  const { nodes, params, outputs, error } = outline(text);
  const names = nodes.map((node) => node.name);
  const sample = nodes.filter((_, index) => index % Math.ceil(nodes.length / SAMPLE) === 0);
  const keepsEndings = (edited) => assert.equal(/(?<!\r)\n/.test(edited), !text.includes("\r\n"));

  test(`${path}: the outline knows every name`, () => {
    assert.equal(error, undefined);
    assert.deepEqual(outputs, Graph.load(text).outputs);
    assert.deepEqual(
      nodes.flatMap((node) => node.inputs.flatMap((input) => input.reads)).filter((it) => it.kind === "unknown"),
      [],
    );
    const bytes = new TextEncoder().encode(text);
    assert.deepEqual(encodeFile(decodeFile(bytes)), bytes);
  });

  test(`${path}: renaming keeps the values and the comments`, () => {
    const all = [...names, ...params.map((param) => param.name)];
    for (const renamed of [(name) => `${name}Ω`, (name) => `a "${name}" \`+\` 'b'`]) {
      const edited = edit(text, ...all.map((name) => ({ op: "rename", name, to: renamed(name) })));
      assert.deepEqual(meaning(edited, names.map(renamed)), meaning(text, names));
      assert.deepEqual(comments(edited), comments(text));
      assert.equal(edited.split("\n").length <= text.split("\n").length, true);
      keepsEndings(edited);
    }
  });

  test(`${path}: an edit and its opposite give the same text`, () => {
    const undone = (forth, back) => {
      const edited = edit(text, forth);
      assert.notEqual(edited, text);
      Graph.load(edited).free();
      keepsEndings(edited);
      assert.equal(edit(edited, back).trimEnd(), text.trimEnd());
    };
    undone({ op: "add", name: "new", type: "noise", position: { x: 1, y: 2 } }, { op: "remove", names: ["new"] });
    for (const { name, values } of sample.filter((node) => !node.values.range)) {
      const set = (value) => ({ op: "set", node: name, path: ["range"], value });
      undone(set([0, 1]), set(undefined));
      for (const [key, value] of Object.entries(values))
        assert.equal(edit(text, { op: "set", node: name, path: [key], value }), text);
    }
  });

  test(`${path}: it loads without any one node, and the nodes that did not read that stay the same`, () => {
    for (const { name } of names.length > 1 ? sample : []) {
      const edited = edit(text, { op: "remove", names: [name] });
      const affected = new Set([name]);
      for (const each of affected)
        nodes.filter((node) => node.reads.includes(each)).forEach((node) => affected.add(node.name));
      const others = names.filter((it) => !affected.has(it));
      assert.deepEqual(meaning(edited, others), meaning(text, others));
      assert.deepEqual(
        outline(edited).nodes.map((node) => node.name),
        names.filter((it) => it !== name),
      );
    }
    assert.deepEqual(outline(edit(text, { op: "remove", names })).nodes, []);
  });

  test(`${path}: pasted nodes have the values of their originals`, () => {
    const copied = copy(text, names);
    const elsewhere = paste(EMPTY_STACK, copied);
    assert.deepEqual(meaning(elsewhere.text, elsewhere.names.slice(-names.length)), meaning(text, names));
    for (const part of [names, ...sample.map((node) => [node.name])]) {
      const pasted = paste(text, copy(text, part));
      assert.deepEqual(meaning(pasted.text, [...pasted.names, ...names]), meaning(text, [...part, ...names]));
      keepsEndings(pasted.text);
    }
  });

  test(`${path}: cutting and pasting keeps the outputs`, () => {
    const owners = names.filter((name) => outputs.some((it) => it === name || it.startsWith(`${name}.`)));
    for (const part of [[...names, ...params.map((param) => param.name)], ...owners.map((name) => [name])]) {
      const pasted = paste(edit(text, { op: "remove", names: part }), copy(text, part));
      assert.deepEqual(outline(pasted.text).outputs, outputs);
    }
  });

  test(`${path}: a node and what only it reads become a function with the same values`, () => {
    const isOutput = (name) => outputs.some((it) => it === name || it.startsWith(`${name}.`));
    const sharedByFunctions = outline(text).functions.flatMap((it) =>
      [...it.nodes, it.result].flatMap((node) => node.reads),
    );
    for (const node of sample.filter((it) => it.members.length === 0)) {
      const isPrivate = (name) =>
        names.includes(name) &&
        !isOutput(name) &&
        !sharedByFunctions.includes(name) &&
        nodes.every((it) => it === node || !it.reads.includes(name));
      const edited = edit(text, { op: "function", name: "made", names: [node.name, ...node.reads.filter(isPrivate)] });
      assert.deepEqual(meaning(edited, outputs), meaning(text, outputs));
      assert.deepEqual(new Set(comments(edited)), new Set(comments(text)));
      keepsEndings(edited);
    }
  });
}
