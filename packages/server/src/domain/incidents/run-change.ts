// What a change to a run's attempts means for incidents, before any deadline has passed.
import { workerFellShort } from '../runs/attempt-history.ts';
import { type Attempt, beganAt, endedAt, hasLapsed } from '../runs/attempt.ts';
import { decidingAttempt, decidingFallback, usedAttempts } from '../runs/derive-run.ts';
import type { Evidence } from '../runs/evidence.ts';
import { statusOfCommit } from '../runs/outcome.ts';
import type { Run } from '../runs/run.ts';

/** What went wrong. For a run that has succeeded, this differs from the run's own fields. */
export type Observation = Pick<Run, 'state' | 'errorCode' | 'revision'>;

export interface RunChange {
  /** A new success or skip, which shows that the cohort is healthy. */
  readonly recovery: Attempt | undefined;
  /** Something that people must be notified of now. */
  readonly failure: Observation | undefined;
  /** Whether `recovery` is the run's first success. */
  readonly isFirstSuccess: boolean;
  /** Whether this is the first that is heard of the work, or an operator's skip. */
  readonly hasStarted: boolean;
  /** The attempt that says what became of the fallback, if that has a new outcome. */
  readonly fallback: Attempt | undefined;
}

export const APPLIED_TWICE = 'APPLIED_TWICE';

const byEnd = (a: Attempt, b: Attempt): number => endedAt(a) - endedAt(b) || a.number - b.number;

const successesOf = (attempts: readonly Attempt[]): Attempt[] =>
  usedAttempts(attempts)
    .filter(({ state }) => state === 'SUCCEEDED')
    .sort(byEnd);

const attemptsAfter = (success: Attempt, attempts: readonly Attempt[]): Attempt[] =>
  usedAttempts(attempts).filter(
    (attempt) => beganAt(attempt) >= beganAt(success) && byEnd(attempt, success) > 0,
  );

/** The newest attempt that followed the last success, and failed or is uncertain. */
export function failureAfterSuccess(attempts: readonly Attempt[]): Attempt | undefined {
  const success = successesOf(attempts).at(-1);
  const later = success ? attemptsAfter(success, attempts) : [];
  return later.findLast(({ state }) => state === 'FAILED' || state === 'UNCERTAIN');
}

/** The attempt that says how the work is doing now. After a success, only later ones count. */
function latestAttempt({ attempts }: Evidence): Attempt | undefined {
  const success = successesOf(attempts).at(-1);
  if (!success) return decidingAttempt(attempts);
  return decidingAttempt(attemptsAfter(success, attempts)) ?? success;
}

/**
 * A failure that will be retried, and the lapsed lease of plain work, wait for the run's deadline.
 * A run that has succeeded or been skipped cannot miss its deadline, so there nothing waits.
 */
function failedAttempt(evidence: Evidence): Attempt | undefined {
  const attempt = latestAttempt(evidence);
  if (attempt?.state !== 'FAILED' && attempt?.state !== 'UNCERTAIN') return undefined;
  const mayRecover = attempt.willRetry || (hasLapsed(attempt) && !attempt.guarded);
  const { state, skipCode } = evidence.run;
  return mayRecover && state !== 'SUCCEEDED' && skipCode === null ? undefined : attempt;
}

function newRecovery(before: Evidence, after: Evidence): Attempt | undefined {
  const isNewSuccess = ({ number }: Attempt): boolean =>
    before.attempts[number - 1]?.state !== 'SUCCEEDED';
  const success = successesOf(after.attempts).find(isNewSuccess);
  if (success) return success;
  const latest = latestAttempt(after);
  return latest?.state === 'SKIPPED' && before.attempts[latest.number - 1]?.state !== 'SKIPPED'
    ? latest
    : undefined;
}

const isUnstarted = ({ state, waived }: Run): boolean => state === 'SCHEDULED' && !waived;

function newFallbackOutcome(before: Evidence, after: Evidence): Attempt | undefined {
  const [old, current] = [decidingFallback(before.attempts), decidingFallback(after.attempts)];
  const isSame =
    old?.number === current?.number &&
    old?.state === current?.state &&
    old?.willRetry === current?.willRetry;
  return isSame || current?.state === 'RUNNING' ? undefined : current;
}

/** Whether the run succeeded only by a resolution, and its worker has since reported too few counts. */
function hasFallenShort(evidence: Evidence): boolean {
  const successes = successesOf(evidence.attempts);
  const isShort = (attempt: Attempt): boolean =>
    workerFellShort(attempt) && statusOfCommit(evidence, attempt.counts, false).incomplete;
  return successes.length > 0 && successes.every(isShort);
}

function newFailure(
  before: Evidence,
  after: Evidence,
  hasRecovery: boolean,
): Observation | undefined {
  const { state, revision, appliedTwice } = after.run;
  if (appliedTwice && !before.run.appliedTwice) {
    return { state, revision, errorCode: APPLIED_TWICE };
  }
  // A success is final, so only an incident can show this.
  if (hasFallenShort(after) && !hasFallenShort(before)) {
    return { state: 'FAILED', revision, errorCode: 'INCOMPLETE' };
  }
  const failed = failedAttempt(after);
  return hasRecovery || failed?.number !== failedAttempt(before)?.number ? failed : undefined;
}

/**
 * A change can be both a recovery and a failure. A delayed success, for one, can turn out to precede
 * a known failure.
 */
export function describeRunChange(before: Evidence, after: Evidence): RunChange {
  const recovery = newRecovery(before, after);
  return {
    recovery,
    failure: newFailure(before, after, recovery !== undefined),
    isFirstSuccess: after.run.state === 'SUCCEEDED' && before.run.state !== 'SUCCEEDED',
    hasStarted: isUnstarted(before.run) && !isUnstarted(after.run),
    fallback: newFallbackOutcome(before, after),
  };
}
