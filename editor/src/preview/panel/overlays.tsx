// What lies over the main view.
import { Play, Square } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { useEngine, usePreviewStatus, useSignal } from "../hooks";
import type { Signal } from "../signal";
import type { Camera } from "../space";
import type { Report } from "../view";
import { formatFloat, roundLength } from "./numbers";

/** The longest scale bar, in pixels. */
const BAR = 90;

/** Appears after some milliseconds. Most work ends, and most remarks are overtaken, before anyone could read them. */
function Late({ delay, children }: { delay: number; children: ReactElement }): ReactElement | null {
  const [isDue, setIsDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsDue(true), delay);
    return () => clearTimeout(timer);
  }, [delay]);
  return isDue ? children : null;
}

/** Says why the picture is not the document's, and lets long work be stopped. */
export function Notice({ remark, problem }: { remark: Report["remark"]; problem?: string }): ReactElement | null {
  const [engine, { state, error }, ofView] = [useEngine(), usePreviewStatus(), useSignal(remark)];
  const text = error ? (state === "empty" ? "No preview until the stack loads" : "Showing the last good preview") : (ofView ?? problem);
  if (state === "stopped") {
    return (
      <div className="preview-notice" role="status">
        Stopped
        <button onClick={() => engine.resume()}><Play /> Resume</button>
      </div>
    );
  }
  if (state === "working") {
    return (
      <Late key="working" delay={600}>
        <div className="preview-notice" role="status">
          Computing…
          <button onClick={() => engine.stop()}><Square /> Stop</button>
        </div>
      </Late>
    );
  }
  if (!text) return null;
  return (
    <Late key="remark" delay={150}>
      <div className="preview-notice preview-remark" role="status">{text}</div>
    </Late>
  );
}

export function ScaleBar({ camera }: { camera: Signal<Camera> }): ReactElement {
  const { step } = useSignal(camera);
  const length = roundLength(BAR * step);
  return (
    <div className="preview-scale" title="World units">
      <span style={{ width: length / step }} />
      {length.toLocaleString("en", { maximumSignificantDigits: 1 })}
    </div>
  );
}

export function Readout({ reading }: { reading: Report["reading"] }): ReactElement | null {
  const sample = useSignal(reading);
  if (!sample) return null;
  return (
    <div className="preview-readout">
      {sample.place.map(([name, value]) => (
        <span key={name}><i>{name}</i> {value}</span>
      ))}
      <output aria-label="Value under the pointer" aria-live="off">{formatFloat(sample.value)}</output>
    </div>
  );
}
