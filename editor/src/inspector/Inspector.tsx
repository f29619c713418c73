import { Check, Download, FileInput, Flag, Plus, SquareFunction, TriangleAlert } from "lucide-react";
import type { OutlineFunction } from "noiseloom";
import type { ReactNode } from "react";
import { enter } from "../document/session";
import { complain, setState, showLine, useEditor, viewedNode } from "../document/state";
import type { Analysis } from "../document/worker";
import type { Need } from "../files/gather";
import { addImport, saveAttachment, supply } from "../files/open";
import { nodesIn } from "../graph/diagram";
import { ActionButton } from "../shell/ActionButton";
import { NodeInspector, ParameterInspector } from "./NodeInspector";
import { textOf } from "./values";
import "./inspector.css";

const HINT = "Select a node to edit it. Double-click the canvas to add one, and drag from a dot to make a wire.";

function Chips({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="row">
      <span className="row-name">{title}</span>
      <div className="chips">{children}</div>
    </div>
  );
}

function NeedChip({ need }: { need: Need }): ReactNode {
  const { name, file } = need;
  return (
    <>
      <button className={file === undefined ? "missing" : undefined} title="Choose its file" onClick={() => void supply(need).catch(complain)}>
        {file === undefined ? <FileInput /> : <Check />}{name}
      </button>
      {file !== undefined && <button className="quiet icon" title={`Save ${file}`} onClick={() => saveAttachment(file)}><Download /></button>}
    </>
  );
}

function FileOverview({ analysis: { outline, needs, warnings } }: { analysis: Analysis }): ReactNode {
  const name = useEditor((state) => state.document.name);
  const viewed = useEditor(viewedNode);
  return (
    <>
      <header><h2>{name}</h2></header>
      <div className="inspector-body">
        {outline.comment && <p className="about">{outline.comment.slice(0, 4000)}</p>}
        <Chips title="outputs">
          {[...new Set(outline.outputs)].slice(0, 200).map((it) => (
            <button key={it} aria-pressed={it === viewed} title="Show in the preview" onClick={() => setState({ viewed: it })}><Flag />{it}</button>
          ))}
        </Chips>
        {outline.functions.length > 0 && (
          <Chips title="functions">
            {outline.functions.map((it) => <button key={it.name} title={it.comment} onClick={() => enter(it.name)}><SquareFunction />{it.name}</button>)}
          </Chips>
        )}
        <Chips title="files">
          {needs.map((need) => <NeedChip key={need.kind + need.name} need={need} />)}
          <button className="quiet" onClick={() => void addImport().catch(complain)}><Plus />Import a stack</button>
        </Chips>
        {warnings.map((it, at) => <p key={at} className="warning"><TriangleAlert /><span>{it.message}</span></p>)}
      </div>
      <footer>{HINT}</footer>
    </>
  );
}

function FunctionOverview({ name, comment, line, arguments: names }: OutlineFunction): ReactNode {
  return (
    <>
      <header><h2>{name}</h2><span className="card-type">function</span></header>
      <div className="inspector-body">
        {comment && <p className="about">{comment}</p>}
        <Chips title="arguments">
          {names.map((it) => <code key={it.name}>{it.default === undefined ? it.name : `${it.name} = ${textOf(it.default)}`}</code>)}
          <button className="quiet" onClick={() => showLine(line)}>Edit in the text</button>
        </Chips>
      </div>
      <footer>A change here reaches every call of the function.</footer>
    </>
  );
}

function Contents(): ReactNode {
  const analysis = useEditor((state) => state.analysis);
  const scope = useEditor((state) => state.scope);
  const selection = useEditor((state) => state.selection);
  const cards = useEditor((state) => state.diagram.cards);
  if (!analysis) return undefined;
  const [card, ...more] = cards.filter((it) => selection.includes(it.name));
  if (more.length > 0) {
    return (
      <>
        <header><h2>{more.length + 1} nodes</h2></header>
        <div className="inspector-body chips">
          {(["makeFunction", "duplicate", "copy", "remove"] as const).map((name) => <ActionButton key={name} name={name} look="plain" />)}
        </div>
      </>
    );
  }
  const { outline } = analysis;
  const node = card && nodesIn(outline, scope).get(card.name);
  if (card && node) return <NodeInspector key={card.name} card={card} node={node} analysis={analysis} />;
  const parameter = card?.kind === "parameter" && outline.params.find((it) => it.name === card.name);
  if (card && parameter) return <ParameterInspector key={card.name} card={card} parameter={parameter} />;
  const owner = outline.functions.find((it) => it.name === scope);
  return owner ? <FunctionOverview {...owner} /> : <FileOverview analysis={analysis} />;
}

export function Inspector(): ReactNode {
  const isStale = useEditor((state) => state.analysis?.outline.error !== undefined);
  return <section className="inspector" aria-label="Inspector" inert={isStale}><Contents /></section>;
}
