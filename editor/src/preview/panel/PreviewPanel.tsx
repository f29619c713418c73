import { Minus, Plus, Scan } from "lucide-react";
import { memo, useEffect, useMemo, useState, type ReactElement } from "react";
import { useEngine, useSignal } from "../hooks";
import { Priority } from "../pool";
import type { Survey } from "../protocol";
import { keyOf, Signal } from "../signal";
import { zoomed, type Camera } from "../space";
import { Report } from "../view";
import { CenterRow, ModeTabs, SectionRow, StyleRow } from "./controls";
import { Histogram } from "./Histogram";
import { lookOf, type Choices } from "./look";
import { Notice, Readout, ScaleBar } from "./overlays";
import { Stage } from "./Stage";

/** The main view of a node, or of the file's first output. */
export const PreviewPanel = memo(function PreviewPanel({ node }: { node?: string }): ReactElement {
  const engine = useEngine();
  const [document, output] = [useSignal(engine.document), useSignal(engine.output)];
  return (
    <section className="preview-panel" aria-label="Preview">
      <DocumentPanel key={document} node={node ?? output} />
    </section>
  );
});

/** Remembers the cameras and the choices of one document. */
function DocumentPanel({ node: wanted }: { node: string | undefined }): ReactElement {
  const engine = useEngine();
  const [report] = useState(() => new Report());
  const [cameras] = useState(() => new Map<string, Signal<Camera>>());
  const [choices, setChoices] = useState<ReadonlyMap<string, Choices>>(new Map());
  const finding = useSignal(engine.surveys.of(wanted ?? ""));
  useEffect(() => {
    if (wanted !== undefined) return engine.serve((revision) => engine.surveys.tasks(wanted, revision, Priority.firstPicture));
  }, [engine, wanted]);
  // The last node stays while the next is surveyed, so that the panel does not flash.
  const [shown, setShown] = useState<{ node: string; survey: Survey }>();
  if (wanted !== undefined && finding.survey && finding.survey !== shown?.survey) setShown({ node: wanted, survey: finding.survey });

  const problem = finding.survey ? undefined : finding.problem;
  const notice = <Notice remark={report.remark} problem={problem?.message} />;
  if (wanted === undefined || !shown || problem) {
    return (
      <>
        <header className="preview-row"><h2>{wanted ?? "Preview"}</h2></header>
        <div className="preview-stage">{notice}</div>
      </>
    );
  }
  const { node, survey } = shown;
  // Nodes that are framed alike share a camera, so that they can be compared at one place.
  const framing = keyOf(survey.camera);
  const camera = cameras.get(framing) ?? new Signal(survey.camera);
  cameras.set(framing, camera);
  return (
    <NodePanel
      {...{ node, survey, camera, report, notice }}
      choices={choices.get(node)}
      choose={(more) => setChoices(new Map(choices).set(node, { ...choices.get(node), ...more }))}
      reset={() => {
        setChoices(new Map(choices).set(node, { mode: choices.get(node)?.mode }));
        cameras.clear();
        engine.surveys.clear();
        engine.wake();
      }}
    />
  );
}

interface NodePanelProps {
  node: string;
  survey: Survey;
  camera: Signal<Camera>;
  report: Report;
  notice: ReactElement;
  choices?: Choices;
  choose: (choices: Choices) => void;
  reset: () => void;
}

function NodePanel({ node, survey, camera, report, notice, choices, choose, reset }: NodePanelProps): ReactElement {
  const look = useMemo(() => lookOf(survey, choices ?? {}), [survey, choices]);
  const subject = useMemo(() => ({ node, section: look.section, style: look.style, camera }), [node, look, camera]);
  const { mode, section, style } = look;
  const zoom = (factor: number): void => camera.set(zoomed(section, camera.get(), factor));
  const isWholeGlobe = section.plane === "globe" && mode !== "map";
  return (
    <>
      <header className="preview-row">
        <h2 title={node}>{node}</h2>
        <ModeTabs look={look} choose={choose} />
      </header>
      <div className="preview-stage">
        <Stage key={keyOf(node, mode, section.plane)} mode={mode} subject={subject} report={report} />
        <div className="preview-zoom">
          <button className="icon" title="Zoom in" aria-label="Zoom the preview in" disabled={isWholeGlobe} onClick={() => zoom(2)}><Plus /></button>
          <button className="icon" title="Zoom out" aria-label="Zoom the preview out" disabled={isWholeGlobe} onClick={() => zoom(0.5)}><Minus /></button>
          <button className="icon" title="Fit the place, scale and colours to the stack" aria-label="Reset the preview" onClick={reset}><Scan /></button>
        </div>
        {mode === "map" && <ScaleBar camera={camera} />}
        <Readout reading={report.reading} />
        {notice}
      </div>
      <footer>
        <Histogram samples={report.samples} style={style} onRange={(range) => choose({ range })} />
        {mode !== "mesh" && <StyleRow look={look} choose={choose} />}
        {mode !== "mesh" && <SectionRow look={look} choose={choose} survey={survey} camera={camera} />}
        <CenterRow look={look} camera={camera} />
      </footer>
    </>
  );
}
