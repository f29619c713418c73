import { Priority, task, type Task } from "./pool";
import type { Revision } from "./protocol";
import { Signal } from "./signal";
import type { Surveys } from "./surveys";

/** Milliseconds without a change before timing starts, so that it never competes with a slider. */
const QUIET = 600;

interface Round {
  fingerprint: string;
  hasBegun: boolean;
  /** The nodes still to time, once they are known. */
  waiting?: string[];
  times: Map<string, number>;
}

/** Times the nodes of the first output, one at a time and only when nothing else runs. */
export class TimeShares {
  /** From 0 to 1 for each node. They add up to 1. */
  readonly shares = new Signal<ReadonlyMap<string, number>>(new Map());
  private round?: Round;
  private rounds = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly surveys: Surveys,
    private readonly output: Signal<string | undefined>,
    private readonly wake: () => void,
  ) {}

  clear(): void {
    this.round = undefined;
    this.shares.set(new Map());
  }

  /** Times again if the output now computes something else, or its nodes have other names. */
  follow(fingerprint: string): void {
    if (this.round?.fingerprint === fingerprint) return;
    const round: Round = { fingerprint, hasBegun: false, times: new Map() };
    this.round = round;
    this.rounds++;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      round.hasBegun = true;
      this.wake();
    }, QUIET);
  }

  *tasks(revision: Revision): Iterable<Task> {
    const [round, output] = [this.round, this.output.get()];
    if (!round?.hasBegun || output === undefined) return;
    const ofOutput = this.surveys.of(output).get().survey;
    if (!ofOutput) return yield* this.surveys.tasks(output, revision, Priority.background);

    const node = round.waiting?.at(-1);
    const common = { key: `time ${this.rounds} ${node}`, priority: Priority.alone, revision };
    if (!round.waiting) {
      yield task<"ancestry">({
        ...common,
        job: { kind: "ancestry", node: output },
        onResult: (nodes) => (round.waiting = nodes),
        onProblem: () => (round.waiting = []),
      });
    } else if (node !== undefined) {
      yield task<"time">({
        ...common,
        job: { kind: "time", node, ofOutput },
        onResult: (time) => this.record(round, node, time),
        onProblem: () => this.record(round, node, 0),
      });
    }
  }

  private record(round: Round, node: string, time: number): void {
    round.times.set(node, time);
    round.waiting?.pop();
    if (round !== this.round || round.waiting?.length) return;
    const total = [...round.times.values()].reduce((sum, each) => sum + each, 0);
    this.shares.set(new Map([...round.times].map(([name, each]) => [name, total > 0 ? each / total : 0])));
  }
}
