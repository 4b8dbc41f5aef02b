import type { Job, JobVersion } from '../jobs/job.ts';
import { fixedTimetable, type Timetable } from '../schedule/index.ts';
import type { Instant } from '../shared/instant.ts';
import type { Backlog, Gap } from './backlog.ts';
import { newestWindows, windowsAfter } from './window.ts';

export const MAX_RUNS_PER_PLAN = 5000;
/** How many runs are written for the windows that one job lost to an outage. */
export const MAX_RUNS_PER_BACKLOG = 1000;

/** The windows that must be written to bring one job up to date. */
export interface Plan {
  readonly job: Job;
  readonly jobVersion: JobVersion;
  /** Windows that have opened, and whose deadline is still to come. */
  readonly open: readonly Instant[];
  /** Windows whose deadline has passed. They are written later, so they cannot delay other jobs. */
  readonly backlog: Backlog | null;
}

/** Returns the error instead of throwing, so that one invalid schedule cannot affect other jobs. */
export function tryTimetable({ schedule }: JobVersion): {
  timetable: Timetable | null;
  error: string | null;
} {
  try {
    return { timetable: fixedTimetable(schedule), error: null };
  } catch (error) {
    return { timetable: null, error: error instanceof Error ? error.message : String(error) };
  }
}

const windowLimit = (runs: number, { cohortCount }: JobVersion): number =>
  Math.max(1, Math.floor(runs / cohortCount));

/** Works out when the job next needs the planner. */
export function withNextWindow(job: Job, jobVersion: JobVersion): Job {
  const { timetable, error } = tryTimetable(jobVersion);
  const after = Math.max(job.plannedThrough, (jobVersion.startsAt ?? 0) - 1);
  // On a `within` schedule each cohort has its own next window. If the job has no stored value, it
  // is made due at once, so that the planner reads the cohorts and sets one.
  const withinWindow =
    jobVersion.schedule?.kind === 'within' ? (job.nextWindow ?? job.plannedThrough) : null;
  const nextWindow = job.removedAt === null ? (timetable?.next(after) ?? withinWindow) : null;
  const nextDeadline = nextWindow === null ? null : nextWindow + jobVersion.grace;
  return { ...job, nextWindow, nextDeadline, scheduleError: error };
}

export function planFor(stored: Job, jobVersion: JobVersion, now: Instant): Plan {
  const job = withNextWindow(stored, jobVersion);
  const { timetable } = tryTimetable(jobVersion);
  const { nextWindow: firstWindow } = job;
  if (!timetable || firstWindow === null || firstWindow > now) {
    return { job, jobVersion, open: [], backlog: null };
  }

  const stillOpen = { after: Math.max(firstWindow - 1, now - jobVersion.grace), through: now };
  const open = newestWindows(timetable, stillOpen, windowLimit(MAX_RUNS_PER_PLAN, jobVersion));
  const lastWindow = timetable.previous(open[0] ?? now + 1) ?? -Infinity;
  const lost = { job: job.name, policyVersion: jobVersion.version, firstWindow, lastWindow };
  return {
    job: withNextWindow({ ...job, plannedThrough: now }, jobVersion),
    jobVersion,
    open,
    backlog:
      lastWindow < firstWindow ? null : { ...lost, firstDeadline: firstWindow + jobVersion.grace },
  };
}

/** Splits a backlog into its newest windows, which are to be written, and a gap for the rest. */
export function splitBacklog(
  backlog: Backlog,
  jobVersion: JobVersion,
): { windows: Instant[]; gap: Gap | null } {
  const { firstDeadline, ...lost } = backlog;
  const { timetable } = tryTimetable(jobVersion);
  if (!timetable) return { windows: [], gap: { ...lost, windows: null, runs: null } };

  const after = lost.firstWindow - 1;
  const range = { after, through: lost.lastWindow };
  const windows = newestWindows(timetable, range, windowLimit(MAX_RUNS_PER_BACKLOG, jobVersion));
  const lastWindow = timetable.previous(windows[0] ?? after) ?? after;
  if (lastWindow <= after) return { windows, gap: null };

  const count = timetable.count(after, lastWindow);
  return {
    windows,
    gap: { ...lost, lastWindow, windows: count, runs: count * jobVersion.cohortCount },
  };
}

/** Counts the required windows in [from, to). Zero if the schedule can no longer be evaluated. */
export const countWindows = (jobVersion: JobVersion, from: Instant, to: Instant): number =>
  tryTimetable(jobVersion).timetable?.count(from - 1, to - 1) ?? 0;

/** The job's period: the longest time between any two consecutive windows of the next 100. */
export function periodOf(jobVersion: JobVersion, now: Instant): number | null {
  if (jobVersion.schedule?.kind === 'within') return jobVersion.schedule.within;
  const { timetable } = tryTimetable(jobVersion);
  const windows = timetable ? windowsAfter(timetable, now, 100) : [];
  const spans = windows.slice(1).map((window, index) => window - (windows[index] ?? window));
  return spans.length > 0 ? Math.max(...spans) : null;
}
