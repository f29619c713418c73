import { defaultKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Problem } from "noiseloom";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { commit } from "../document/session";
import { getState, setState, subscribe, useEditor, useProblem } from "../document/state";
import { nodesIn } from "../graph/diagram";
import { reveal } from "../graph/flow";
import { difference, withChanges } from "./changes";

/** A pause in typing that starts a new step of the history. */
const PAUSE_MS = 1000;
const fromDocument = Annotation.define<boolean>();

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "#7d879c" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--warning)" },
  { tag: tags.atom, color: "var(--accent)" },
]);

const look = EditorView.theme(
  {
    "&": { height: "100%", fontSize: "12px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
    ".cm-gutters": { background: "var(--panel)", color: "#6b7691", border: "none" },
    ".cm-activeLine": { background: "#62aef518" },
    ".cm-gutter-lint": { width: "1.2em" },
  },
  { dark: true },
);

const lineAt = (text: Text, line: number) => text.line(Math.min(Math.max(line, 1), text.lines));

function diagnosticsOf(text: Text, { file, line, column = 1, reason }: Problem, severity: Diagnostic["severity"]): Diagnostic[] {
  if (file !== undefined || line === undefined) return [];
  const { from, to, text: words } = lineAt(text, line);
  // The library counts characters, and the pane UTF-16 units.
  const start = from + [...words].slice(0, column - 1).join("").length;
  return [{ from: start < to ? start : from, to, severity, message: reason }];
}

function goTo(view: EditorView, line: number): void {
  const { from } = lineAt(view.state.doc, line);
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }), annotations: fromDocument.of(true) });
}

function selectNodeAt(line: number): void {
  const { analysis, scope } = getState();
  const nodes = analysis ? [...nodesIn(analysis.outline, scope)] : [];
  const [name] = nodes.find(([, node]) => node.line <= line && line <= node.endLine) ?? [];
  if (name !== undefined) reveal(name);
}

/** A view of the document's text, and how to end it. It has no history, since the document's own covers typing. */
function connect(parent: HTMLElement): [EditorView, () => void] {
  let shown = getState().document.text;
  let [gesture, typedAt] = [Symbol(), 0];
  const onUpdate = (update: ViewUpdate): void => {
    if (update.transactions.some((it) => it.annotation(fromDocument))) return;
    if (update.docChanged) {
      if (performance.now() - typedAt > PAUSE_MS) gesture = Symbol();
      typedAt = performance.now();
      shown = withChanges(shown, update.startState.doc, update.changes);
      commit({ text: shown }, gesture);
    } else if (update.selectionSet) {
      gesture = Symbol();
      selectNodeAt(update.state.doc.lineAt(update.state.selection.main.head).number);
    }
  };
  const view = new EditorView({
    parent,
    doc: shown,
    extensions: [
      look, lintGutter(), lineNumbers(), highlightActiveLine(), keymap.of(defaultKeymap), EditorView.lineWrapping,
      StreamLanguage.define(toml), syntaxHighlighting(colours),
      EditorView.contentAttributes.of({ "aria-label": "Stack file" }),
      EditorView.updateListener.of(onUpdate),
      // A dropped file is opened, not typed in.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ],
  });
  const unsubscribe = subscribe(() => {
    const { text } = getState().document;
    if (text === shown) return;
    shown = text;
    const changes = difference(view.state.doc.toString(), view.state.toText(text).toString());
    const cursor = view.hasFocus ? { selection: { anchor: changes.from + changes.insert.length }, scrollIntoView: true } : {};
    view.dispatch({ changes, ...cursor, annotations: fromDocument.of(true) });
  });
  return [view, () => (unsubscribe(), view.destroy())];
}

export function TextPane(): ReactNode {
  const parent = useRef<HTMLElement>(null);
  const [view, setView] = useState<EditorView>();
  useEffect(() => {
    if (!parent.current) return;
    const [created, end] = connect(parent.current);
    setView(created);
    return end;
  }, []);

  const problem = useProblem();
  const warnings = useEditor((state) => state.analysis?.warnings);
  useEffect(() => {
    if (!view) return;
    const { doc } = view.state;
    const faults = problem ? diagnosticsOf(doc, problem, "error") : [];
    view.dispatch(setDiagnostics(view.state, [...faults, ...(warnings ?? []).flatMap((it) => diagnosticsOf(doc, it, "warning"))]));
  }, [view, problem, warnings]);

  const selectedLine = useEditor(({ analysis, scope, selection: [name] }) =>
    analysis && name !== undefined ? nodesIn(analysis.outline, scope).get(name)?.line : undefined);
  useEffect(() => {
    if (view && !view.hasFocus && selectedLine !== undefined) goTo(view, selectedLine);
  }, [view, selectedLine]);

  const jump = useEditor((state) => state.jump);
  useEffect(() => {
    if (!view || !jump) return;
    goTo(view, jump.line);
    view.focus();
    setState({ jump: undefined });
  }, [view, jump]);

  return <section className="text-pane" ref={parent} />;
}
