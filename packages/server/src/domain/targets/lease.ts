import type { Instant } from '../shared/instant.ts';
import type { Target } from './target.ts';

/** A watchdog gives up on a target after 20 s, so its lease outlasts its last request. */
export const TARGET_LEASE_MS = 25_000;

const INITIAL_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 15_000;
const MAX_RETRY_AFTER_MS = 60 * 60_000;

/** A request that got no answer may still be applied, so the target is checked often for a while. */
const UNCERTAIN_PERIOD_MS = 2 * 60_000;
const UNCERTAIN_RECHECK_MS = 5000;

export interface TargetReport {
  readonly version: number;
  /** Null if the target has the wanted state. */
  readonly error: string | null;
  readonly retryAfter: number | null;
}

/**
 * Whether no other watchdog is working on it, and it has not asked for a pause. A watchdog asks only
 * while it is idle, so if the lease is its own, then a response or a report was lost.
 */
export const isAvailableTo = (target: Target, holder: string, now: Instant): boolean =>
  (target.pausedUntil ?? 0) <= now &&
  (target.leaseHolder === holder || (target.leaseExpiresAt ?? 0) <= now);

export const isCheckDue = (target: Target, now: Instant): boolean =>
  target.needsCheck || target.leaseExpiresAt !== null || target.nextCheckAt <= now;

export const holdsLease = (target: Target, version: number): boolean =>
  target.leaseExpiresAt !== null && target.version === version;

/**
 * The version is at least the time, so that it still rises after a restore from a backup, or after
 * the target was removed and registered again.
 */
export const renewTargetLease = (target: Target, now: Instant): Target => ({
  ...target,
  version: Math.max(target.version + 1, now),
  leaseExpiresAt: now + TARGET_LEASE_MS,
  needsCheck: false,
});

export const startTargetLease = (target: Target, holder: string, now: Instant): Target => ({
  ...renewTargetLease(target, now),
  leaseHolder: holder,
  uncertainAt: target.leaseExpiresAt === null ? target.uncertainAt : now,
});

/** A watchdog that reports after its lease was taken over may have overwritten a newer state. */
export const afterStaleReport = (target: Target, now: Instant): Target => ({
  ...target,
  needsCheck: true,
  uncertainAt: now,
});

export function applyTargetReport(target: Target, report: TargetReport, now: Instant): Target {
  const released = { ...target, leaseExpiresAt: null, pausedUntil: null, lastError: report.error };
  if (report.error === null) {
    const isUncertain = now - (target.uncertainAt ?? -Infinity) < UNCERTAIN_PERIOD_MS;
    const delay = Math.min(target.recheckEvery, isUncertain ? UNCERTAIN_RECHECK_MS : Infinity);
    return { ...released, confirmedAt: now, failures: 0, nextCheckAt: now + delay };
  }
  const { retryAfter } = report;
  return {
    ...released,
    failures: target.failures + 1,
    uncertainAt: now,
    nextCheckAt: now + Math.min(INITIAL_BACKOFF_MS * 2 ** target.failures, MAX_BACKOFF_MS),
    pausedUntil: retryAfter === null ? null : now + Math.min(retryAfter, MAX_RETRY_AFTER_MS),
  };
}
