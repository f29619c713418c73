import type { Calls, Reply, Request } from "./worker";

/** The library in a worker of its own. */
export class Library {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private nextId = 0;
  private failure?: string;

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.waiting.get(data.id)?.(data);
      this.waiting.delete(data.id);
    };
    this.worker.onerror = () => {
      this.failure = "The engine did not start. Reload the page.";
      for (const [id, answer] of this.waiting) answer({ id, error: this.failure });
    };
  }

  async call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.failure) throw new Error(this.failure);
    const id = this.nextId++;
    this.worker.postMessage({ id, name, args } satisfies Request);
    const reply = await new Promise<Reply>((resolve) => this.waiting.set(id, resolve));
    if ("error" in reply) throw new Error(reply.error);
    return reply.result as Awaited<ReturnType<Calls[Name]>>;
  }

  /** Ends the worker at once. Calls that are under way never return. */
  stop(): void {
    this.worker.terminate();
  }
}

/** The worker for edits and checks. Compiling may take long, and needs another. */
export const library = new Library();
