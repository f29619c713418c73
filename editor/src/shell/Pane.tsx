import { useRef, useState, type ReactNode } from "react";
import { clamp } from "../inspector/values";

const LEAST_SIZE = 120;
const KEY_STEP = 24;

/** A pane at one side of its parent, which its inner edge resizes. Until then the style sheet sizes it. */
export function Pane({ side, label, children }: { side: "left" | "right" | "bottom"; label: string; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<number>();
  const isRow = side !== "bottom";
  const resize = (edgeOf: (box: DOMRect) => number): void => {
    const box = element.current?.getBoundingClientRect();
    if (!box) return;
    const wanted = side === "left" ? edgeOf(box) - box.left : box[side] - edgeOf(box);
    setSize(clamp(wanted, LEAST_SIZE, (isRow ? innerWidth : innerHeight) * 0.7));
  };
  return (
    <div ref={element} className={`pane ${side}`} style={{ flexBasis: size }}>
      {children}
      <div
        role="separator"
        aria-label={`Resize ${label}`}
        aria-orientation={isRow ? "vertical" : "horizontal"}
        tabIndex={0}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && resize(() => (isRow ? event.clientX : event.clientY))}
        onKeyDown={({ key }) => {
          const step = { ArrowLeft: -KEY_STEP, ArrowUp: -KEY_STEP, ArrowRight: KEY_STEP, ArrowDown: KEY_STEP }[key];
          if (step) resize((box) => ({ left: box.right, right: box.left, bottom: box.top })[side] + step);
        }}
      />
    </div>
  );
}
