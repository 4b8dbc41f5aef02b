import { matches, type Target } from './target.ts';

/** On `trial` the cohort is still rolled back, but its work runs. */
export type HoldState = 'halted' | 'trial' | 'none';

interface Hold {
  state: HoldState;
  since: number;
  /** What the change that gave it this state applied to. */
  target: Target;
}

/** The rollbacks of a mock ledger, as the changes that were made to them. */
export class MockHolds {
  readonly #changes: Hold[] = [];

  /** `trial` changes only what is halted. */
  set(target: Target, state: HoldState): void {
    this.#changes.push({ target, state, since: Date.now() });
  }

  of(subject: Target): Hold {
    let hold: Hold = { state: 'none', since: 0, target: {} };
    for (const change of this.#changes) {
      const applies = change.state !== 'trial' || hold.state === 'halted';
      if (applies && matches(change.target, subject)) hold = change;
    }
    return hold;
  }

  /** Whether the cohort has one of these states in any job. With no cohort, whether any cohort has. */
  hasState(cohort: string | undefined, ...states: HoldState[]): boolean {
    return this.#changes.some(({ target }) =>
      states.includes(this.of({ ...target, cohort: cohort ?? target.cohort }).state),
    );
  }

  /** The cohorts that a change has named. */
  get cohorts(): string[] {
    return this.#changes.flatMap(({ target }) => target.cohort ?? []);
  }
}
