// When a cohort's windows fall due on a `within` schedule.
import { covers } from '../access/access.ts';
import { haltsOf, type Hold } from '../holds/hold.ts';
import type { JobVersion, Member } from '../jobs/job.ts';
import type { Pause } from '../jobs/pause.ts';
import type { WithinSchedule } from '../schedule/schedule.ts';
import type { Instant } from '../shared/instant.ts';

/** How many of the windows that passed during an outage are opened. Older ones add nothing. */
const MAX_LOST_WINDOWS = 10;

export type WithinVersion = JobVersion & { readonly schedule: WithinSchedule };

export const isWithin = (jobVersion: JobVersion): jobVersion is WithinVersion =>
  jobVersion.schedule?.kind === 'within';

/** A cohort's member row when the cohort is added, or its job gets a new schedule. */
export function memberFrom(jobVersion: JobVersion, cohort: string, existing?: Member): Member {
  const { job, createdAt } = jobVersion;
  const { addedAt = createdAt, succeededAt = null } = existing?.removedAt === null ? existing : {};
  return {
    job,
    cohort,
    addedAt,
    succeededAt,
    removedAt: null,
    openWindows: [],
    nextWindow: isWithin(jobVersion) ? createdAt + jobVersion.schedule.within : null,
    listedFrom: existing ? null : 0,
  };
}

/** A period never starts before the schedule was set or the cohort was added. */
export const firstDueTime = ({ schedule, scheduleSince }: WithinVersion, member: Member): Instant =>
  Math.max(member.succeededAt ?? 0, scheduleSince, member.addedAt) + schedule.within;

/**
 * Starts a new period at `at`, unless a later one has started. A delayed report does not bring the
 * next window forward if that would add a miss, or repeat a window that has opened since.
 */
export function restartPeriod(
  jobVersion: WithinVersion,
  member: Member,
  at: Instant,
  now: Instant,
): Member {
  if (at < (member.succeededAt ?? 0)) return member;
  const restarted = { ...member, succeededAt: at };
  const due = firstDueTime(jobVersion, restarted);
  const planned = member.nextWindow ?? due;
  const isOutdated = due + jobVersion.grace < now || due <= planned - jobVersion.schedule.within;
  return { ...restarted, nextWindow: isOutdated ? Math.max(due, planned) : due };
}

/**
 * The windows that fall due by `through`, oldest first, and the one that follows them. A window is
 * postponed until a whole period after the end of a rollback, the end of a pause or the job's
 * `startsAt`, because the work may not have been able to run before then.
 *
 * A pause counts only if it began by the first window after the cohort's last success. Otherwise
 * regular pauses could hide a dead job for ever.
 */
export function dueWindows(
  jobVersion: WithinVersion,
  member: Member,
  { holds, pauses }: { readonly holds: readonly Hold[]; readonly pauses: readonly Pause[] },
  through: Instant,
): { windows: Instant[]; nextWindow: Instant | null } {
  const { within } = jobVersion.schedule;
  let next = member.nextWindow;
  if (next === null || next > through) return { windows: [], nextWindow: next };

  const firstWindow = firstDueTime(jobVersion, member);
  const ends = [
    jobVersion.startsAt ?? 0,
    ...haltsOf(holds).flatMap(({ endedAt }) => endedAt ?? []),
    ...pauses.flatMap(({ jobs, startsAt, endsAt }) =>
      startsAt <= firstWindow && covers([jobs], jobVersion.job) ? (endsAt ?? []) : [],
    ),
  ];
  for (const end of ends.sort((a, b) => a - b)) {
    if (next <= through && end <= next) next = Math.max(next, end + within);
  }
  next += Math.max(0, Math.floor((through - next) / within) + 1 - MAX_LOST_WINDOWS) * within;

  const windows: Instant[] = [];
  for (; next <= through; next += within) windows.push(next);
  return { windows, nextWindow: next };
}
