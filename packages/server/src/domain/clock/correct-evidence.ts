import { isWithin } from '../planning/due-times.ts';
import { namedOpening } from '../planning/window.ts';
import { recordChange } from '../runs/attempt-history.ts';
import { type Attempt, holdsLease, statusOf } from '../runs/attempt.ts';
import { type Evidence, withAttempt, withRun } from '../runs/evidence.ts';
import type { Run } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';
import { type Correction, trueTime } from './correction.ts';

/** Gives an attempt its true times. A live lease starts afresh. */
function correctAttempt(attempt: Attempt, correction: Correction, now: Instant): Attempt {
  const correct = (at: Instant | null, earliest = 0): Instant | null =>
    at === null ? null : Math.max(earliest, trueTime(correction, at));
  const startedAt = correct(attempt.startedAt);
  const afterStart = (at: Instant): Instant => Math.max(startedAt ?? 0, trueTime(correction, at));
  const { finishedAt, resolution, leaseExpiresAt } = attempt;
  // The time in a resolution was given by a person or a worker, and not read from the ledger.
  const wasGiven = resolution?.timed === true && finishedAt !== null && finishedAt <= now;
  return {
    ...attempt,
    startedAt,
    finishedAt: wasGiven ? finishedAt : correct(finishedAt, startedAt ?? 0),
    recordedAt: afterStart(attempt.recordedAt),
    renewedAt: correct(attempt.renewedAt),
    windowPickedAt: correct(attempt.windowPickedAt),
    leaseExpiresAt: holdsLease(attempt)
      ? now + attempt.lease
      : correct(leaseExpiresAt, startedAt ?? 0),
    resolution: resolution && { ...resolution, at: afterStart(resolution.at) },
    changes: attempt.changes?.map((change) => ({ ...change, at: afterStart(change.at) })) ?? null,
  };
}

/** Whether an attempt would have been given another run, had the ledger's time been true. */
function isMisplaced({ run, jobVersion }: Evidence, stored: Attempt, corrected: Attempt): boolean {
  const { windowPickedAt, recordedAt } = corrected;
  if (windowPickedAt === null) {
    const opensAt = Math.min(run.opensAt, namedOpening(run.window));
    return recordedAt !== stored.recordedAt && recordedAt < opensAt;
  }
  // On a `within` schedule the window itself may be the time at which the work started.
  const wasPickedWrongly = windowPickedAt !== stored.windowPickedAt;
  return wasPickedWrongly && (isWithin(jobVersion) || windowPickedAt < run.opensAt);
}

/** Whether the run's window is the wrong time at which these attempts began, or one they named. */
function existsOnlyFor(
  run: Run,
  misplaced: readonly Attempt[],
  since: Instant,
  now: Instant,
): boolean {
  if (run.early) return run.window > since;
  const isPinned = (run.pinnedRevision ?? run.pinnedSnapshot ?? run.atLeast) !== null;
  return run.window > now && !isPinned && misplaced.every((each) => each.windowPickedAt === null);
}

export interface CorrectedEvidence {
  /** The run, with the attempts that belong to it. */
  readonly evidence: Evidence;
  readonly misplaced: readonly Attempt[];
}

export function correctEvidence(
  stored: Evidence,
  correction: Correction,
  now: Instant,
): CorrectedEvidence {
  const attempts: Attempt[] = [];
  const misplaced: Attempt[] = [];
  for (const attempt of stored.attempts) {
    const corrected = correctAttempt(attempt, correction, now);
    if (isMisplaced(stored, attempt, corrected)) misplaced.push(corrected);
    else attempts.push({ ...corrected, number: attempts.length + 1 });
  }
  const evidence = withRun({ ...stored, attempts }, {});
  const isVoid =
    attempts.length === 0 && existsOnlyFor(stored.run, misplaced, correction.since, now);
  // This excuse marks the run as void, as in `markFutureRunsVoid`.
  const run: Run = isVoid ? { ...evidence.run, excuse: 'UNUSED' } : evidence.run;
  return { evidence: { ...evidence, run }, misplaced };
}

/**
 * Adds an attempt that was stored under another run. A run has only one live guarded attempt, so a
 * second one loses its lease for good. Its outcome is still accepted.
 */
export function withMovedAttempt(evidence: Evidence, attempt: Attempt, now: Instant): Evidence {
  const moved = { ...attempt, runId: evidence.run.id, number: evidence.attempts.length + 1 };
  const isLeased = (each: Attempt): boolean => each.guarded && each.leaseExpiresAt !== null;
  const hasRival = evidence.attempts.some((each) => isLeased(each) && holdsLease(each));
  if (!hasRival || !isLeased(moved)) return withAttempt(evidence, moved);

  const change = { state: 'UNCERTAIN', errorCode: 'LEASE_EXPIRED', at: now } as const;
  const ended = {
    ...statusOf(change.state, { errorCode: change.errorCode }),
    leaseExpiresAt: null,
  };
  return withAttempt(evidence, recordChange(moved, { ...change, source: 'LEASE' }, ended));
}
