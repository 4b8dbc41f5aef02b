export const RUN_STATES = [
  'SCHEDULED',
  'RUNNING',
  'SUCCEEDED',
  'FAILED',
  'UNCERTAIN',
  'SKIPPED',
] as const;
export type RunState = (typeof RUN_STATES)[number];

export type Finding = 'NOT_STARTED' | 'UNFINISHED' | 'FAILED' | 'FINISHED_LATE';

/** What the ledger knows of how a run went. All times are in milliseconds since 1970. */
export interface Progress {
  readonly state: RunState;
  readonly errorCode: string | null;
  readonly startedAt: number | null;
  readonly finishedAt: number | null;
  readonly deadline: number;
}

type Outcome = Pick<Progress, 'state' | 'errorCode'>;

export interface RunFacts extends Progress {
  readonly window: number;
  readonly excuse: string | null;
}

const FINDINGS: Record<RunState, Finding> = {
  SCHEDULED: 'NOT_STARTED',
  SKIPPED: 'NOT_STARTED',
  RUNNING: 'UNFINISHED',
  UNCERTAIN: 'UNFINISHED',
  FAILED: 'FAILED',
  SUCCEEDED: 'FINISHED_LATE',
};

/** The ledger gives these codes to an attempt that is uncertain although its worker said nothing. */
const LEDGER_CODES: readonly (string | null)[] = ['LEASE_EXPIRED', 'LOST_IN_RESTORE'];

export const isOnTime = ({ state, finishedAt, deadline }: Progress): boolean =>
  state === 'SUCCEEDED' && finishedAt !== null && finishedAt <= deadline;

export const isBreach = (run: RunFacts, now: number): boolean =>
  now >= run.deadline && !isOnTime(run) && run.excuse === null;

/** What was observed of a breach, not why. */
export const findingOf = ({ state }: Progress): Finding => FINDINGS[state];

/** Whether the worker itself reported a failure or a timeout. */
export const hasReportedFailure = ({ state, errorCode }: Outcome): boolean =>
  state === 'FAILED' || (state === 'UNCERTAIN' && !LEDGER_CODES.includes(errorCode));

/** Whether the worker has reported no outcome: it never started, is running, or its lease lapsed. */
export const isSilent = (run: Outcome): boolean =>
  run.state !== 'SUCCEEDED' && !hasReportedFailure(run);
