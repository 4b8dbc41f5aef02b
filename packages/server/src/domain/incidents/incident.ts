import { type Action, type Finding, isHarsher, type Rule } from '@runledger/rules';
import type { UpstreamRun } from '../decisions/upstream.ts';
import type { Withdrawal } from '../decisions/withdrawal.ts';
import type { Run, RunState } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';
import type { Observation } from './run-change.ts';
import type { Warning } from './warning.ts';

/** The longest that a notification waits for the job's other breaches to be decided. */
export const BATCH_DELAY_MS = 5000;
/** The incidents caused by an outage longer than this are announced in one notification. */
export const LONG_OUTAGE_MS = 60_000;
/** An incident caused by a long outage gets its own notification if it stays open this long. */
export const ANNOUNCE_SEPARATELY_AFTER_MS = 60 * 60_000;
/** A cohort that keeps recovering and failing again is announced at most this often. */
const RELAPSE_INTERVAL_MS = 10 * 60_000;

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

/**
 * One cohort's state in an incident, taken from its newest run that breached or failed. If it has
 * had only warnings, the run is that of the newest one.
 */
export interface AffectedCohort {
  readonly incident: number;
  readonly cohort: string;
  /** FAILING while its work is, or while it has a warning that has not ended. */
  readonly status: 'FAILING' | 'RECOVERED' | 'REMOVED';
  /** Null if it has had only warnings. */
  readonly work: 'FAILING' | 'RECOVERED' | null;
  /** Its newest warning of each kind. */
  readonly warnings: readonly Warning[];
  /** The upstream runs that blocked its run, when the incident was last reviewed. */
  readonly upstream: readonly UpstreamRun[];
  readonly runId: string;
  readonly window: Instant;
  readonly deadline: Instant;
  readonly state: RunState;
  /** Whether the run had succeeded, and then a later attempt failed or the work was applied twice. */
  readonly afterSuccess: boolean;
  /** Null for a reported failure that has no decision. */
  readonly finding: Finding | null;
  readonly rule: Rule | null;
  readonly explanation: string | null;
  /** Why its hold, or a decision that placed none, was withdrawn. A later breach resets it. */
  readonly withdrawal: Withdrawal | null;
  readonly revision: string | null;
  /** The newest error code from any of its runs. A later run without one does not erase it. */
  readonly errorCode: string | null;
  readonly action: Action;
  /** When the cohort was added to the incident, or last had a change that needed announcing. */
  readonly notedAt: Instant;
  /** When its last failure after a recovery was announced, or will be. */
  readonly relapseNoticeAt: Instant | null;
  /** When it last stopped failing. */
  readonly releasedAt: Instant | null;
}

/** A breach, or a reported failure that the worker will not retry. */
export interface RunFailure {
  readonly run: Run;
  readonly observed: Observation;
  readonly finding: Finding | null;
  readonly rule: Rule | null;
  readonly explanation: string | null;
  readonly action: Action;
  /** Whether it placed a freeze or rollback that its cohort did not already have. */
  readonly placedHold: boolean;
  /** The start of the long outage that it is attributed to. */
  readonly outageAt: Instant | null;
  /** Whether its cohort has succeeded or skipped since. */
  readonly hasRecovered: boolean;
  /** Whether it came before the recovery that the job's latest incident knows of. */
  readonly precedesRecovery: boolean;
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

const harsherOf = (a: Action, b: Action): Action => (isHarsher(a, b) ? a : b);

/** What is left of a cohort's action. Shared trouble turns a hold into a freeze, and does not end it. */
function standingAction({ action, withdrawal }: AffectedCohort): Action {
  if (withdrawal === null) return action;
  return withdrawal === 'OUTAGE' || withdrawal === 'UPSTREAM' ? 'FREEZE' : 'ALERT';
}

export const harshestStandingAction = (cohorts: readonly AffectedCohort[]): Action =>
  cohorts.map(standingAction).reduce(harsherOf, 'ALERT');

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

const hasFailingPart = ({ work, warnings }: AffectedCohort): boolean =>
  work === 'FAILING' || warnings.some(({ ended }) => !ended);

export const withDerivedStatus = (affected: AffectedCohort): AffectedCohort => ({
  ...affected,
  status: hasFailingPart(affected) ? 'FAILING' : 'RECOVERED',
});

/** Brings `work` and `warnings` into line with a status that a removal or a clock correction set. */
export function withCurrentParts(affected: AffectedCohort): AffectedCohort {
  const isFailing = affected.status === 'FAILING';
  if (isFailing === hasFailingPart(affected)) return affected;
  if (isFailing) return { ...affected, work: 'FAILING' };
  const warnings = affected.warnings.map((each) => ({ ...each, ended: true }));
  return { ...affected, work: affected.work && 'RECOVERED', warnings };
}

export interface IncidentChange {
  readonly incident: Incident;
  readonly affected: AffectedCohort;
}

function needsNotification(
  incident: Incident,
  previous: AffectedCohort | undefined,
  failure: RunFailure,
): boolean {
  if (incident.resolvedAt !== null) return false;
  if (incident.announcedAt === null) return incident.outageAt === null || failure.outageAt === null;
  // A second rollback after a resume is no more severe than the first, but must be announced too.
  return !previous || isHarsher(failure.action, standingAction(previous)) || failure.placedHold;
}

/** A notice that comes too soon after the last one is postponed, and never dropped. */
export function nextRelapseNotice({ relapseNoticeAt }: AffectedCohort, now: Instant): Instant {
  const last = relapseNoticeAt ?? -Infinity;
  return last > now ? last : Math.max(now, last + RELAPSE_INTERVAL_MS);
}

/** When to announce that a cohort has failed again after its recovery, or null if it has not. */
function relapseNoticeTime(
  previous: AffectedCohort | undefined,
  failure: RunFailure,
  now: Instant,
): Instant | null {
  if (!previous || previous.work === 'FAILING' || failure.precedesRecovery) return null;
  return nextRelapseNotice(previous, now);
}

/**
 * Whether this is a breach that its cohort has already recovered from, and that can be added to a
 * resolved incident without a notification.
 */
export const canAddWithoutNotifying = ({ announcedAt }: Incident, failure: RunFailure): boolean =>
  failure.precedesRecovery &&
  failure.finding !== null &&
  !failure.placedHold &&
  (announcedAt !== null || failure.outageAt !== null);

export function addToIncident(
  incident: Incident,
  stored: AffectedCohort | undefined,
  failure: RunFailure,
  now: Instant,
): IncidentChange {
  const entry = stored && withCurrentParts(stored);
  // After warnings alone, a failure is the cohort's first.
  const previous = entry?.work ? entry : undefined;
  const { run, finding, rule, explanation, action, hasRecovered } = failure;
  const { state, revision, errorCode } = failure.observed;
  const relapseNoticeAt =
    incident.announcedAt === null ? null : relapseNoticeTime(previous, failure, now);
  const notifyAt = needsNotification(incident, previous, failure) ? now : relapseNoticeAt;
  const shouldNotify = notifyAt !== null;

  const { id: runId, cohort, window, deadline } = run;
  const work = hasRecovered ? 'RECOVERED' : 'FAILING';
  const afterSuccess = finding === null && run.state === 'SUCCEEDED';
  const newest = {
    runId,
    window,
    deadline,
    state,
    afterSuccess,
    finding,
    rule,
    explanation,
    revision,
    work,
    upstream: [],
  } as const;
  const isOlder = previous !== undefined && previous.window > window;
  const updatedEntry: AffectedCohort = {
    ...{ incident: incident.id, cohort, status: 'FAILING', releasedAt: entry?.releasedAt ?? null },
    ...(isOlder ? previous : newest),
    warnings: (entry?.warnings ?? []).filter(
      (each) => isOlder || each.kind !== 'SLOW_START' || each.window > window,
    ),
    withdrawal: finding === null ? (previous?.withdrawal ?? null) : null,
    errorCode: errorCode ?? previous?.errorCode ?? null,
    action: previous
      ? harsherOf(action, finding ? standingAction(previous) : previous.action)
      : action,
    notedAt: previous && !shouldNotify ? previous.notedAt : now,
    relapseNoticeAt: relapseNoticeAt ?? entry?.relapseNoticeAt ?? null,
  };
  const affected = isOlder ? updatedEntry : withDerivedStatus(updatedEntry);

  const updated: Incident = {
    ...recount(incident, stored, affected),
    action: harsherOf(action, incident.action),
    breachCount: incident.breachCount + (finding ? 1 : 0),
    hasNews: incident.hasNews || shouldNotify,
  };
  const mayResolve = updated.failingCount === 0 && updated.resolvedAt === null;
  // The new failure may not be one that the upstream incident accounts for.
  const mayNotify = shouldNotify || (incident.behind.length > 0 && incident.resolvedAt === null);
  if (!mayNotify && !mayResolve) return { incident: updated, affected };

  // Reported failures arrive one at a time, and nothing shows whether more will follow. The first
  // is announced at once, and later ones are batched.
  const shouldBatch =
    mayNotify && finding === null && incident.announcedAt !== null && !incident.onlyWarnings;
  const reviewFrom = Math.max(
    mayResolve ? now : (notifyAt ?? now),
    shouldBatch ? now + BATCH_DELAY_MS : now,
  );
  return { incident: scheduleReview(updated, now, reviewFrom), affected };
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
