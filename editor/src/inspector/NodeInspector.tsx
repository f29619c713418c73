import { Eye, Flag, SquareFunction, TextCursor, Trash2, TriangleAlert } from "lucide-react";
import type { Key, OutlineNode, OutlineParam, Range } from "noiseloom";
import { useState, type ReactNode } from "react";
import { remove, rename, toggleOutput } from "../document/commands";
import { apply, enter } from "../document/session";
import { complain, setState, showLine, useEditor, viewedNode } from "../document/state";
import type { Analysis } from "../document/worker";
import { nodeName, type Card } from "../graph/diagram";
import { tint } from "../graph/groups";
import { NAME_FIELD } from "../shell/actions";
import { Help, TextField, ValueField } from "./controls";
import { Keys, NAMES_LIST, OwnerContext, type Owner } from "./fields";
import { ParameterSlider } from "./StackControls";
import { clamp } from "./values";

function Heading({ card, line, children }: { card: Card; line: number; children?: ReactNode }): ReactNode {
  return (
    <header style={tint(card.hue)}>
      {card.isOwn
        ? <TextField id={NAME_FIELD} className="name" label="Name" text={card.name} onCommit={(to) => rename(card.name, to.trim())} />
        : <h2>{card.title}</h2>}
      <span className="card-type">{card.type}</span>
      <span className="comment" title={card.comment}>{card.comment}</span>
      {children}
      <button className="quiet icon" title={`Show line ${line}`} aria-label="Show in the text" onClick={() => showLine(line)}><TextCursor /></button>
      {card.isOwn && <button className="quiet icon" title="Delete (Del)" aria-label="Delete" onClick={() => remove()}><Trash2 /></button>}
    </header>
  );
}

export function NodeInspector({ card, node, analysis }: { card: Card; node: OutlineNode; analysis: Analysis }): ReactNode {
  const scope = useEditor((state) => state.scope);
  const cards = useEditor((state) => state.diagram.cards);
  const viewed = useEditor(viewedNode);
  const [explained, explain] = useState<Key>();
  const { types, outline, warnings } = analysis;
  const type = types.find((it) => it.name === node.type);
  const owner: Owner = {
    set: (path, value, gesture) => apply([{ op: "set", node: nodeName(card.name), path, value, scope }], gesture),
    explain,
    isFormula: node.type === "expr",
    argumentNames: cards.filter((it) => it.kind === "argument").map((it) => it.name),
  };
  // A node with members has tables in place of its lists.
  const isReplaced = (key: Key): boolean => node.members.length > 0 && key.default === undefined && ["inputs", "places"].includes(key.type.kind);
  const keys = type?.keys.filter((key) => Object.hasOwn(node.values, key.name) || !isReplaced(key)) ?? [];
  const readable = cards.filter((it) => it !== card && it.kind !== "import" && it.kind !== "result");
  const help = explained ? `\`${explained.name}\` ${explained.help} Takes ${explained.takes}.${explained.rule ? ` It ${explained.rule}.` : ""}` : type?.help;
  return (
    <>
      <Heading card={card} line={node.line}>
        {outline.functions.some((it) => it.name === node.type) && (
          <button className="quiet" onClick={() => enter(node.type)}><SquareFunction />Open function</button>
        )}
        {scope === undefined && (
          <>
            <button className="quiet" aria-pressed={viewed === card.name} onClick={() => setState({ viewed: card.name })}><Eye />Preview</button>
            <button className="quiet" aria-pressed={card.isOutput} onClick={() => toggleOutput(card.name)}><Flag />Output</button>
          </>
        )}
      </Heading>
      <div className="inspector-body" onPointerLeave={() => explain(undefined)}>
        <OwnerContext value={owner}><Keys path={[]} values={node.values} keys={keys} /></OwnerContext>
        {node.members.length > 0 && (
          <div className="chips">
            {node.members.map((name) => <button key={name} aria-pressed={viewed === name} onClick={() => setState({ viewed: name })}><Eye />{name}</button>)}
          </div>
        )}
        {warnings.filter((it) => it.node === node.name && it.scope === scope).map((it, at) => (
          <p key={at} className="warning"><TriangleAlert /><span><Help text={it.reason} /></span></p>
        ))}
        <datalist id={NAMES_LIST}>{readable.map((it) => <option key={it.name} value={it.name} />)}</datalist>
      </div>
      <footer><Help text={help ?? ""} /></footer>
    </>
  );
}

export function ParameterInspector({ card, parameter }: { card: Card; parameter: OutlineParam }): ReactNode {
  const { name, default: value = 0, range = [0, 1], line } = parameter;
  const setRange = (next: Range): void => apply([{ op: "param", name, range: next, default: next[0] <= next[1] ? clamp(value, ...next) : value }]);
  const setEnd = (at: 0 | 1, end: unknown): void =>
    typeof end === "number" ? setRange(at === 0 ? [end, range[1]] : [range[0], end]) : complain("A range needs two numbers.");
  return (
    <>
      <Heading card={card} line={line} />
      <div className="inspector-body">
        <div className="keys">
          <ParameterSlider label="default" parameter={{ name, default: value, range }} />
          <div className="row">
            <span className="row-name">range</span>
            {([0, 1] as const).map((at) => <ValueField key={at} label={`range ${at + 1}`} value={range[at]} onChange={(end) => setEnd(at, end)} />)}
          </div>
        </div>
      </div>
      <footer>A value that a program can change within its range, without compiling again.</footer>
    </>
  );
}
