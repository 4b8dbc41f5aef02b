import { reportWaitFor } from '@runledger/rules';
import {
  type Attempt,
  beganAt,
  endedAt,
  hasCommitted,
  hasLapsed,
  isRunningOrUncertain,
} from './attempt.ts';
import { excuseOf, type Run } from './run.ts';

/** The attempts at the work, without those of replicas that had none to do and cancelled starts. */
export const usedAttempts = (attempts: readonly Attempt[]): Attempt[] =>
  attempts.filter(({ unused, fallback }) => unused === null && !fallback);

/** The same for the fallback. */
export const usedFallbacks = (attempts: readonly Attempt[]): Attempt[] =>
  attempts.filter(({ unused, fallback }) => unused === null && fallback);

const isRetryOf = (retry: Attempt, failure: Attempt): boolean =>
  failure.state === 'FAILED' && failure.willRetry && endedAt(failure) <= beganAt(retry);

/**
 * The attempt that says what became of the work, or of the fallback. The first match applies:
 *
 * 1. The success that finished first.
 * 2. The newest guarded attempt, if it is running or uncertain. Its work may yet prove to have
 *    committed, so a later unguarded attempt must not allow that work to be repeated.
 * 3. The newest attempt that is running, uncertain or failed. A skip hides none of these, except a
 *    failure that the skipping attempt retried.
 * 4. The newest skip.
 */
export function decidingAmong(used: readonly Attempt[]): Attempt | undefined {
  const successes = used.filter(({ state }) => state === 'SUCCEEDED');
  if (successes.length > 0) return successes.sort((a, b) => endedAt(a) - endedAt(b))[0];

  const skip = used.findLast(({ state }) => state === 'SKIPPED');
  const others = used.filter(
    (attempt) => attempt.state !== 'SKIPPED' && !(skip && isRetryOf(skip, attempt)),
  );
  const guarded = others.findLast((attempt) => attempt.guarded);
  return guarded && isRunningOrUncertain(guarded) ? guarded : (others.at(-1) ?? skip);
}

/** The attempt whose state the run takes. */
export const decidingAttempt = (attempts: readonly Attempt[]): Attempt | undefined =>
  decidingAmong(usedAttempts(attempts));

export const decidingFallback = (attempts: readonly Attempt[]): Attempt | undefined =>
  decidingAmong(usedFallbacks(attempts));

/**
 * The newest attempt that may have committed. A resolution checks what the run has done so far, so
 * it also settles the attempts before the one that it names.
 */
export function unresolvedAttempt(used: readonly Attempt[]): Attempt | undefined {
  const newest = used.findLast(({ state, resolution }) => state === 'UNCERTAIN' || resolution);
  return newest?.state === 'UNCERTAIN' ? newest : undefined;
}

/**
 * The worker's skip that excuses the run, if one does. Work that is started by hand after a skipped
 * run's deadline does not take the excuse away, because it could never be on time.
 */
function excusingSkip({ deadline }: Run, used: readonly Attempt[]): Attempt | undefined {
  const skip = used.findLast(({ state }) => state === 'SKIPPED');
  if (!skip) return undefined;
  const cutoff = Math.max(deadline, endedAt(skip));
  const deciding = decidingAttempt(used.filter((attempt) => beganAt(attempt) <= cutoff));
  return deciding === skip ? skip : undefined;
}

/** An idempotent attempt that follows an incomplete one finishes its work, and does not repeat it. */
function isRepeated(attempts: readonly Attempt[]): boolean {
  const commits = attempts.filter(hasCommitted);
  const applications = commits.filter(
    ({ incomplete }, index) => !(incomplete && commits[index + 1]?.idempotent),
  );
  return applications.length > 1 && attempts.some(({ guarded }) => guarded);
}

const isAppliedTwice = (work: readonly Attempt[], fallbacks: readonly Attempt[]): boolean =>
  isRepeated(work) ||
  isRepeated(fallbacks) ||
  (work.some(hasCommitted) && fallbacks.some(hasCommitted));

/** A worker that starts or renews after the deadline shows that it had not finished by then. */
export function reportWaitOf(run: Run, attempts: readonly Attempt[]): number {
  const used = usedAttempts(attempts);
  const deciding = decidingAmong(used);
  const mayHaveFinished = (attempt: Attempt): boolean =>
    (attempt.state === 'RUNNING' || (attempt === deciding && hasLapsed(attempt))) &&
    (attempt.renewedAt ?? beganAt(attempt)) < run.deadline;
  return deciding?.state !== 'SUCCEEDED' && used.some(mayHaveFinished)
    ? reportWaitFor(run.deadline - run.window)
    : 0;
}

/**
 * Sets every field of a run that depends on its attempts. Nothing else may set them.
 *
 * @param jobRevision The revision that the run's job version names. A run shows the revision that
 *   is expected of it only until an attempt says what really ran.
 */
export function deriveRun(run: Run, attempts: readonly Attempt[], jobRevision: string | null): Run {
  const used = usedAttempts(attempts);
  const deciding = decidingAttempt(used);
  const skipCode = run.waived ? run.skipCode : (excusingSkip(run, used)?.skipCode ?? null);
  const derived: Run = {
    ...run,
    state: deciding?.state ?? 'SCHEDULED',
    skipCode,
    revision: deciding ? deciding.revision : (run.pinnedRevision ?? jobRevision),
    snapshot: run.pinnedSnapshot ?? used.find(({ snapshot }) => snapshot)?.snapshot ?? null,
    startedAt: deciding?.startedAt ?? null,
    finishedAt: deciding?.finishedAt ?? null,
    counts: deciding?.counts ?? null,
    errorCode: deciding?.errorCode ?? null,
    attemptCount: attempts.length,
    unusedAttempts: attempts.length - used.length,
    appliedTwice: isAppliedTwice(used, usedFallbacks(attempts)),
    fallbackState: decidingFallback(attempts)?.state ?? null,
    reportWait: reportWaitOf(run, used),
  };
  return { ...derived, excuse: excuseOf(derived, run.excuse) };
}
