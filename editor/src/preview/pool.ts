// The workers. There is no queue: a free worker gets the most urgent task that is wanted now, so stale work never starts.
import type { Files, Problem } from "noiseloom";
import type { Job, Kind, Reply, Request, Result, Revision } from "./protocol";

/** Lower runs first. From `background` on, a task waits until the main view is complete. */
export const Priority = { firstPicture: 0, check: 1, detail: 2, background: 3, alone: 4 } as const;

export interface Task<K extends Kind = Kind> {
  /** Equal for tasks that would do the same work. */
  key: string;
  priority: number;
  job: Job<K>;
  revision: Revision;
  onResult(result: Result<K>): void;
  onProblem(problem: Problem): void;
}

/** Gives a task's callback the result type of its job. */
export function task<K extends Kind>(it: Task<K> & { job: { kind: K } }): Task {
  return it as unknown as Task;
}

/** Lists tasks, the most urgent first, until their results have come. */
export type Tasks = () => Iterable<Task>;

interface Slot {
  worker: Worker;
  isReady: boolean;
  running?: { task: Task; since: number };
  revision?: Revision;
  files?: Files;
}

/** In milliseconds. Work that nobody wants may run this long, since a new worker takes time to start too. */
const PATIENCE = 300;
const SIZE = Math.min(Math.max(navigator.hardwareConcurrency - 1, 2), 6);

export class Pool {
  private slots: Slot[] = [];
  private watchdog?: ReturnType<typeof setInterval>;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly wanted: () => Iterable<Tasks>,
    private readonly onChange: () => void,
    /** Called if a worker cannot start, as when the site has gone away. */
    private readonly onFailure: () => void,
  ) {}

  /** Whether the user is waiting for something. Short tasks in the background do not count. */
  get isBusy(): boolean {
    return this.slots.some(({ isReady, running }) =>
      running ? running.task.priority < Priority.background || isOverdue(running.since) : !isReady,
    );
  }

  /** Gives each free worker a task, of at least the urgency `least`. */
  fill(least: number): void {
    while (this.slots.length < SIZE) this.slots.push(this.spawn());
    for (const slot of this.slots) {
      if (!slot.isReady || slot.running) continue;
      const next = this.nextTask();
      if (!next || next.priority > least) break;
      this.start(slot, next);
    }
    if (this.slots.some((slot) => slot.running)) this.watchdog ??= setInterval(() => this.dropStale(), PATIENCE / 2);
    else this.stopWatching();
  }

  /** Ends all work at once. `fill` starts new workers. */
  stop(): void {
    for (const { worker } of this.slots.splice(0)) worker.terminate();
    this.stopWatching();
  }

  private stopWatching(): void {
    clearInterval(this.watchdog);
    this.watchdog = undefined;
  }

  private nextTask(): Task | undefined {
    const running = this.slots.flatMap((slot) => (slot.running ? [slot.running.task] : []));
    let best: Task | undefined;
    for (const tasks of this.wanted()) {
      for (const candidate of tasks()) {
        if (running.some(({ key }) => key === candidate.key)) continue;
        if (!best || candidate.priority < best.priority) best = candidate;
        break;
      }
    }
    if (!best || best.priority < Priority.background) return best;
    if (best.priority === Priority.alone) return running.length === 0 ? best : undefined;
    // One worker stays free for the next edit.
    const hasRoom = running.length < SIZE - 1 && running.every(({ priority }) => priority >= Priority.background);
    return hasRoom ? best : undefined;
  }

  private start(slot: Slot, task: Task): void {
    const { files, ...revision } = task.revision;
    const request: Request = {
      job: task.job,
      revision: slot.revision === task.revision ? undefined : revision,
      files: slot.files === files ? undefined : files,
    };
    slot.worker.postMessage(request);
    Object.assign(slot, { running: { task, since: performance.now() }, revision: task.revision, files });
  }

  private spawn(): Slot {
    const worker = new Worker(new URL("./worker/main.ts", import.meta.url), { type: "module" });
    const slot: Slot = { worker, isReady: false };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(slot, data);
    worker.onerror = this.onFailure;
    worker.postMessage({ module: this.module } satisfies Request);
    return slot;
  }

  private receive(slot: Slot, reply: Reply): void {
    if (!this.slots.includes(slot)) return;
    const task = slot.running?.task;
    Object.assign(slot, { isReady: true, running: undefined });
    if ("result" in reply) task?.onResult(reply.result);
    if ("problem" in reply) {
      if (reply.hasCrashed) this.retire(slot);
      task?.onProblem(reply.problem);
    }
    this.onChange();
  }

  private retire(slot: Slot): void {
    slot.worker.terminate();
    this.slots = this.slots.filter((other) => other !== slot);
  }

  /** The library cannot be interrupted, so a worker that is lost in stale work is replaced. */
  private dropStale(): void {
    const overdue = this.slots.filter(({ running }) => running && isOverdue(running.since));
    if (overdue.length === 0) return;
    const keys = new Set([...this.wanted()].flatMap((tasks) => [...tasks()].map(({ key }) => key)));
    for (const slot of overdue) if (!keys.has(slot.running?.task.key ?? "")) this.retire(slot);
    this.onChange();
  }
}

function isOverdue(since: number): boolean {
  return performance.now() - since > PATIENCE;
}
