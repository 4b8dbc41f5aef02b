import type { Backlog, Gap } from './backlog.ts';
import type { Instant } from './instant.ts';
import type { Job, Policy } from './job.ts';
import { fixedTimetable, type Timetable } from './schedule/index.ts';
import { newestWindows, windowsAfter } from './window.ts';

export const RUNS_PER_PLAN = 5000;
/** Of the windows that one job lost to an outage, so many runs are written out. */
export const RUNS_PER_BACKLOG = 1000;

/** What brings one job up to now. */
export interface Plan {
  readonly job: Job;
  readonly policy: Policy;
  /** Windows that have opened, and whose deadline is still to come. */
  readonly open: readonly Instant[];
  /** Older ones. They wait, so that however many they are, they hold up no other job. */
  readonly backlog: Backlog | null;
}

/** A stored schedule that no longer evaluates is its own job's error, and nobody else's. */
function read({ schedule }: Policy): { timetable: Timetable | null; error: string | null } {
  try {
    return { timetable: fixedTimetable(schedule), error: null };
  } catch (error) {
    return { timetable: null, error: error instanceof Error ? error.message : String(error) };
  }
}

const windowsWithin = (runs: number, { cohorts }: Policy): number =>
  Math.max(1, Math.floor(runs / cohorts.length));

/** Works out when the job next needs the planner. */
export function lookAhead(job: Job, policy: Policy): Job {
  const { timetable, error } = read(policy);
  const after = Math.max(job.plannedThrough, (policy.startsAt ?? 0) - 1);
  // With no fixed phase only its cohorts can tell, so the planner is sent to ask them.
  const unphased =
    policy.schedule?.kind === 'within' ? (job.nextWindow ?? job.plannedThrough) : null;
  const nextWindow = job.removedAt === null ? (timetable?.next(after) ?? unphased) : null;
  const nextDeadline = nextWindow === null ? null : nextWindow + policy.grace;
  return { ...job, nextWindow, nextDeadline, scheduleError: error };
}

export function planFor(stored: Job, policy: Policy, now: Instant): Plan {
  const job = lookAhead(stored, policy);
  const { timetable } = read(policy);
  const { nextWindow: firstWindow } = job;
  if (!timetable || firstWindow === null || firstWindow > now) {
    return { job, policy, open: [], backlog: null };
  }

  const stillOpen = { after: Math.max(firstWindow - 1, now - policy.grace), through: now };
  const open = newestWindows(timetable, stillOpen, windowsWithin(RUNS_PER_PLAN, policy));
  const lastWindow = timetable.previous(open[0] ?? now + 1) ?? -Infinity;
  const lost = { job: job.name, policyVersion: policy.version, firstWindow, lastWindow };
  return {
    job: lookAhead({ ...job, plannedThrough: now }, policy),
    policy,
    open,
    backlog:
      lastWindow < firstWindow ? null : { ...lost, firstDeadline: firstWindow + policy.grace },
  };
}

/** Splits a backlog into its newest windows, to be written out, and a counted gap before them. */
export function splitBacklog(
  backlog: Backlog,
  policy: Policy,
): { windows: Instant[]; gap: Gap | null } {
  const { firstDeadline, ...lost } = backlog;
  const { timetable } = read(policy);
  if (!timetable) return { windows: [], gap: { ...lost, windows: null, runs: null } };

  const after = lost.firstWindow - 1;
  const range = { after, through: lost.lastWindow };
  const windows = newestWindows(timetable, range, windowsWithin(RUNS_PER_BACKLOG, policy));
  const lastWindow = timetable.previous(windows[0] ?? after) ?? after;
  if (lastWindow <= after) return { windows, gap: null };

  const count = timetable.count(after, lastWindow);
  return {
    windows,
    gap: { ...lost, lastWindow, windows: count, runs: count * policy.cohorts.length },
  };
}

/** How many owed windows lie in [from, to). None, if the schedule no longer evaluates. */
export const countWindows = (policy: Policy, from: Instant, to: Instant): number =>
  read(policy).timetable?.count(from - 1, to - 1) ?? 0;

/** The longest time between any of the next few windows. */
export function periodOf(policy: Policy, now: Instant): number | null {
  if (policy.schedule?.kind === 'within') return policy.schedule.within;
  const { timetable } = read(policy);
  const windows = timetable ? windowsAfter(timetable, now, 100) : [];
  const spans = windows.slice(1).map((window, index) => window - (windows[index] ?? window));
  return spans.length > 0 ? Math.max(...spans) : null;
}
