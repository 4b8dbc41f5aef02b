// When later evidence disproves a decision, and when that may end a rollback.
import {
  hasReportedFailure,
  isOnTime,
  isUpstreamTrouble,
  upstreamStandingOf,
} from '@runledger/rules';
import type { JobVersion } from '../jobs/job.ts';
import { isScheduled } from '../planning/window.ts';
import { decidingAttempt } from '../runs/derive-run.ts';
import type { Evidence } from '../runs/evidence.ts';
import { isSkippedInTime } from '../runs/health.ts';
import type { Run } from '../runs/run.ts';
import { fixedTimetable } from '../schedule/index.ts';
import type { Instant } from '../shared/instant.ts';

/** Why a decision was withdrawn. Messages show these texts to keys of any job, so they name none. */
export const WITHDRAWAL_REASONS = {
  ON_TIME: 'The run proved to have been on time.',
  NOT_REQUIRED: 'A delayed report showed that the run was not required.',
  TOLERATED: "Earlier runs proved to have been on time, so it is within the job's tolerance.",
  RESCHEDULED: 'The job had moved to a schedule without that window.',
  OUTAGE: 'An outage of the ledger, recorded afterwards, could have caused the breach.',
  UPSTREAM: 'A later report showed that a job that it runs after was in trouble.',
  WRONG_CLOCK: "The ledger's clock was ahead, and has been set right.",
} as const;
export type Withdrawal = keyof typeof WITHDRAWAL_REASONS;

/**
 * What the run's own evidence says against its breach, if anything. A skip after the deadline, or
 * one without an attempt, excuses the run but does not show that its worker was there in time.
 */
export function disproofOf(run: Run): Withdrawal | undefined {
  if (isOnTime(run)) return 'ON_TIME';
  return isSkippedInTime(run) || run.excuse === 'SUPERSEDED' || run.excuse === 'UNUSED'
    ? 'NOT_REQUIRED'
    : undefined;
}

/**
 * Whether a change to a run can show upstream trouble that earlier decisions did not see. The rules
 * know of a scheduled run that is still owed, but of any other run only once it has been reported.
 */
export function mayRevealTrouble(before: Run, run: Run, jobVersion: JobVersion): boolean {
  const mayBlock = (each: Run): boolean => isUpstreamTrouble(upstreamStandingOf(each, each.window));
  const { schedule, createdAt } = jobVersion;
  const wasPlanned = schedule !== null && schedule.kind !== 'within' && run.window > createdAt;
  return mayBlock(run) && (!mayBlock(before) || (!wasPlanned && before.attemptCount === 0));
}

/** Whether a run never started, and its job has since moved to a schedule without its window. */
export function isRescheduled(run: Run, current: JobVersion): boolean {
  const hasOnlyFallback = run.fallbackState !== null && run.state === 'SCHEDULED';
  if ((run.attemptCount > 0 && !hasOnlyFallback) || run.window > current.scheduleSince)
    return false;
  const timetable = fixedTimetable(current.schedule);
  return timetable !== null && !isScheduled(timetable, run.window);
}

/**
 * Whether a run that a rollback excused would have been a breach all the same. It then keeps the
 * rollback in force, even if every decision behind it is withdrawn.
 */
export function keepsRollback({ run, attempts }: Evidence, now: Instant): boolean {
  const attempt = decidingAttempt(attempts);
  if (!attempt || run.state === 'SUCCEEDED' || run.state === 'SKIPPED') return false;
  return hasReportedFailure(run) ? !attempt.halted : now >= run.deadline;
}
