import { memo, useEffect, useRef, type ReactElement } from "react";
import type { PreviewEngine } from "./engine";
import { useEngine, useSignal } from "./hooks";
import { paint } from "./paint";
import { Priority, task, type Task } from "./pool";
import type { Revision, Survey } from "./protocol";
import { gridAround } from "./space";

const SIDE = 64;
/** The width that a thumbnail shows, in pixels of the main view. */
const WIDTH = 256;

/** Keeps a canvas in step with a node. */
class ThumbnailClient {
  private done?: { revision: Revision; survey: Survey; identity?: string };

  constructor(
    private readonly engine: PreviewEngine,
    private readonly node: string,
    private readonly canvas: HTMLCanvasElement,
  ) {}

  *tasks(revision: Revision): Iterable<Task> {
    const { node, done, engine } = this;
    const surveying = [...engine.surveys.tasks(node, revision, Priority.background)];
    if (surveying.length > 0) return yield* surveying;
    const { survey, problem } = engine.surveys.of(node).get();
    if (!survey || problem || (done?.revision === revision && done.survey === survey)) return;

    const { section, camera, style } = survey;
    const grid = gridAround(section, camera, WIDTH, SIDE);
    yield task<"grid">({
      key: `thumbnail ${revision.id} ${node}`,
      priority: Priority.background,
      job: { kind: "grid", node, section, grid, known: done?.survey === survey ? done.identity : undefined },
      revision,
      onResult: ({ identity, values }) => {
        if (this.done && this.done.revision.id > revision.id) return;
        this.done = { revision, survey, identity };
        if (values) this.canvas.getContext("2d", { willReadFrequently: true })?.putImageData(paint(grid, values, style), 0, 0);
      },
      onProblem: () => (this.done = { revision, survey }),
    });
  }
}

/** A small map of a node. It is computed only while it is on the screen. */
export const Thumbnail = memo(function Thumbnail({ node, className = "" }: { node: string; className?: string }): ReactElement {
  const engine = useEngine();
  const document = useSignal(engine.document);
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (!ref.current) return;
    const client = new ThumbnailClient(engine, node, ref.current);
    let leave: (() => void) | undefined;
    const observer = new IntersectionObserver((entries) => {
      leave?.();
      leave = entries.at(-1)?.isIntersecting ? engine.serve((revision) => client.tasks(revision)) : undefined;
    });
    observer.observe(ref.current);
    return () => {
      observer.disconnect();
      leave?.();
    };
  }, [engine, node, document]);
  return <canvas key={document} ref={ref} className={`preview-thumbnail ${className}`} width={SIDE} height={SIDE} role="img" aria-label={`Thumbnail of ${node}`} />;
});
