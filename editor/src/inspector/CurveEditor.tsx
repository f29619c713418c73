import type { Range } from "noiseloom";
import { useEffect, useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { library } from "../document/library";
import { clamp, roundWithin, textOf } from "./values";

export type Point = [input: number, output: number];

interface Props {
  points: Point[];
  /** How many points there may be. */
  count: Range;
  /** Sets or, with no point, removes the one at an index. */
  onPoint: (index: number, point: Point | undefined, gesture?: symbol) => void;
  onPoints: (points: Point[], gesture: symbol) => void;
}

const [WIDTH, HEIGHT, SAMPLES] = [340, 136, 120];
const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

interface Frame {
  left: number;
  bottom: number;
  width: number;
  height: number;
}

function frameOf(points: Point[]): Frame {
  const span = (axis: 0 | 1): [number, number] => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const margin = (high - low) * 0.12 || 1;
    return [low - margin, high - low + 2 * margin];
  };
  const [[left, width], [bottom, height]] = [span(0), span(1)];
  return { left, bottom, width, height };
}

/** The curve as the engine computes it, or nothing while the library refuses the points. */
function useCurve(points: Point[], { left, width }: Frame): Point[] {
  const [curve, setCurve] = useState<Point[]>([]);
  const key = JSON.stringify(points);
  useEffect(() => {
    const inputs = Array.from({ length: SAMPLES + 1 }, (_, at) => left + (width * at) / SAMPLES);
    library.call("sampleCurve", JSON.parse(key) as Point[], inputs).then(
      (outputs) => setCurve(inputs.map((input, at) => [input, outputs[at] ?? 0])),
      () => setCurve([]),
    );
  }, [key, left, width]);
  return curve;
}

export function CurveEditor({ points: stored, count: [fewest, most], onPoint, onPoints }: Props): ReactNode {
  // The frame stands still during a drag, and the points follow the hand.
  const [drag, setDrag] = useState<{ index: number; points: Point[]; frame: Frame; gesture: symbol }>();
  const keyGesture = useRef(Symbol());
  const { points, frame } = drag ?? { points: stored, frame: frameOf(stored) };
  const curve = useCurve(points, frame);
  const outputs = points.map(([, output]) => output);
  const xOf = (input: number): number => ((input - frame.left) / frame.width) * WIDTH;
  const yOf = (output: number): number => HEIGHT - ((output - frame.bottom) / frame.height) * HEIGHT;
  const rounded = ([input, output]: Point): Point => [roundWithin(input, frame.width), roundWithin(output, frame.height)];

  const pointAt = (event: PointerEvent<SVGSVGElement>): Point => {
    const box = event.currentTarget.getBoundingClientRect();
    const [across, up] = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    return rounded([frame.left + across * frame.width, frame.bottom + up * frame.height]);
  };

  /** Inputs must rise, so a point stops short of its neighbours. */
  const between = (index: number, [input, output]: Point): Point => {
    const [before = -Infinity, own = input, after = Infinity] = [-1, 0, 1].map((step) => points[index + step]?.[0]);
    const gap = frame.width / 100;
    const near = roundWithin(clamp(input, before + gap, after - gap), frame.width);
    return [near > before && near < after ? near : own, output];
  };

  const onPointerDown = (event: PointerEvent<SVGSVGElement>): void => {
    if (event.button !== 0) return;
    const [gesture, grabbed] = [Symbol(), (event.target as SVGElement).dataset.index];
    event.currentTarget.setPointerCapture(event.pointerId);
    if (grabbed !== undefined) return setDrag({ index: Number(grabbed), points, frame, gesture });
    const point = pointAt(event);
    if (points.length >= most || points.some(([input]) => input === point[0])) return;
    const index = points.filter(([input]) => input < point[0]).length;
    const longer = points.toSpliced(index, 0, point);
    setDrag({ index, points: longer, frame, gesture });
    onPoints(longer, gesture);
  };

  const onPointerMove = (event: PointerEvent<SVGSVGElement>): void => {
    if (!drag) return;
    const moved = points.with(drag.index, between(drag.index, pointAt(event)));
    setDrag({ ...drag, points: moved });
    onPoints(moved, drag.gesture);
  };

  const removeAt = (index: number): void => void (points.length > fewest && onPoint(index, undefined));

  const onKeyDown = (event: KeyboardEvent, index: number, [input, output]: Point): void => {
    const arrow = ARROWS[event.key];
    if (arrow) {
      const next = rounded([input + (arrow[0] * frame.width) / 100, output + (arrow[1] * frame.height) / 100]);
      onPoint(index, arrow[0] === 0 ? [input, next[1]] : between(index, [next[0], output]), keyGesture.current);
    } else if (event.key === "Delete" || event.key === "Backspace") removeAt(index);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <svg
      className="curve"
      width={WIDTH}
      height={HEIGHT}
      role="group"
      aria-label="Curve"
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onLostPointerCapture={() => setDrag(undefined)}
    >
      <title>Click to add a point, drag to move it, and right-click to remove it</title>
      <path className="axis" d={`M${xOf(0)} 0V${HEIGHT}M0 ${yOf(0)}H${WIDTH}`} />
      <polyline points={curve.map(([input, output]) => `${xOf(input)},${yOf(output)}`).join(" ")} />
      <text x={4} y={yOf(Math.max(...outputs)) + 3}>{textOf(Math.max(...outputs))}</text>
      <text x={4} y={yOf(Math.min(...outputs)) - 6}>{textOf(Math.min(...outputs))}</text>
      {points.map((point, index) => (
        <circle
          key={index}
          data-index={index}
          cx={xOf(point[0])}
          cy={yOf(point[1])}
          r={5}
          tabIndex={0}
          role="button"
          aria-label={`Point ${index + 1}`}
          onFocus={() => (keyGesture.current = Symbol())}
          onKeyDown={(event) => onKeyDown(event, index, point)}
          onContextMenu={(event) => {
            event.preventDefault();
            removeAt(index);
          }}
        />
      ))}
    </svg>
  );
}
