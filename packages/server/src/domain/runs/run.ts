import { RUN_STATES, type RunState } from '@runledger/rules';
import { type Instant, iso, parseInstant } from '../shared/instant.ts';
import { parseName } from '../shared/limits.ts';
import { badInput } from '../shared/refusal.ts';
import type { Counts } from './counts.ts';

export { RUN_STATES, type RunState };

/** Why a run is not required. */
export type Excuse =
  | 'SKIPPED'
  | 'PAUSED'
  | 'OPTIONAL_WINDOW'
  | 'ROLLED_BACK'
  | 'REMOVED'
  | 'RESCHEDULED'
  | 'SUPERSEDED'
  | 'UNUSED'
  | 'PREDATES_JOB';

export interface RunKey {
  readonly job: string;
  readonly cohort: string;
  readonly window: Instant;
}

/** `deriveRun` sets the fields that depend on the run's attempts. */
export interface Run extends RunKey {
  readonly id: string;
  /** When the run starts accepting reports: a little early, for workers whose clocks are fast. */
  readonly opensAt: Instant;
  readonly deadline: Instant;
  readonly policyVersion: number;
  /** On a `within` schedule: whether work or an announcement opened it, and not its due time. */
  readonly early: boolean;
  /** Increases whenever the run's evidence changes. */
  readonly version: number;
  readonly state: RunState;
  readonly excuse: Excuse | null;
  /** Set for as long as a skip excuses the run. */
  readonly skipCode: string | null;
  /** Whether it was skipped without an attempt, as an operator does for a holiday. */
  readonly waived: boolean;
  readonly revision: string | null;
  readonly snapshot: string | null;
  readonly pinnedRevision: string | null;
  readonly pinnedSnapshot: string | null;
  readonly atLeast: Counts | null;
  readonly startedAt: Instant | null;
  readonly finishedAt: Instant | null;
  readonly counts: Counts | null;
  readonly errorCode: string | null;
  readonly attemptCount: number;
  /** How many of those were skipped for another replica, were cancelled, or ran the fallback. */
  readonly unusedAttempts: number;
  readonly refusedStarts: number;
  readonly appliedTwice: boolean;
  /** What became of its fallback, if it had one. Its other fields describe only the work. */
  readonly fallbackState: Exclude<RunState, 'SCHEDULED'> | null;
  /** How long after the deadline its decision waits for an outcome that may be in flight. */
  readonly reportWait: number;
  readonly decided: boolean;
  /**
   * Whether the SLO's rollups leave this run out, although they have passed its window. The store
   * maintains this flag.
   */
  readonly setAside: boolean;
}

export const runId = ({ job, cohort, window }: RunKey): string => `${job}/${cohort}/${iso(window)}`;

export function parseRunId(id: string): RunKey {
  const [job, cohort, window, ...rest] = id.split('/');
  if (job === undefined || cohort === undefined || window === undefined || rest.length > 0) {
    throw badInput('A run id is job/cohort/window, as in backup/default/2026-06-01T02:00:00.000Z.');
  }
  return {
    job: parseName('job', job),
    cohort: parseName('cohort', cohort),
    window: parseInstant(window),
  };
}

/**
 * SKIPPED and UNUSED follow from a run's attempts, so a later attempt can take them away. They are
 * its excuse only if it is given no other.
 */
export function excuseOf(run: Run, given: Excuse | null): Excuse | null {
  if (given !== null && given !== 'SKIPPED' && given !== 'UNUSED') return given;
  if (run.skipCode !== null) return 'SKIPPED';
  const isUnused = run.attemptCount > 0 && run.unusedAttempts === run.attemptCount;
  return run.early && isUnused && run.fallbackState === null ? 'UNUSED' : null;
}

export function withExcuse(run: Run, given: Excuse | null): Run {
  const excuse = excuseOf(run, given);
  return run.excuse === excuse ? run : { ...run, excuse, version: run.version + 1 };
}

/** Whether its work or its fallback has succeeded. */
export const hasBeenServed = ({ state, fallbackState }: Run): boolean =>
  state === 'SUCCEEDED' || fallbackState === 'SUCCEEDED';

/** The state that the API shows. An excused run that never started is shown as SKIPPED. */
export const shownState = (run: Run): RunState =>
  run.state === 'SCHEDULED' && run.excuse !== null ? 'SKIPPED' : run.state;
