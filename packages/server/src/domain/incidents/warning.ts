// Trouble that opens an incident, but is no breach or failure of the work, and holds no cohort.
import type { JobVersion } from '../jobs/job.ts';
import { type Attempt, durationOf, endedAt } from '../runs/attempt.ts';
import { usedFallbacks } from '../runs/derive-run.ts';
import type { Run, RunState } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';

export type WarningKind = 'SLOW_START' | 'TOO_FAST' | 'FALLBACK_FAILED' | 'UNKNOWN_UPSTREAM';

export interface Warning {
  readonly kind: WarningKind;
  readonly runId: string;
  readonly window: Instant;
  /** The state and error code of the fallback for FALLBACK_FAILED, and otherwise of the run. */
  readonly state: RunState;
  readonly errorCode: string | null;
  /** The job's `startWithin` or `minDuration`. */
  readonly limit: number | null;
  /** For TOO_FAST: how long the work took. */
  readonly duration: number | null;
  /** For UNKNOWN_UPSTREAM: the names that no job has. */
  readonly names: readonly string[];
  readonly ended: boolean;
}

export const warningOf = (
  kind: WarningKind,
  { id: runId, window, state }: Run,
  details: Partial<Warning> = {},
): Warning => ({
  ...{ kind, runId, window, state, errorCode: null },
  ...{ limit: null, duration: null, names: [], ended: false },
  ...details,
});

/** Workers that start in any order have this long to define the jobs that others run after. */
export const TIME_TO_DEFINE_UPSTREAM_MS = 10 * 60_000;
const MAX_RETRY_WAIT_MS = 5 * 60_000;

/** The time by which a run has to start. Null if its job sets none, or set it only afterwards. */
export const startDeadlineOf = (
  run: Run,
  { startWithin, createdAt }: JobVersion,
): Instant | null =>
  startWithin === null || run.window < createdAt ? null : run.window + startWithin;

export function isTooFast(success: Attempt, { minDuration }: JobVersion): boolean {
  return success.state === 'SUCCEEDED' && (durationOf(success) ?? Infinity) < (minDuration ?? 0);
}

/**
 * When to stop waiting for the retry of a failed fallback. The fallback for a window that breached
 * runs after its deadline, so the deadline alone would leave it no time.
 */
export function retryDeadlineOf({ window, deadline }: Run, attempts: readonly Attempt[]): Instant {
  const firstFailedAt = Math.min(...usedFallbacks(attempts).map(endedAt));
  return Math.max(deadline, firstFailedAt + Math.min(deadline - window, MAX_RETRY_WAIT_MS));
}

export const fallbackWarning = (run: Run, { state, errorCode }: Attempt): Warning =>
  warningOf('FALLBACK_FAILED', run, { state, errorCode });
