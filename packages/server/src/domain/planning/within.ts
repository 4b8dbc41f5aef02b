// The state machine of one cohort on a `within` schedule.
//
// A run is opened when the cohort's next window falls due, or early by work or an announcement. A
// recovery, which is a success or a skip that excuses its run, supersedes the runs that it makes
// unnecessary and starts a new period. The member row lists the runs that a later report can still
// concern, so that they can be looked up by key.
import type { Member } from '../jobs/job.ts';
import { type Attempt, endedAt, holdsLease, isRunningOrUncertain } from '../runs/attempt.ts';
import { usedAttempts } from '../runs/derive-run.ts';
import type { Evidence } from '../runs/evidence.ts';
import { isOnTime } from '../runs/health.ts';
import { hasBeenServed, type Run, withExcuse } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';
import { restartPeriod, type WithinVersion } from './due-times.ts';

/** Runs that hold a lease are listed in addition to these. */
export const MAX_LISTED_RUNS = 10;

export interface Cohort {
  readonly jobVersion: WithinVersion;
  readonly member: Member;
  /** The listed runs and, for a delayed report, the runs around its time. Newest first. */
  readonly runs: readonly Evidence[];
  /** When each of its rollbacks began. */
  readonly rolledBackAt: readonly Instant[];
}

/** Whether the member's list has every run that a report of this time can concern. */
export const isListedAt = ({ listedFrom, succeededAt }: Member, at: Instant): boolean =>
  at >= Math.max(listedFrom ?? Infinity, succeededAt ?? 0);

export function recoveriesOf({ run, attempts }: Evidence): Instant[] {
  const isRecovery = ({ state }: Attempt): boolean =>
    state === 'SUCCEEDED' || (state === 'SKIPPED' && run.skipCode !== null);
  return usedAttempts(attempts).filter(isRecovery).map(endedAt);
}

const knownRecoveries = ({ jobVersion, runs }: Cohort): Instant[] =>
  runs.flatMap(recoveriesOf).filter((at) => at >= jobVersion.scheduleSince);

/** A run opens a period before its window, so this is also how far ahead a recovery reaches. */
const spans = (run: Run, at: Instant): boolean => run.opensAt < at && at < run.deadline;

const isInProgress = ({ state, fallbackState }: Run): boolean =>
  [state, fallbackState].some((each) => each === 'RUNNING' || each === 'UNCERTAIN');

/** A paused run counts, because its pause can still be cancelled. */
const mayBreach = (run: Run): boolean =>
  !isOnTime(run) && (run.excuse === null || run.excuse === 'PAUSED');

/** The window for work that started at `at` and names none. It is `at` itself for early work. */
export function windowForWork(cohort: Cohort, at: Instant, finishedAt: Instant | null): Instant {
  const runs = cohort.runs.map(({ run }) => run);
  // Work joins a run in progress, so that it is blocked whichever start arrived first.
  const inProgress = runs.find(
    (run) => isInProgress(run) && spans(run, at) && run.window <= (finishedAt ?? Infinity),
  );
  if (inProgress) return inProgress.window;

  const newest = runs.find(({ window, excuse }) => window <= at && excuse !== 'UNUSED');
  if (!newest || hasBeenServed(newest)) return at;
  const recoveries = [cohort.member.succeededAt ?? 0, ...knownRecoveries(cohort)];
  const recoveredAt = Math.max(0, ...recoveries.filter((each) => each <= at));
  const isOutstanding = newest.early ? recoveredAt < newest.window : recoveredAt <= newest.opensAt;
  return isOutstanding && (newest.excuse === null || isInProgress(newest)) ? newest.window : at;
}

/** Returns the cohort's runs, with those that its recoveries have made unnecessary excused. */
function supersede(cohort: Cohort, recoveredAt: Instant | null, now: Instant): Evidence[] {
  const recoveries = [...knownRecoveries(cohort), ...(recoveredAt === null ? [] : [recoveredAt])];
  const periodStarts = [...recoveries, cohort.member.succeededAt ?? 0];

  const supersedes = (run: Run, at: Instant): boolean => {
    if (!spans(run, at)) return false;
    if (run.window <= at) return true;
    // Work that began after a recovery is owed, and so is a window that was announced after it.
    if (run.early) return at === recoveredAt && run.state === 'SCHEDULED';
    // The window fell due only because this recovery was delayed. If the period that the window lies
    // in was missed too, the run remains as the record of that miss. A rollback halts the work, so
    // a period that ran out only after one was not missed.
    const periodStart = Math.max(at, ...periodStarts.filter((each) => each < run.window));
    const ends = [...periodStarts, ...cohort.rolledBackAt];
    const periodEnd = Math.min(now, ...ends.filter((each) => each > periodStart));
    return periodEnd - periodStart <= run.deadline - run.opensAt;
  };
  return cohort.runs.map((evidence) => {
    const { run } = evidence;
    const isSuperseded = mayBreach(run) && recoveries.some((at) => supersedes(run, at));
    return isSuperseded ? { ...evidence, run: withExcuse(run, 'SUPERSEDED') } : evidence;
  });
}

/** Whether a report from the period that began at `since` can concern this run. */
function isOpen(evidence: Evidence, since: Instant): boolean {
  const { run, attempts } = evidence;
  if (run.excuse === 'UNUSED') return false;
  const isUnsettled =
    mayBreach(run) || attempts.some((each) => isRunningOrUncertain(each) || each.incomplete);
  return (
    run.window > since ||
    (isUnsettled && run.deadline >= since) ||
    recoveriesOf(evidence).includes(since)
  );
}

function withList({ jobVersion, member, runs }: Cohort): Member {
  const isLeased = ({ attempts }: Evidence): boolean => attempts.some(holdsLease);
  const open = runs.filter((each) => isLeased(each) || isOpen(each, member.succeededAt ?? 0));
  const dropped = open.filter((each) => !isLeased(each)).slice(MAX_LISTED_RUNS);
  const droppedUntil = dropped.map(({ run }) => run.deadline + jobVersion.schedule.within);
  return {
    ...member,
    openWindows: open.filter((each) => !dropped.includes(each)).map(({ run }) => run.window),
    listedFrom:
      member.listedFrom === null
        ? null
        : droppedUntil.reduce((a, b) => Math.max(a, b), member.listedFrom),
  };
}

/**
 * The cohort's next state, after a run has opened or changed.
 *
 * @param recoveredAt The true time of the recovery, if the change was one.
 */
export function advance(cohort: Cohort, recoveredAt: Instant | null, now: Instant): Cohort {
  const { jobVersion } = cohort;
  const member =
    recoveredAt === null
      ? cohort.member
      : restartPeriod(jobVersion, cohort.member, recoveredAt, now);
  const runs = supersede(cohort, recoveredAt, now);
  return { ...cohort, runs, member: withList({ ...cohort, member, runs }) };
}
