import type { PreviewEngine } from "../engine";
import { Priority, task, type Task } from "../pool";
import type { Geometry, Mode, Revision } from "../protocol";
import { keyOf } from "../signal";
import { clamp, panned } from "../space";
import { View, type Gesture, type Report, type Subject } from "../view";
import { FIRST_ORBIT, Renderer } from "./renderer";

type SceneKind = Exclude<Mode, "map">;

/** Cells along a side, of the coarse and of the full surface. */
const DETAILS: Record<SceneKind, readonly [coarse: number, full: number]> = { heightfield: [64, 256], mesh: [32, 128] };
const RADIANS_PER_PIXEL = 0.008;

interface Shown {
  /** All that shapes the surface but the node's values. */
  shape: string;
  identity: string;
  revision: Revision;
  order: number;
  isFull: boolean;
  geometry: Geometry;
}

/** A heightfield or a mesh, to orbit around. */
export class SceneView extends View {
  private orbit = FIRST_ORBIT;
  private renderer?: Renderer;
  private shown?: Shown;
  private loaded?: Geometry;
  private revision?: Revision;
  private requests = 0;
  private readonly gl: WebGL2RenderingContext | null;

  constructor(private readonly kind: SceneKind, engine: PreviewEngine, canvas: HTMLCanvasElement, report: Report, subject: Subject) {
    super(engine, canvas, report, subject);
    this.gl = canvas.getContext("webgl2");
    if (!this.gl) report.remark.set("3D views need WebGL 2, which this browser has turned off.");
    // Handling the loss of a context asks the browser to restore it.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = this.loaded = undefined;
      this.redraw();
    });
  }

  drag({ right, down, isAlternate }: Gesture): void {
    const { turn, tilt, zoom } = this.orbit;
    if (isAlternate) {
      const { section, camera } = this.subject;
      const [cos, sin] = [Math.cos(turn) / zoom, Math.sin(turn) / zoom];
      const ground = this.kind === "mesh" ? { ...section, plane: "xz" as const } : section;
      return camera.set(panned(ground, camera.get(), -right * cos - down * sin, right * sin - down * cos));
    }
    this.orbit = { turn: turn - right * RADIANS_PER_PIXEL, tilt: clamp(tilt + down * RADIANS_PER_PIXEL, -1.5, 1.5), zoom };
    this.redraw();
  }

  zoom(factor: number): void {
    this.orbit = { ...this.orbit, zoom: clamp(this.orbit.zoom * factor, 0.4, 8) };
    this.redraw();
  }

  point(): void {
    // Only a map has a value under the pointer.
  }

  override dispose(): void {
    super.dispose();
    // A page may have only a few contexts. The canvas is still in use if React only mounts it again.
    if (!this.canvas.isConnected) this.gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  protected attempt(revision: Revision): string {
    return keyOf(revision.id, this.shape());
  }

  private shape(): string {
    const { section, camera, style } = this.subject;
    return keyOf(section, camera.get(), style);
  }

  protected *tasks(revision: Revision): Iterable<Task> {
    this.revision = revision;
    const [{ node, section, camera, style }, shape, order] = [this.subject, this.shape(), ++this.requests];
    const same = this.shown?.shape === shape ? this.shown : undefined;
    const isFull = same?.revision === revision;
    if (!this.gl || (isFull && same.isFull)) return;
    const [detail, known] = [DETAILS[this.kind][isFull ? 1 : 0], isFull ? undefined : same?.identity];
    yield task<SceneKind>({
      key: `${this.kind} ${revision.id} ${node} ${shape} ${detail}`,
      priority: isFull ? Priority.detail : Priority.firstPicture,
      job: { kind: this.kind, node, section, camera: camera.get(), style, detail, known },
      revision,
      onResult: ({ identity, geometry, values }) => {
        const { shown } = this;
        if (this.isDisposed || (shown && shown.order > order)) return;
        if (geometry) this.shown = { shape, identity, revision, order, isFull, geometry };
        else if (shown && shown === same) Object.assign(shown, { revision, order });
        if (values) this.report.samples.set(values);
        const isEmpty = this.shown?.isFull && this.shown.geometry.indices.length === 0;
        this.report.remark.set(isEmpty ? "There is only air here. A mesh is solid where the value is above 0." : undefined);
        this.redraw();
      },
      onProblem: this.onProblem(revision),
    });
  }

  protected draw(): "none" | "coarse" | "full" {
    const { gl, shown } = this;
    if (!gl || !shown) return "none";
    this.renderer ??= new Renderer(gl);
    if (this.loaded !== shown.geometry) this.renderer.load((this.loaded = shown.geometry));
    this.renderer.draw(this.orbit);
    return shown.revision !== this.revision || shown.shape !== this.shape() ? "none" : shown.isFull ? "full" : "coarse";
  }
}
