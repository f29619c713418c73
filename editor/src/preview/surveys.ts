import type { Problem } from "noiseloom";
import { Priority, task, type Task } from "./pool";
import type { Revision, Survey } from "./protocol";
import { isSame, Signal } from "./signal";

export interface Finding {
  /** The last one that succeeded. */
  survey?: Survey;
  problem?: Problem;
}

interface Entry {
  finding: Signal<Finding>;
  /** The id of the revision that was surveyed. */
  revision: number;
  basis?: string;
}

/** The default look of each node, which the main view and the thumbnails share. */
export class Surveys {
  private readonly entries = new Map<string, Entry>();
  /** Rises when surveys are forgotten, so that those under way are dropped. */
  private epoch = 0;

  constructor(private readonly output: Signal<string | undefined>) {}

  of(node: string): Signal<Finding> {
    return this.entry(node).finding;
  }

  clear(): void {
    this.epoch++;
    for (const entry of this.entries.values()) {
      [entry.revision, entry.basis] = [0, undefined];
      entry.finding.set({});
    }
  }

  /** A node's first survey has `priority`. Later ones only adjust its look, and can wait. */
  *tasks(node: string, revision: Revision, priority: number): Iterable<Task> {
    const [entry, output, epoch] = [this.entry(node), this.output.get(), this.epoch];
    if (entry.revision === revision.id || output === undefined) return;
    // Nodes are framed like the output where that suits them, so that their pictures can be compared.
    if (node !== output && this.entry(output).revision === 0) return yield* this.tasks(output, revision, priority);
    const previous = entry.finding.get().survey;
    const ofOutput = node === output ? undefined : this.of(output).get().survey;
    const record = (finding: Finding, basis?: string): void => {
      if (epoch !== this.epoch) return;
      [entry.revision, entry.basis] = [revision.id, basis];
      if (!isSame(finding, entry.finding.get())) entry.finding.set(finding);
    };
    yield task<"survey">({
      key: `survey ${epoch} ${revision.id} ${node}`,
      priority: previous ? Priority.background : priority,
      job: { kind: "survey", node, previous, ofOutput, known: entry.basis },
      revision,
      onResult: ({ survey = previous, basis }) => record({ survey }, basis),
      onProblem: (problem) => record({ survey: previous, problem }),
    });
  }

  private entry(node: string): Entry {
    const entry = this.entries.get(node) ?? { finding: new Signal<Finding>({}), revision: 0 };
    this.entries.set(node, entry);
    return entry;
  }
}
