import { init, type Problem } from "noiseloom";
import { Pool, Priority, task, type Task, type Tasks } from "./pool";
import type { PreviewSettings, PreviewSource, Revision } from "./protocol";
import { isSame, Signal } from "./signal";
import { Surveys } from "./surveys";
import { TimeShares } from "./timeShares";

export interface PreviewStatus {
  state: "empty" | "working" | "ready" | "stopped";
  /** Why the latest text does not load or compile. The previews then show the last one that did. */
  error?: Problem;
}

/** Lists what a view still needs of a revision, the most urgent first. */
export type Client = (revision: Revision) => Iterable<Task>;

/** How many revisions are kept to fall back on while their checks are outstanding. */
const UNCHECKED = 32;
/** The most milliseconds that work waits for a frame. A hidden page has none. */
const FRAME_WAIT = 40;

/** Holds the document, and has workers compute what the mounted previews need of it. */
export class PreviewEngine {
  /** The file's first output. */
  readonly output = new Signal<string | undefined>(undefined);
  /** Counts the documents that were opened. */
  readonly document = new Signal(0);
  readonly surveys = new Surveys(this.output);
  readonly timeShares = new TimeShares(this.surveys, this.output, () => this.wake());
  /** The main view sets this while it is mounted. */
  capture?: () => HTMLCanvasElement;

  private readonly statuses = new Signal<PreviewStatus>({ state: "empty" });
  private readonly clients = new Set<Client>([(it) => this.checks(it), (it) => this.timeShares.tasks(it)]);
  private readonly errands = new Set<Tasks>();
  private pool?: Pool;
  private latest?: Revision;
  /** Those not known to be broken, oldest first. Previews start on the last without waiting for its check. */
  private candidates: Revision[] = [];
  private checked?: Revision;
  private error?: Problem;
  private isStopped = false;
  private isWaking = false;
  private frameWait?: ReturnType<typeof setTimeout>;

  /** `module` is what the binding's `init` gave, if the page has called it. */
  constructor(module: WebAssembly.Module | Promise<WebAssembly.Module> = init()) {
    void Promise.resolve(module).then((compiled) => {
      this.pool = new Pool(compiled, () => this.wanted(), () => this.wake(), () => this.stop());
      this.wake();
    });
  }

  get status(): PreviewStatus {
    return this.statuses.get();
  }

  readonly subscribe = this.statuses.subscribe;

  /** Shows another document, framed afresh. */
  open(source: PreviewSource, settings: PreviewSettings = {}): void {
    this.candidates = [];
    this.error = undefined;
    this.surveys.clear();
    this.timeShares.clear();
    this.output.set(undefined);
    this.push(source, settings);
    this.document.set(this.document.get() + 1);
  }

  /** Shows an edit. It is cheap enough for each move of a slider. */
  update(source: PreviewSource, settings: PreviewSettings = {}): void {
    const { latest } = this;
    if (latest?.text === source.text && latest.files === source.files && isSame(latest.settings, settings)) return;
    this.push(source, settings);
  }

  /** Ends all work until `resume` or the next edit. */
  stop(): void {
    this.isStopped = true;
    this.pool?.stop();
    this.report();
  }

  resume(): void {
    this.isStopped = false;
    this.wake();
  }

  dispose(): void {
    this.clients.clear();
    this.stop();
  }

  /** What the main view shows, once that is complete or stopped. */
  async exportPng(): Promise<Blob> {
    while (this.status.state === "working") await this.statuses.change();
    const canvas = this.capture?.();
    const blob = canvas && (await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve)));
    if (!blob) throw new Error("There is no preview to export yet.");
    return blob;
  }

  /** Serves a client until the returned function is called. */
  serve(client: Client): () => void {
    this.clients.add(client);
    this.wake();
    return () => this.clients.delete(client);
  }

  /** Like `serve`, for tasks on other stacks than the document. */
  serveApart(tasks: Tasks): () => void {
    this.errands.add(tasks);
    this.wake();
    return () => this.errands.delete(tasks);
  }

  /** Tells the engine that a client may need something new. */
  wake(): void {
    if (this.isWaking) return;
    this.isWaking = true;
    queueMicrotask(() => {
      this.isWaking = false;
      this.run();
    });
  }

  /** Starts only first pictures until the next frame is out. With few cores, more work would delay that frame. */
  yieldToFrame(): void {
    if (this.frameWait !== undefined) return;
    const goOn = (): void => {
      if (this.frameWait !== timer) return;
      this.frameWait = undefined;
      this.wake();
    };
    const timer = (this.frameWait = setTimeout(goOn, FRAME_WAIT));
    requestAnimationFrame(() => setTimeout(goOn));
  }

  private run(): void {
    if (!this.isStopped) this.pool?.fill(this.frameWait === undefined ? Priority.alone : Priority.firstPicture);
    this.report();
  }

  private push({ text, files }: PreviewSource, settings: PreviewSettings): void {
    this.latest = { id: (this.latest?.id ?? 0) + 1, text, files, settings };
    // The first is the last that was found good.
    if (this.candidates.push(this.latest) > UNCHECKED) this.candidates.splice(1, 1);
    this.isStopped = false;
    // At once, so that the workers compute while the page renders the edit.
    this.run();
  }

  private wanted(): Tasks[] {
    const revision = this.candidates.at(-1);
    return [...(revision ? [...this.clients].map((client) => () => client(revision)) : []), ...this.errands];
  }

  private *checks(revision: Revision): Iterable<Task> {
    if (this.checked === revision) return;
    yield task<"check">({
      key: `check ${revision.id}`,
      priority: Priority.check,
      job: { kind: "check" },
      revision,
      onResult: ({ output, fingerprint }) => {
        if (!this.candidates.includes(revision)) return;
        this.candidates = this.candidates.filter(({ id }) => id >= revision.id);
        this.checked = revision;
        if (revision === this.latest) this.error = undefined;
        this.output.set(output);
        this.timeShares.follow(fingerprint);
      },
      onProblem: (problem) => {
        this.candidates = this.candidates.filter((other) => other !== revision);
        if (revision === this.latest) this.error = problem;
      },
    });
  }

  private report(): void {
    const state = this.state();
    if (state !== this.status.state || this.error !== this.status.error) this.statuses.set({ state, error: this.error });
  }

  private state(): PreviewStatus["state"] {
    if (this.isStopped) return "stopped";
    if (this.candidates.length === 0) return "empty";
    return !this.pool || this.pool.isBusy || this.frameWait !== undefined ? "working" : "ready";
  }
}
