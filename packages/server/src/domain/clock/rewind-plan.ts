import type { Job, JobVersion, Member } from '../jobs/job.ts';
import type { Backlog, Gap } from '../planning/backlog.ts';
import { firstDueTime, type WithinVersion } from '../planning/due-times.ts';
import { tryTimetable, withNextWindow } from '../planning/plan.ts';
import type { Instant } from '../shared/instant.ts';

/**
 * Makes the planner go on from the true time. A version that was created under the wrong clock is
 * planned again from its creation, because its real windows were skipped.
 */
export function rewindJob(job: Job, current: JobVersion, since: Instant, now: Instant): Job {
  const from = current.createdAt >= since ? current.createdAt : now;
  const plannedThrough = Math.min(job.plannedThrough, from);
  return withNextWindow({ ...job, plannedThrough, nextWindow: null }, current);
}

/** The part of a backlog or a gap up to `through`, as a backlog. Undefined if there is none. */
export function lostWindowsThrough(
  { job, policyVersion, firstWindow }: Backlog | Gap,
  jobVersion: JobVersion,
  through: Instant,
): Backlog | undefined {
  const { timetable } = tryTimetable(jobVersion);
  const lastWindow = timetable?.previous(through + 1) ?? through;
  const firstDeadline = firstWindow + jobVersion.grace;
  return lastWindow < firstWindow
    ? undefined
    : { job, policyVersion, firstWindow, lastWindow, firstDeadline };
}

/** What the corrected runs say about a cohort on a `within` schedule. */
export interface MemberHistory {
  readonly lastRecovery: Instant | null;
  /** The newest window that fell due, as opposed to being opened by work. */
  readonly lastDueWindow: Instant | null;
}

/** Works out a cohort's period again. Its list of open runs is rebuilt by its next report. */
export function rewindMember(
  jobVersion: WithinVersion,
  member: Member,
  { lastRecovery, lastDueWindow }: MemberHistory,
  since: Instant,
): Member {
  const { within } = jobVersion.schedule;
  const succeededAt = (member.succeededAt ?? 0) > since ? lastRecovery : member.succeededAt;
  const rewound = { ...member, succeededAt, openWindows: [], listedFrom: null };
  if (member.nextWindow === null || member.nextWindow <= since) return rewound;

  const due = Math.max(firstDueTime(jobVersion, rewound), (lastDueWindow ?? 0) + within);
  const periodsBeforeJump = Math.max(0, Math.floor((since - due) / within) + 1);
  return { ...rewound, nextWindow: Math.min(member.nextWindow, due + periodsBeforeJump * within) };
}
