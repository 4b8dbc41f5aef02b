import type { JobInput, RunKey, RunState } from '../generated/graphql.ts';
import type { Counts } from '../report/options.ts';

/** What a worker finds when it asks to start. */
export type Scenario = 'success' | 'duplicate' | 'held' | 'halted' | 'uncertain' | 'unreachable';

/** Every field that is given must match. */
export interface Target {
  job?: string | undefined;
  cohort?: string | undefined;
}

/** One attempt, as the ledger heard of it. */
export interface Report {
  job: string;
  cohort: string;
  window: string;
  state: Exclude<RunState, 'SCHEDULED'>;
  revision?: string;
  snapshot?: string;
  counts?: Counts;
  errorCode?: string;
  skipCode?: string;
  willRetry?: boolean;
}

/** What a worker's `verify` found. */
export interface Resolution {
  id: string;
  committed: boolean;
}

export interface MockRun {
  id: string;
  job: string;
  cohort: string;
  window: string;
  state: RunState;
  attempts: number;
  renewals: number;
}

const STATE_BEFORE: Partial<Record<Scenario, RunState>> = {
  duplicate: 'SUCCEEDED',
  held: 'RUNNING',
  uncertain: 'UNCERTAIN',
};

const covers = ({ job, cohort }: Target, subject: Target): boolean =>
  (job === undefined || job === subject.job) && (cohort === undefined || cohort === subject.cohort);

/** All that a mock ledger remembers. */
export class Books {
  /** The window of any report that names none. */
  readonly window = new Date();
  readonly runs = new Map<string, MockRun>();
  /** By attempt key. */
  readonly reports = new Map<string, Report>();
  readonly definitions = new Map<string, JobInput>();
  readonly resolutions: Resolution[] = [];
  readonly #scenarios: { scenario: Scenario; target: Target }[] = [];

  /** The newest scenario wins, and the runs that it covers start over. */
  stage(scenario: Scenario, target: Target): void {
    this.#scenarios.unshift({ scenario, target });
    for (const run of this.runs.values()) if (covers(target, run)) this.runs.delete(run.id);
  }

  scenarioFor(subject: Target): Scenario {
    return this.#scenarios.find(({ target }) => covers(target, subject))?.scenario ?? 'success';
  }

  /** Whether the cohort, or without one any cohort, is halted in some job. */
  halts(cohort: string | undefined): boolean {
    return this.#scenarios.some(
      ({ target }) => this.scenarioFor({ ...target, cohort: cohort ?? target.cohort }) === 'halted',
    );
  }

  runFor(key: RunKey): MockRun {
    const { job } = key;
    const cohort = key.cohort ?? 'default';
    const window = new Date(key.window ?? this.window).toISOString();
    const id = `${job}/${cohort}/${window}`;
    const state = STATE_BEFORE[this.scenarioFor({ job, cohort })] ?? 'SCHEDULED';
    const attempts = state === 'SCHEDULED' ? 0 : 1;
    const run = this.runs.get(id) ?? { id, job, cohort, window, state, attempts, renewals: 0 };
    this.runs.set(id, run);
    return run;
  }
}
