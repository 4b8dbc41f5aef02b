import type { Instant } from '../shared/instant.ts';
import { recordChange } from './attempt-history.ts';
import { type Attempt, type AttemptState, hasLapsed, holdsLease, statusOf } from './attempt.ts';
import { decidingAmong, reportWaitOf, usedAttempts, usedFallbacks } from './derive-run.ts';
import { type Evidence, replaceAttempt, withAttempt } from './evidence.ts';

function changedByLease(attempt: Attempt, state: AttemptState, at: Instant): Attempt {
  const errorCode = state === 'UNCERTAIN' ? 'LEASE_EXPIRED' : null;
  const change = { state, errorCode, at, source: 'LEASE' } as const;
  return recordChange(attempt, change, statusOf(state, { errorCode }));
}

/** Makes each running attempt whose lease has expired UNCERTAIN. */
export const lapseLeases = (evidence: Evidence, now: Instant): Evidence =>
  evidence.attempts.filter(holdsLease).reduce((updated, attempt) => {
    const expiresAt = attempt.leaseExpiresAt as Instant;
    return expiresAt > now
      ? updated
      : withAttempt(updated, changedByLease(attempt, 'UNCERTAIN', expiresAt));
  }, evidence);

/** A lapsed attempt cannot run again once a newer one has taken over its run. */
function mayRevive({ attempts }: Evidence, attempt: Attempt): boolean {
  const used = attempt.fallback ? usedFallbacks(attempts) : usedAttempts(attempts);
  return hasLapsed(attempt) && (decidingAmong(used) === attempt || used.at(-1) === attempt);
}

/** `extended` is `attempt` with its new lease. An attempt whose lease has lapsed is revived. */
function extendLease(
  evidence: Evidence,
  attempt: Attempt,
  extended: Attempt,
  now: Instant,
): Evidence {
  if (attempt.state !== 'RUNNING') {
    if (!mayRevive(evidence, attempt)) return evidence;
    // The history dates the lapse by the old lease, so it is recorded before the lease moves.
    const { changes } = changedByLease(attempt, 'RUNNING', now);
    return withAttempt(evidence, { ...extended, ...statusOf('RUNNING'), changes });
  }
  const { run } = evidence;
  const replaced = replaceAttempt(evidence, extended);
  const endsWait = run.reportWait > 0 && reportWaitOf(run, replaced.attempts) === 0;
  return endsWait ? withAttempt(evidence, extended) : replaced;
}

/** @param halted Whether the response to this renewal tells the worker to stop. */
export function renew(
  evidence: Evidence,
  attempt: Attempt,
  halted: boolean,
  now: Instant,
): Evidence {
  const renewed = {
    ...attempt,
    leaseExpiresAt: now + attempt.lease,
    renewals: attempt.renewals + 1,
    renewedAt: now,
    halted: attempt.halted || halted,
  };
  return extendLease(evidence, attempt, renewed, now);
}

/** Revives a lapsed attempt whose lease has been extended past `now`, as happens after an outage. */
export function reviveExtendedLease(evidence: Evidence, now: Instant): Evidence {
  const attempt = evidence.attempts.findLast((each) => mayRevive(evidence, each));
  if (!attempt || (attempt.leaseExpiresAt as Instant) <= now) return evidence;
  return extendLease(evidence, attempt, attempt, now);
}
