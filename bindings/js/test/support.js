import { readFileSync, readdirSync } from "node:fs";

import { Graph, init } from "noiseloom";

await init();

const checkout = new URL("../../../", import.meta.url);

export const bytesOf = (path) => readFileSync(new URL(path, checkout));
export const read = (path) => bytesOf(path).toString();

/** The path and text of each stack file in these folders. */
export function stacksIn(...folders) {
  const paths = folders.flatMap((folder) => readdirSync(new URL(folder, checkout)).map((name) => `${folder}/${name}`));
  return paths.filter((path) => path.endsWith(".toml")).map((path) => [path, read(path)]);
}

/** What these nodes compute, whatever they and their inputs are called. Parameters count by their defaults. */
export function meaning(text, outputs, files) {
  const graph = Graph.load(text, { outputs, files });
  const { nodes, outputs: ends } = graph.walk();
  graph.free();
  const ids = [];
  for (const { type, values } of nodes) {
    const key = JSON.stringify([type, values], (key, value) =>
      key === "node" ? ids[value] : key === "name" && type === "param" ? "" : value,
    );
    ids.push(known.get(key) ?? known.set(key, known.size).get(key));
  }
  return outputs.map((name) => ids[ends.find((it) => it.name === name).node]);
}

const known = new Map();

export const comments = (text) => text.match(/#(?!@ ).*/g) ?? [];
