// How the document changes. The text is the only truth: the graph and the preview follow it.
import type { Edit } from "noiseloom";
import { diagramOf } from "../graph/diagram";
import { History } from "./history";
import { library } from "./library";
import { complain, getState, NO_DIAGRAM, preview, setState, type Content, type Document, type State } from "./state";
import type { Analysis } from "./worker";

interface Job {
  run: () => Promise<void> | void;
  gesture?: symbol;
}

const jobs: Job[] = [];

/** Runs `run` after all that was asked for before, and shows its error. Of a gesture's waiting jobs only the last runs. */
export function enqueue(run: Job["run"], gesture?: symbol): void {
  if (gesture && jobs.length > 1 && jobs.at(-1)?.gesture === gesture) jobs.pop();
  if (jobs.push({ run, gesture }) === 1) void drain();
}

async function drain(): Promise<void> {
  for (let job = jobs[0]; job; jobs.shift(), job = jobs[0]) {
    try {
      await job.run();
    } catch (error) {
      complain(error);
    }
  }
}

/** Replaces the content, as a step of the history. */
export function commit(change: Partial<Content>, gesture?: symbol): void {
  const { document: { text, files }, history } = getState();
  const next = { text, files, ...change };
  if (next.text !== text || next.files !== files) restore(history.record({ text, files }, gesture), next);
}

function restore(history: History<Content>, content: Content): void {
  const { document, overrides } = getState();
  preview.update(content, { params: overrides });
  setState({ history, document: { ...document, ...content, wasEdited: true } });
  void analyse();
}

/** Commits what `change` makes of the text. It runs again if the user typed meanwhile, so that neither change is lost. */
export async function rewrite(change: (text: string) => Promise<string>, gesture?: symbol): Promise<void> {
  for (;;) {
    const before = getState().document.text;
    const text = await change(before);
    if (getState().document.text === before) return commit({ text }, gesture);
  }
}

export function applyNow(edits: Edit[], gesture?: symbol): Promise<void> {
  return rewrite((text) => library.call("edit", text, ...edits), gesture);
}

export function apply(edits: Edit[], gesture?: symbol): void {
  enqueue(() => applyNow(edits, gesture), gesture);
}

export function travel(direction: "undo" | "redo"): void {
  enqueue(() => {
    const { document: { text, files }, history } = getState();
    const step = history[direction]({ text, files });
    if (step) restore(...step);
  });
}

export function show(document: Document): void {
  preview.open({ text: document.text, files: document.files });
  setState({
    document,
    history: new History(),
    analysis: undefined,
    diagram: NO_DIAGRAM,
    scope: undefined,
    selection: [],
    viewed: undefined,
    overrides: {},
    jump: undefined,
  });
  void analyse();
}

export function override(overrides: State["overrides"]): void {
  const { text, files } = getState().document;
  preview.update({ text, files }, { params: overrides });
  setState({ overrides });
}

/** Shows the nodes of a function, or with no name those of the file. */
export function enter(scope?: string): void {
  const { analysis } = getState();
  if (analysis) setState({ scope, selection: [], diagram: diagramOf(analysis, scope, NO_DIAGRAM) });
}

let isAnalysing = false;

/** Brings the outline up to the text, skipping the texts that came and went while the worker was busy. */
async function analyse(): Promise<void> {
  if (isAnalysing) return;
  isAnalysing = true;
  try {
    for (let done: Document | undefined; done !== getState().document; ) {
      done = getState().document;
      const analysis = await library.call("analyse", done.text, done.files);
      if (done.id === getState().document.id) adopt(analysis);
    }
  } catch (error) {
    complain(error);
  } finally {
    isAnalysing = false;
  }
}

function adopt(found: Analysis): void {
  const { analysis: last, diagram, scope: lastScope, viewed, overrides, isTextOpen } = getState();
  const { error } = found.outline;
  if (error && last) {
    return setState({ analysis: { ...last, outline: { ...last.outline, error }, problem: error, warnings: [] } });
  }
  const analysis = { ...found, params: found.params ?? last?.params };
  const { nodes, functions } = analysis.outline;
  const scope = functions.find((it) => it.name === lastScope)?.name;
  setState({
    analysis,
    scope,
    diagram: diagramOf(analysis, scope, scope === lastScope ? diagram : NO_DIAGRAM),
    viewed: nodes.flatMap((node) => [node.name, ...node.members]).find((name) => name === viewed),
    // With no graph to show, the text is all that there is to edit.
    isTextOpen: isTextOpen || (!last && (Boolean(error) || analysis.isTooLarge)),
  });
  const kept = Object.entries(overrides).filter(([name]) => analysis.params?.some((it) => it.name === name));
  if (kept.length < Object.keys(overrides).length) override(Object.fromEntries(kept));
}
