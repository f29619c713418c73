const MOST_STEPS = 500;

/** The states before and after the present one. Immutable. */
export class History<State> {
  constructor(
    readonly past: readonly State[] = [],
    readonly future: readonly State[] = [],
    private readonly gesture?: symbol,
  ) {}

  /** Notes a change away from `before`. Changes in a row of one gesture, such as a drag, are one step. */
  record(before: State, gesture?: symbol): History<State> {
    if (gesture && gesture === this.gesture) return this;
    return new History([...this.past.slice(1 - MOST_STEPS), before], [], gesture);
  }

  undo(present: State): [History<State>, State] | undefined {
    const state = this.past.at(-1);
    return state && [new History(this.past.slice(0, -1), [...this.future, present]), state];
  }

  redo(present: State): [History<State>, State] | undefined {
    const state = this.future.at(-1);
    return state && [new History([...this.past, present], this.future.slice(0, -1)), state];
  }
}
