// What the map and the 3D views have in common: a canvas that is drawn only after a change.
import type { Problem } from "noiseloom";
import type { PreviewEngine } from "./engine";
import type { Style } from "./paint";
import type { Task } from "./pool";
import type { Revision } from "./protocol";
import { Signal } from "./signal";
import type { Camera, Section } from "./space";

export interface Subject {
  node: string;
  section: Section;
  style: Style;
  camera: Signal<Camera>;
}

export interface Reading {
  /** Each coordinate's name and value. */
  place: [name: string, value: number][];
  value: number;
}

/** What a view tells the panel around it. */
export class Report {
  /** The sample under the pointer. */
  readonly reading = new Signal<Reading | undefined>(undefined);
  /** Values spread evenly over the view. */
  readonly samples = new Signal<ArrayLike<number>>([]);
  /** Why there is no new picture. */
  readonly remark = new Signal<string | undefined>(undefined);
}

export interface Gesture {
  /** In CSS pixels. */
  right: number;
  down: number;
  /** With Shift, or a button other than the first. */
  isAlternate: boolean;
}

export abstract class View {
  /** In CSS pixels. */
  protected width = 0;
  protected height = 0;
  /** The canvas's pixels for each of those. */
  protected density = 1;
  private frame?: number;
  protected isDisposed = false;
  private failure?: string;
  private readonly cleanups: (() => void)[];
  private leaveCamera: () => void;

  constructor(
    protected readonly engine: PreviewEngine,
    protected readonly canvas: HTMLCanvasElement,
    protected readonly report: Report,
    protected subject: Subject,
  ) {
    const observer = new ResizeObserver(() => this.resize());
    observer.observe(canvas);
    this.cleanups = [() => observer.disconnect(), engine.serve((revision) => this.wanted(revision))];
    this.leaveCamera = subject.camera.subscribe(() => this.change());
    engine.capture = () => {
      this.draw();
      return canvas;
    };
  }

  abstract drag(gesture: Gesture): void;
  /** The place is in pixels from the centre. */
  abstract zoom(factor: number, right: number, down: number): void;
  /** The pointer's place in pixels from the centre, if it is over the view. */
  abstract point(place: [right: number, down: number] | undefined): void;
  protected abstract tasks(revision: Revision): Iterable<Task>;
  /** Returns how much of the current picture it could draw, which the canvas then has as `data-picture`. */
  protected abstract draw(): "none" | "coarse" | "full";
  /** Equal while the same tasks would fail again. */
  protected abstract attempt(revision: Revision): string;

  show(subject: Subject): void {
    this.leaveCamera();
    this.subject = subject;
    this.leaveCamera = subject.camera.subscribe(() => this.change());
    this.change();
  }

  dispose(): void {
    for (const cleanup of [...this.cleanups, this.leaveCamera]) cleanup();
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.isDisposed = true;
    this.engine.capture = undefined;
    this.report.reading.set(undefined);
    this.report.remark.set(undefined);
  }

  protected redraw(): void {
    if (this.isDisposed) return;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      this.present();
    });
  }

  protected onProblem(revision: Revision): (problem: Problem) => void {
    const attempt = this.attempt(revision);
    return ({ message }) => {
      this.failure = attempt;
      if (!this.isDisposed) this.report.remark.set(message);
    };
  }

  private wanted(revision: Revision): Iterable<Task> {
    if (this.failure === this.attempt(revision)) return [];
    if (this.failure !== undefined) this.report.remark.set((this.failure = undefined));
    return this.width > 0 && this.height > 0 ? this.tasks(revision) : [];
  }

  private present(): void {
    if (this.width > 0 && this.height > 0) this.canvas.dataset.picture = this.draw();
  }

  private change(): void {
    this.redraw();
    this.engine.wake();
  }

  private resize(): void {
    const { canvas } = this;
    [this.width, this.height, this.density] = [canvas.clientWidth, canvas.clientHeight, Math.min(devicePixelRatio, 2)];
    [canvas.width, canvas.height] = [Math.round(this.width * this.density), Math.round(this.height * this.density)];
    // Resizing clears a canvas, which would flicker until the next frame.
    this.present();
    this.engine.wake();
  }
}
