import { Handle, Position as Side, type NodeProps } from "@xyflow/react";
import { Eye } from "lucide-react";
import type { Problem } from "noiseloom";
import { createContext, memo, use, type ReactNode } from "react";
import { setState, useEditor, viewedNode } from "../document/state";
import { Thumbnail, TimeShare } from "../preview";
import type { Card } from "./diagram";
import { idOf, type FlowNode } from "./flow";
import { tint } from "./groups";

/** The fault in the file or function that is shown. */
export const ProblemContext = createContext<Problem | undefined>(undefined);
/** The cards are too small to read, and show only their names. */
export const FarContext = createContext(false);

function ViewButton({ name }: { name: string }): ReactNode {
  const isViewed = useEditor((state) => viewedNode(state) === name);
  return (
    <button
      className="quiet icon nodrag"
      title="Show in the preview (V)"
      aria-label={`Preview ${name}`}
      aria-pressed={isViewed}
      tabIndex={-1}
      onClick={() => setState({ viewed: name })}
    >
      <Eye />
    </button>
  );
}

const CardFace = memo(function CardFace({ card }: { card: Card }): ReactNode {
  const [problem, isFar] = [use(ProblemContext), use(FarContext)];
  const fault = problem?.node === card.name ? problem.reason : undefined;
  const className = `card${fault ? " faulty" : ""}${isFar ? " far" : ""}`;
  const isLive = card.hasPicture && !isFar;
  return (
    <div className={className} style={tint(card.hue)}>
      <header title={card.comment || card.title}>
        <b>{card.title}</b>
        {card.isOutput && <span className="tag">out</span>}
        {isLive && <ViewButton name={card.name} />}
        {card.kind !== "result" && <Handle type="source" position={Side.Right} />}
      </header>
      <div className="card-body">
        <ul>
          {card.ports.map((port) => (
            <li key={port.id} className={port.from === undefined ? "open" : undefined} title={port.label}>
              <Handle id={idOf(port.id)} type="target" position={Side.Left} isConnectable={port.joins !== undefined} />
              {!isFar && <span>{port.label}</span>}
            </li>
          ))}
        </ul>
        {isLive && <div className="card-picture"><Thumbnail node={card.name} /></div>}
      </div>
      {!isFar && (
        <footer>
          <div>
            <span className="card-type">{card.type}</span>
            {isLive && <TimeShare node={card.name} />}
          </div>
          <p title={card.summary}>{card.summary}</p>
        </footer>
      )}
      {fault && <p className="card-fault">{fault}</p>}
    </div>
  );
});

export function CardNode({ data }: NodeProps<FlowNode>): ReactNode {
  return <CardFace card={data.card} />;
}
