import { matches, type Target } from './target.ts';

type HoldState = 'halted' | 'none';

/** The rollbacks of a mock ledger. The newest change that matches a job and cohort applies. */
export class MockHolds {
  readonly #newestFirst: { target: Target; state: HoldState }[] = [];

  set(target: Target, state: HoldState): void {
    this.#newestFirst.unshift({ target, state });
  }

  stateOf(subject: Target): HoldState {
    return this.#newestFirst.find(({ target }) => matches(target, subject))?.state ?? 'none';
  }

  /** Whether the cohort is rolled back in any job. With no cohort, whether any cohort is. */
  isRolledBack(cohort: string | undefined): boolean {
    return this.#newestFirst.some(
      ({ target }) => this.stateOf({ ...target, cohort: cohort ?? target.cohort }) !== 'none',
    );
  }
}
