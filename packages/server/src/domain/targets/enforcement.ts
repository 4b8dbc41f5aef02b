import { MAX_NAMES_IN_MESSAGE } from '../outbox/notification.ts';
import type { Instant } from '../shared/instant.ts';
import type { TargetCohort } from './target-cohort.ts';
import type { Target, TargetState } from './target.ts';

/** The channels are told of a change that a target has not confirmed after this long. */
export const ALERT_AFTER_MS = 60_000;

/** A message waits at most this long for a target that is expected to confirm a change. */
export const WAIT_FOR_TARGET_MS = 3000;

export interface PendingCounts {
  readonly pendingRollbacks: number;
  readonly pendingResumes: number;
}

/** How far one target has applied the rollbacks and resumes of some cohorts. */
export interface Enforcement extends PendingCounts {
  readonly target: string;
  readonly state: TargetState;
  readonly since: Instant;
  readonly lastError: string | null;
}

export function countPending(unconfirmed: readonly TargetCohort[]): PendingCounts {
  const pendingRollbacks = unconfirmed.filter(({ rolledBack }) => rolledBack).length;
  return { pendingRollbacks, pendingResumes: unconfirmed.length - pendingRollbacks };
}

/** Infinity if there are no rows. */
export const oldestSince = (rows: readonly TargetCohort[]): Instant =>
  rows.reduce((oldest, { since }) => Math.min(oldest, since), Infinity);

export const namesForMessage = (rows: readonly TargetCohort[]): string[] =>
  rows
    .map(({ cohort }) => cohort)
    .sort()
    .slice(0, MAX_NAMES_IN_MESSAGE);

/** A confirmed cohort stays APPLIED while its target is down, because nothing says otherwise. */
export function enforcementOf(target: Target, rows: readonly TargetCohort[]): Enforcement {
  const unconfirmed = rows.filter(({ confirmed }) => !confirmed);
  const common = { target: target.name, ...countPending(unconfirmed) };
  if (unconfirmed.length === 0) {
    const since = rows.reduce((newest, row) => Math.max(newest, row.since), 0);
    return { ...common, state: 'APPLIED', since, lastError: null };
  }
  const { lastError } = target;
  const state = lastError === null ? 'PENDING' : 'FAILING';
  return { ...common, state, since: oldestSince(unconfirmed), lastError };
}
