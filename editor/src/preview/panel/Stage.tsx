import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type PointerEvent, type ReactElement } from "react";
import { useEngine } from "../hooks";
import { MapView } from "../map/MapView";
import type { Mode } from "../protocol";
import { SceneView } from "../scene/SceneView";
import type { Report, Subject, View } from "../view";

/** What each arrow key drags the picture by, in pixels. */
const ARROWS: Partial<Record<string, [right: number, down: number]>> = {
  ArrowLeft: [48, 0],
  ArrowRight: [-48, 0],
  ArrowUp: [0, 48],
  ArrowDown: [0, -48],
};
const ZOOMS: Partial<Record<string, number>> = { "+": 2, "=": 2, "-": 0.5 };
/** How far the wheel scrolls to double the zoom. A pinch comes as a wheel with Ctrl, in far smaller steps. */
const [WHEEL_PIXELS, PINCH_PIXELS] = [300, 70];

function fromCenter(canvas: Element, { clientX, clientY }: { clientX: number; clientY: number }): [number, number] {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [clientX - left - width / 2, clientY - top - height / 2];
}

/** The main view's canvas, and its pointer and keys. Give it a new React key for another mode or node. */
export function Stage({ mode, subject, report }: { mode: Mode; subject: Subject; report: Report }): ReactElement {
  const engine = useEngine();
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const viewRef = useRef<View>(undefined);
  const dragRef = useRef<[number, number]>(undefined);

  const create = useEffectEvent((canvas: HTMLCanvasElement): View =>
    mode === "map" ? new MapView(engine, canvas, report, subject) : new SceneView(mode, engine, canvas, report, subject),
  );
  useEffect(() => {
    const canvas = canvasRef.current;
    if (!canvas) return;
    const view = (viewRef.current = create(canvas));
    // React's own listener is passive, and could not keep the page from zooming.
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      view.zoom(2 ** (-event.deltaY / (event.ctrlKey ? PINCH_PIXELS : WHEEL_PIXELS)), ...fromCenter(canvas, event));
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
    return () => {
      canvas.removeEventListener("wheel", onWheel);
      view.dispose();
    };
  }, []);
  useEffect(() => viewRef.current?.show(subject), [subject]);

  const onPointerMove = (event: PointerEvent): void => {
    const [place, last] = [fromCenter(event.currentTarget, event), dragRef.current];
    if (last && event.isPrimary) {
      viewRef.current?.drag({ right: place[0] - last[0], down: place[1] - last[1], isAlternate: event.shiftKey || event.buttons > 1 });
      dragRef.current = place;
    }
    viewRef.current?.point(place);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [arrow, factor] = [ARROWS[event.key], ZOOMS[event.key]];
    if ((!arrow && !factor) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (arrow) viewRef.current?.drag({ right: arrow[0], down: arrow[1], isAlternate: event.shiftKey });
    if (factor) viewRef.current?.zoom(factor, 0, 0);
  };
  return (
    <canvas
      ref={canvasRef}
      className="preview-canvas"
      data-mode={mode}
      tabIndex={0}
      role="img"
      aria-label={`Preview of ${subject.node}`}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        if (event.isPrimary) dragRef.current = fromCenter(event.currentTarget, event);
      }}
      onLostPointerCapture={() => (dragRef.current = undefined)}
      onPointerMove={onPointerMove}
      onPointerLeave={() => viewRef.current?.point(undefined)}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={onKeyDown}
    />
  );
}
