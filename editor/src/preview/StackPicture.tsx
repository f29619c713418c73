import { memo, useEffect, useRef, type ReactElement } from "react";
import { useEngine } from "./hooks";
import { Priority, task } from "./pool";
import type { Geometry, Revision } from "./protocol";
import { FIRST_ORBIT, Renderer } from "./scene/renderer";

const [WIDTH, HEIGHT] = [256, 160];

/** By the text of their stacks. */
const stills = new Map<string, ImageBitmap | ImageData>();
/** One WebGL context serves them all. */
let studio: { canvas: OffscreenCanvas; renderer: Renderer } | undefined;

function photograph(geometry: Geometry, zoom: number): ImageBitmap | ImageData {
  if (!studio) {
    const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
    const gl = canvas.getContext("webgl2");
    if (!gl) return new ImageData(WIDTH, HEIGHT);
    studio = { canvas, renderer: new Renderer(gl) };
  }
  studio.renderer.load(geometry);
  studio.renderer.draw({ ...FIRST_ORBIT, zoom });
  return studio.canvas.transferToImageBitmap();
}

/** A still of another stack than the document, as the main view would first show it. */
export const StackPicture = memo(function StackPicture({ text, className = "" }: { text: string; className?: string }): ReactElement {
  const engine = useEngine();
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const show = (): void => {
      const [still, context] = [stills.get(text), ref.current?.getContext("2d", { willReadFrequently: true })];
      if (still instanceof ImageData) context?.putImageData(still, 0, 0);
      else if (still) context?.drawImage(still, 0, 0);
    };
    if (stills.has(text)) return show();
    const revision: Revision = { id: 0, text, files: {}, settings: {} };
    const errand = task<"still">({
      key: `still ${text}`,
      priority: Priority.detail,
      job: { kind: "still", width: WIDTH, height: HEIGHT },
      revision,
      onResult: (result) => {
        stills.set(text, "image" in result ? result.image : photograph(result.geometry, result.zoom));
        show();
      },
      onProblem: () => stills.set(text, new ImageData(WIDTH, HEIGHT)),
    });
    return engine.serveApart(() => (stills.has(text) ? [] : [errand]));
  }, [engine, text]);
  return <canvas ref={ref} className={`preview-still ${className}`} width={WIDTH} height={HEIGHT} aria-hidden />;
});
