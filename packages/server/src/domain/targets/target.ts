// A target is an outside system, such as a flag service, that a watchdog keeps in step with the
// rollbacks. The ledger's part of that has three steps:
//
// 1. Sync. The active rollbacks of the target's experiments are compared with its `TargetCohort`
//    rows, and each difference becomes an unconfirmed row. Code that places or ends a hold need not
//    know of targets, because a fingerprint of the rollbacks shows when a sync is needed. An experiment
//    that the target no longer lists is "kept" for as long as it has rows, and gains no new ones.
// 2. Lease. One watchdog at a time gets the whole wanted state, under a new version.
// 3. Report. A success confirms the rows that were part of that version, and no later one.
import type { Instant } from '../shared/instant.ts';
import { optionalReference, parseCount, parseName } from '../shared/limits.ts';
import { badInput } from '../shared/refusal.ts';

export const MAX_TARGETS = 100;
export const MAX_EXPERIMENTS_PER_TARGET = 100;
const DEFAULT_RECHECK_INTERVAL_MS = 30_000;
const MIN_RECHECK_INTERVAL_MS = 1000;
/** A watchdog registers its targets every ten seconds. */
const TARGET_TIMEOUT_MS = 60_000;

export type TargetState = 'PENDING' | 'APPLIED' | 'FAILING';

export interface TargetSettings {
  readonly name: string;
  /** Says which flag it is, without any secret. When it changes, nothing is confirmed any more. */
  readonly description: string | null;
  /** Sorted, and without duplicates. */
  readonly experiments: readonly string[];
  readonly recheckEvery: number;
}

/** The channels that were told of an experiment's unconfirmed changes. */
export interface TargetAlert {
  readonly experiment: string;
  readonly since: Instant;
  readonly recipients: readonly { readonly channel: string; readonly job: string }[];
}

/** A target as the ledger stores it. Only the watchdog has its address and secrets. */
export interface Target extends TargetSettings {
  readonly registeredAt: Instant;
  readonly seenAt: Instant;
  /** The fingerprint of the rollbacks at the last sync. Null if a sync is needed in any case. */
  readonly fingerprint: string | null;
  /** The version of the last lease. */
  readonly version: number;
  readonly leaseExpiresAt: Instant | null;
  /** The id of the watchdog that took the last lease. */
  readonly leaseHolder: string | null;
  /** Whether to lease it again without waiting for `nextCheckAt`. */
  readonly needsCheck: boolean;
  readonly nextCheckAt: Instant;
  /** Until when the target asked for no more requests. */
  readonly pausedUntil: Instant | null;
  /** When a watchdog last left it in a state in which one of its requests might still arrive. */
  readonly uncertainAt: Instant | null;
  readonly confirmedAt: Instant | null;
  /** The number of failures in a row. */
  readonly failures: number;
  readonly lastError: string | null;
  readonly alerts: readonly TargetAlert[];
}

export interface TargetInput {
  readonly name: string;
  readonly description?: string | null;
  readonly experiments: readonly string[];
  readonly recheckEvery?: number | null;
}

export function parseTarget(input: TargetInput): TargetSettings {
  const { experiments } = input;
  parseCount('The number of experiments', experiments.length, 1, MAX_EXPERIMENTS_PER_TARGET);
  const recheckEvery = input.recheckEvery ?? DEFAULT_RECHECK_INTERVAL_MS;
  if (recheckEvery < MIN_RECHECK_INTERVAL_MS) throw badInput('recheckEvery must be at least 1s.');
  return {
    name: parseName('name', input.name),
    description: optionalReference('description', input.description),
    experiments: [...new Set(experiments.map((each) => parseName('experiments', each)))].sort(),
    recheckEvery,
  };
}

/** Whether both would write the same experiments' rollbacks to the same flag. */
export const isSameTarget = (a: TargetSettings, b: TargetSettings): boolean =>
  a.description === b.description && a.experiments.join() === b.experiments.join();

export const newTarget = (settings: TargetSettings, now: Instant): Target => ({
  ...settings,
  ...{ registeredAt: now, seenAt: now, fingerprint: null, version: 0, leaseExpiresAt: null },
  ...{
    leaseHolder: null,
    needsCheck: true,
    nextCheckAt: now,
    pausedUntil: null,
    uncertainAt: null,
  },
  ...{ confirmedAt: null, failures: 0, lastError: null, alerts: [] },
});

export function renewRegistration(target: Target, settings: TargetSettings, now: Instant): Target {
  const renewed = { ...target, ...settings, seenAt: now };
  if (isSameTarget(target, settings)) return renewed;
  return { ...renewed, registeredAt: now, fingerprint: null, needsCheck: true, confirmedAt: null };
}

export const isTargetAlive = ({ seenAt }: Target, now: Instant): boolean =>
  now - seenAt <= TARGET_TIMEOUT_MS;

export function targetState(target: Target, unconfirmedCount: number): TargetState {
  if (target.lastError !== null) return 'FAILING';
  return unconfirmedCount > 0 || target.confirmedAt === null ? 'PENDING' : 'APPLIED';
}
