// Noiseloom for JavaScript. Await `init` once, and then everything is synchronous.

/// <reference lib="esnext.disposable" preserve="true" />

export { catalogue } from "./catalogue.js";
export type { Choice, Interval, Key, NodeType, Range, Value, ValueType } from "./catalogue.js";
export { copy, paste } from "./document/clipboard.js";
export { EMPTY_STACK, edit, freeName } from "./document/edit.js";
export type { Edit } from "./document/edit.js";
export { fileTypes, outline } from "./document/outline.js";
export type { Input, Outline, OutlineFunction, OutlineNode, OutlineParam, Read } from "./document/outline.js";
export type { Position } from "./document/positions.js";
export type { Path } from "./document/toml.js";
export { decodeFile, encodeFile } from "./encoding.js";
export type { Encoding } from "./encoding.js";
export { NoiseloomError, init } from "./engine.js";
export type { Problem } from "./engine.js";
export { decodeGrid, encodePng, importGodot } from "./formats.js";
export type { DataGrid } from "./formats.js";
export { node } from "./node.js";
export type { Node, NodeValue } from "./node.js";
export type { Hit, Lod, Mesh, Plane, Region, ScatterOptions, ScatteredPoints, Seed, Settings } from "./requests.js";
export { Graph, Stack } from "./stack.js";
export type { Files, LoadOptions, Param, Walk } from "./stack.js";
