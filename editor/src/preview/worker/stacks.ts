import { Graph, outline, Stack, type Files, type Outline, type OutlineNode } from "noiseloom";
import type { PreviewSettings, Result, Revision } from "../protocol";
import { keyOf } from "../signal";

/** How many compiled stacks a worker keeps. */
const KEPT = 64;

interface Loaded {
  outline: Outline;
  nodes: Map<string, OutlineNode>;
  /** Has each node of the file as an output. */
  graph: Graph;
}

/** A worker's copy of the document, compiled on demand for any of its nodes. */
export class Stacks {
  text = "";
  private files: Files = {};
  private filesHash = 0;
  private settings: PreviewSettings = {};
  private loaded?: Loaded;
  private readonly compiled = new Map<string, Stack>();

  follow(revision: Omit<Revision, "files"> | undefined, files: Files | undefined): void {
    if (files || (revision && revision.text !== this.text)) {
      this.release(0);
      this.loaded?.graph.free();
      this.loaded = undefined;
    }
    if (files) [this.files, this.filesHash] = [files, hashOf(files)];
    if (revision) [this.text, this.settings] = [revision.text, revision.settings];
  }

  /** The stack with these outputs and the live settings. */
  of(outputs: readonly string[]): Stack {
    const [{ graph }, key] = [this.load(), keyOf(outputs)];
    const known = new Set(graph.outputs);
    const stack =
      this.compiled.get(key) ??
      (outputs.every((name) => known.has(name)) ? graph.compile(outputs) : Stack.load(this.text, { files: this.files, outputs }));
    this.compiled.delete(key);
    this.compiled.set(key, stack);
    // A setting may outlive its parameter by an edit.
    const given = Object.entries(this.settings.params ?? {});
    const params = Object.fromEntries(given.filter(([name]) => stack.params.some((param) => param.name === name)));
    return stack.with({ ...this.settings, params });
  }

  /** Frees the stacks that were used longest ago. */
  release(kept = KEPT): void {
    for (const [key, stack] of this.compiled) {
      if (this.compiled.size <= kept) break;
      this.compiled.delete(key);
      stack.free();
    }
  }

  /** All that a node's values depend on. */
  identity(node: string): string {
    const { fingerprint, seed, lod, params } = this.of([node]);
    return keyOf(fingerprint, seed, lod, params.map(({ name, value }) => [name, value]), this.filesHash);
  }

  check(): Result<"check"> {
    const output = this.firstOutput();
    if (output === undefined) return { output, fingerprint: "" };
    const { outputs } = this.load().outline;
    if (outputs.length > 1) this.of(outputs);
    return { output, fingerprint: keyOf(this.of([output]).fingerprint, this.ancestry(output)) };
  }

  firstOutput(): string | undefined {
    return this.load().graph.outputs[0];
  }

  private node(name: string): OutlineNode | undefined {
    return this.load().nodes.get(name);
  }

  /** The nodes of the file that a node reads. */
  inputs(name: string): string[] {
    return this.node(name)?.reads.filter((read) => read !== name && this.node(read)) ?? [];
  }

  ancestry(name: string): string[] {
    const found = new Set([name]);
    for (const each of found) for (const input of this.inputs(each)) found.add(input);
    return [...found];
  }

  private load(): Loaded {
    if (this.loaded) return this.loaded;
    const parts = outline(this.text);
    const nodes = new Map(parts.nodes.map((node) => [node.name, node]));
    const outputs = [...nodes.keys()].filter((name) => !parts.outputs.includes(name));
    return (this.loaded = { outline: parts, nodes, graph: Graph.load(this.text, { files: this.files, outputs }) });
  }
}

/** FNV-1a of the files. A fingerprint leaves out the values of data grids. */
function hashOf(files: Files): number {
  const entries: [string, string | Uint8Array][] = files instanceof Map ? [...files] : Object.entries(files);
  let hash = 0x811c9dc5;
  for (const part of entries.flat()) {
    const bytes = typeof part === "string" ? new TextEncoder().encode(part) : part;
    hash = bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), hash);
  }
  return hash;
}
