// When a guarded start is refused, so that a run's work or its fallback is done at most once.
import { type Attempt, holdsLease } from './attempt.ts';
import { decidingAmong, unresolvedAttempt, usedAttempts, usedFallbacks } from './derive-run.ts';
import type { Evidence } from './evidence.ts';

export interface StartRefusal {
  readonly status:
    'ALREADY_SUCCEEDED' | 'FALLBACK_COMMITTED' | 'HALTED' | 'HELD' | 'UNCERTAIN' | 'INCOMPLETE';
  /** The attempt that is running, uncertain or incomplete. */
  readonly blockingAttempt?: Attempt;
}

export interface GuardedStart {
  /** Whether the cohort's work must not run. Such a start is for the fallback, if it has one. */
  readonly halted: boolean;
  readonly hasFallback: boolean;
  readonly idempotent: boolean;
}

function statusFor({ state }: Attempt): StartRefusal['status'] {
  if (state === 'RUNNING') return 'HELD';
  return state === 'UNCERTAIN' ? state : 'INCOMPLETE';
}

/**
 * Finds an attempt whose effects a start could repeat. `idempotent` lets the work follow the work,
 * and the fallback follow the fallback, but never one the other.
 */
export function refusalByAttempt(
  attempts: readonly Attempt[],
  { halted, idempotent }: GuardedStart,
): StartRefusal | undefined {
  const [work, fallbacks] = [usedAttempts(attempts), usedFallbacks(attempts)];
  const [same, other] = halted ? [fallbacks, work] : [work, fallbacks];
  const unsafeToRepeat = idempotent ? [] : same;
  const deciding = decidingAmong(unsafeToRepeat);
  const blockingAttempt =
    attempts.find(holdsLease) ??
    other.find(({ state }) => state === 'RUNNING') ??
    unresolvedAttempt(other) ??
    (deciding?.state === 'UNCERTAIN' ? deciding : undefined) ??
    [...other, ...unsafeToRepeat].findLast(({ incomplete }) => incomplete);
  return blockingAttempt && { status: statusFor(blockingAttempt), blockingAttempt };
}

/** Why a guarded start may not go ahead, if there is a reason. */
export function reasonToRefuse(
  { run, attempts }: Evidence,
  request: GuardedStart,
): StartRefusal | undefined {
  if (run.state === 'SUCCEEDED') return { status: 'ALREADY_SUCCEEDED' };
  if (request.halted && !request.hasFallback) return { status: 'HALTED' };
  if (run.fallbackState === 'SUCCEEDED') return { status: 'FALLBACK_COMMITTED' };
  return refusalByAttempt(attempts, request);
}
