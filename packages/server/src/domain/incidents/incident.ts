import type { Action } from '@runledger/rules';
import type { Instant } from '../shared/instant.ts';
import { type AffectedCohort, withCurrentParts } from './affected-cohort.ts';

/** The longest that a notification waits for the job's other breaches to be decided. */
export const BATCH_DELAY_MS = 5000;
/** The incidents caused by an outage longer than this are announced in one notification. */
export const LONG_OUTAGE_MS = 60_000;
/** An incident caused by a long outage gets its own notification if it stays open this long. */
export const ANNOUNCE_SEPARATELY_AFTER_MS = 60 * 60_000;

/** Groups one job's breaches, from the first one until all of its cohorts have recovered. */
export interface Incident {
  /** The sequence number of the event that opened it. */
  readonly id: number;
  readonly job: string;
  readonly openedAt: Instant;
  readonly resolvedAt: Instant | null;
  /** The most severe action so far that has not been withdrawn. */
  readonly action: Action;
  readonly cohortCount: number;
  readonly failingCount: number;
  readonly breachCount: number;
  readonly acknowledgement: Acknowledgement | null;
  /** When it last had a notification of its own. An outage's shared notification does not count. */
  readonly announcedAt: Instant | null;
  /** Whether it has changes that have not been announced yet. */
  readonly hasNews: boolean;
  /** Whether a withdrawn hold has yet to be announced, by an update or by the resolution. */
  readonly hasWithdrawal: boolean;
  /**
   * When to review the incident, which announces or resolves it: at `reviewFrom` if its job has no
   * undecided breach, and at `reviewBy` in any case.
   */
  readonly reviewFrom: Instant | null;
  readonly reviewBy: Instant | null;
  /** The start of the long outage that caused it. */
  readonly outageAt: Instant | null;
  readonly awaitsOutageNotice: boolean;
  /** Whether a warning opened it, and no breach or failure has been announced in it since. */
  readonly onlyWarnings: boolean;
  /** The ids of the upstream incidents that account for all of its trouble. See `behind.ts`. */
  readonly behind: readonly number[];
  /** The channels that have heard of it only through one of those. */
  readonly withheldFrom: readonly string[];
  /** The jobs that are or were behind it, directly or through other jobs. */
  readonly jobsBehind: readonly JobBehind[];
  /** The channels that have yet to be told of some of those jobs. */
  readonly owesUpdateTo: readonly string[];
}

export interface JobBehind {
  readonly job: string;
  readonly incident: number;
}

export interface Acknowledgement {
  readonly actor: string;
  readonly reason: string;
  readonly at: Instant;
}

export const newIncident = (
  id: number,
  job: string,
  outageAt: Instant | null,
  now: Instant,
): Incident => ({
  id,
  job,
  openedAt: now,
  resolvedAt: null,
  action: 'ALERT',
  cohortCount: 0,
  failingCount: 0,
  breachCount: 0,
  acknowledgement: null,
  announcedAt: null,
  hasNews: false,
  hasWithdrawal: false,
  reviewFrom: null,
  reviewBy: null,
  outageAt,
  awaitsOutageNotice: outageAt !== null,
  onlyWarnings: false,
  ...{ behind: [], withheldFrom: [], jobsBehind: [], owesUpdateTo: [] },
});

/** Schedules a review of the incident. A review that is already scheduled is never postponed. */
export const scheduleReview = (incident: Incident, now: Instant, from = now): Incident => ({
  ...incident,
  reviewFrom: Math.min(incident.reviewFrom ?? Infinity, from),
  reviewBy: Math.min(incident.reviewBy ?? Infinity, Math.max(from, now + BATCH_DELAY_MS)),
});

const countIfFailing = (affected?: AffectedCohort): number =>
  affected?.status === 'FAILING' ? 1 : 0;

export const recount = (
  incident: Incident,
  previous: AffectedCohort | undefined,
  affected: AffectedCohort,
): Incident => ({
  ...incident,
  cohortCount: incident.cohortCount + (previous ? 0 : 1),
  failingCount: incident.failingCount - countIfFailing(previous) + countIfFailing(affected),
});

export interface IncidentChange {
  readonly incident: Incident;
  readonly affected: AffectedCohort;
}

/** Updates the incident for a cohort whose trouble has ended, wholly or in part. */
export function releaseFromIncident(
  incident: Incident,
  previous: AffectedCohort,
  affected: AffectedCohort,
  now: Instant,
): IncidentChange {
  const released = recount(incident, previous, affected);
  const hasEnded = countIfFailing(previous) > countIfFailing(affected);
  return {
    incident: released.failingCount === 0 ? scheduleReview(released, now) : released,
    affected: hasEnded ? { ...withCurrentParts(affected), releasedAt: now } : affected,
  };
}

export function isReadyForReview(incident: Incident, undecided: boolean, now: Instant): boolean {
  return ((undecided ? incident.reviewBy : incident.reviewFrom) ?? Infinity) <= now;
}
