import type { Encoding, Problem } from "noiseloom";
import { useSyncExternalStore } from "react";
import type { Diagram } from "../graph/diagram";
import { PreviewEngine, usePreviewStatus } from "../preview";
import type { DialogRequest } from "../shell/dialogs";
import { History } from "./history";
import type { Analysis } from "./worker";

/** Imports and data grids, by their paths from the stack file's folder. */
export type Attachments = ReadonlyMap<string, Uint8Array>;

export type ParameterValues = Readonly<Record<string, number>>;

/** What undo restores. */
export interface Content {
  text: string;
  files: Attachments;
}

export interface StackFile extends Content {
  name: string;
  encoding: Encoding;
}

export interface Document extends StackFile {
  id: string;
  /** The text as it was last opened or saved. */
  savedText: string;
  /** It was changed here at some time, so the browser keeps it until the user removes it. */
  wasEdited: boolean;
  /** Values for parameters of imported files, which this file has no place for. */
  overrides?: ParameterValues;
}

export interface State {
  document: Document;
  history: History<Content>;
  /** While the text is not TOML, this has the last outline that there was. */
  analysis?: Analysis;
  diagram: Diagram;
  /** The function whose nodes are shown. */
  scope?: string;
  /** The names of the selected cards. */
  selection: readonly string[];
  /** The node in the main view, if not the first output. */
  viewed?: string;
  isTextOpen: boolean;
  /** A request that the text pane goes to a line. */
  jump?: { line: number };
  dialog?: DialogRequest;
  notice?: { text: string; isError: boolean };
}

export const NO_DIAGRAM: Diagram = { cards: [], wires: [], positions: new Map(), unstored: new Map() };

let state: State = {
  document: { id: "", name: "", text: "", savedText: "", files: new Map(), encoding: "utf-8", wasEdited: false },
  history: new History(),
  diagram: NO_DIAGRAM,
  selection: [],
  isTextOpen: false,
};
const listeners = new Set<() => void>();

export const preview = new PreviewEngine();

export const getState = (): State => state;

export function setState(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}

export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A part of the state. `select` must return the same object while that part is unchanged. */
export function useEditor<Part>(select: (state: State) => Part): Part {
  return useSyncExternalStore(subscribe, () => select(state));
}

/** The fault that loading found, or else compiling. A stack with no nodes yet has none. */
export function useProblem(): Problem | undefined {
  const analysis = useEditor((it) => it.analysis);
  const { error } = usePreviewStatus();
  if (!analysis) return undefined;
  const { outline, isTooLarge } = analysis;
  const isBlank = !outline.error && !isTooLarge && outline.nodes.length + outline.outputs.length + outline.imports.length === 0;
  return isBlank ? undefined : (analysis.problem ?? error);
}

export const viewedNode = ({ viewed, analysis }: State): string | undefined => viewed ?? analysis?.outline.outputs[0];

export function tell(text: string): void {
  setState({ notice: { text, isError: false } });
}

export function complain(error: unknown): void {
  setState({ notice: { text: error instanceof Error ? error.message : String(error), isError: true } });
}

export function select(names: readonly string[]): void {
  const { selection } = state;
  if (names.length !== selection.length || names.some((name, at) => name !== selection[at])) setState({ selection: names });
}

export function showLine(line: number): void {
  setState({ isTextOpen: true, jump: { line } });
}
