// How the document changes. The text is the only truth: the graph and the preview follow it.
import type { Edit } from "noiseloom";
import { diagramOf } from "../graph/diagram";
import { History } from "./history";
import { library } from "./library";
import { complain, getState, NO_DIAGRAM, preview, setState, type Content, type Document, type ParameterValues } from "./state";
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

/** What the preview has: a content, and the values that sliders have given its parameters since. */
let previewed: { content: Content; tuned: ParameterValues } = { content: getState().document, tuned: {} };

function updatePreview(content: Content, tuned: ParameterValues = {}, { overrides } = getState().document): void {
  previewed = { content, tuned };
  preview.update(content, { params: { ...overrides, ...tuned } });
}

/** Replaces the content, as a step of the history. `tuned` is a parameter, if only its default has changed. */
export function commit(change: Partial<Content>, gesture?: symbol, tuned?: string): void {
  const { document: { text, files }, history } = getState();
  const next = { text, files, ...change };
  if (next.text !== text || next.files !== files) restore(history.record({ text, files }, gesture), next, tuned);
}

function restore(history: History<Content>, content: Content, tuned?: string): void {
  const { document } = getState();
  if (tuned === undefined || !Object.hasOwn(previewed.tuned, tuned) || preview.status.error) updatePreview(content);
  setState({ history, document: { ...document, ...content, wasEdited: true } });
  void analyse();
}

/** Commits what `change` makes of the text. It runs again if the user typed meanwhile, so that neither change is lost. */
export async function rewrite(change: (text: string) => Promise<string>, gesture?: symbol, tuned?: string): Promise<void> {
  for (;;) {
    const before = getState().document.text;
    const text = await change(before);
    if (getState().document.text === before) return commit({ text }, gesture, tuned);
  }
}

export function applyNow(edits: Edit[], gesture?: symbol): Promise<void> {
  return rewrite((text) => library.call("edit", text, ...edits), gesture);
}

export function apply(edits: Edit[], gesture?: symbol): void {
  enqueue(() => applyNow(edits, gesture), gesture);
}

/** Milliseconds after a parameter's last change until the preview loads the text that has it. */
const SETTLE_MS = 1000;
let settling: ReturnType<typeof setTimeout> | undefined;

/** Waits for the preview to finish, since a new text would start its work again, even after Stop. */
function settleLater(): void {
  clearTimeout(settling);
  settling = setTimeout(() => {
    if (["working", "stopped"].includes(preview.status.state)) settleLater();
    else enqueue(() => updatePreview(getState().document));
  }, SETTLE_MS);
}

/** Sets a parameter's default. The preview gets the value at once, and need neither wait for the edit nor compile again. */
export function tune(name: string, value: number, gesture?: symbol): void {
  updatePreview(previewed.content, { ...previewed.tuned, [name]: value });
  enqueue(() => rewrite((text) => library.call("edit", text, { op: "param", name, default: value }), gesture, name), gesture);
  settleLater();
}

export function travel(direction: "undo" | "redo"): void {
  enqueue(() => {
    const { document: { text, files }, history } = getState();
    const step = history[direction]({ text, files });
    if (step) restore(...step);
  });
}

export function show(document: Document): void {
  previewed = { content: document, tuned: {} };
  preview.open(document, { params: { ...document.overrides } });
  setState({
    document,
    history: new History(),
    analysis: undefined,
    diagram: NO_DIAGRAM,
    scope: undefined,
    selection: [],
    viewed: undefined,
    jump: undefined,
  });
  void analyse();
}

export function override(overrides: ParameterValues): void {
  const document = { ...getState().document, overrides, wasEdited: true };
  updatePreview(previewed.content, previewed.tuned, document);
  setState({ document });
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
  const { analysis: last, diagram, scope: lastScope, viewed, document: { overrides = {} }, isTextOpen } = getState();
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
  // A changed import may have lost a parameter, or narrowed its range.
  const fits = ([name, value]: [string, number]): boolean =>
    analysis.params?.some(({ name: other, range }) => other === name && Math.fround(value) >= Math.fround(range[0]) && Math.fround(value) <= Math.fround(range[1])) ?? true;
  const kept = Object.entries(overrides).filter(fits);
  if (kept.length < Object.keys(overrides).length) override(Object.fromEntries(kept));
}
