import type { JobVersion } from '../../domain/jobs/job.ts';
import {
  expectedRun,
  type WindowTemplate,
  windowTemplate,
} from '../../domain/planning/expected-run.ts';
import { isScheduled, offScheduleError } from '../../domain/planning/window.ts';
import type { Run } from '../../domain/runs/run.ts';
import { fixedTimetable, type Timetable } from '../../domain/schedule/index.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { conflict } from '../../domain/shared/refusal.ts';
import { jobs, members, jobVersions, runs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf } from '../holds/holds.ts';
import { hasCohort } from '../shared/job-cohorts.ts';
import { allPauses } from './excuses.ts';
import { lostWindowAt } from './lost-windows.ts';
import { requireNotPruned } from './pruned-windows.ts';

/**
 * Builds, without storing them, the runs that a report refers to but the planner has not written.
 * The planner may be behind, or may never write them: the job has no schedule, or the window opened
 * before the job, schedule or cohort was defined.
 */
export async function unwrittenRuns(
  tx: Transaction,
  current: JobVersion,
  window: Instant,
  cohorts: readonly string[],
): Promise<Run[]> {
  const { job } = current;
  await Promise.all(cohorts.map((cohort) => requireNotPruned(tx, { job, cohort, window })));
  const timetable = await requireTimetable(tx, current);
  const isOfEarlierVersion = current.version > 1 && window <= current.createdAt;
  const lost = isOfEarlierVersion ? await lostWindowAt(tx, job, window) : undefined;
  const lostWindowVersion = lost?.window === window ? lost.jobVersion : undefined;
  if (timetable && !lostWindowVersion && !isScheduled(timetable, window)) {
    const [sibling] = await tx.find(runs, { job, window }, { limit: 1 });
    if (!sibling) throw offScheduleError(job, timetable, window);
  }
  const windowBefore = current.schedule ? null : await windowOfRunBefore(tx, job, window);
  const pauses = await allPauses(tx);

  const templates = new Map<Instant, Promise<WindowTemplate>>();
  const templateAsOf = (at: Instant): Promise<WindowTemplate> => {
    const template =
      templates.get(at) ??
      jobVersionAsOf(tx, current, at).then((jobVersion) =>
        windowTemplate(jobVersion, window, pauses, windowBefore),
      );
    templates.set(at, template);
    return template;
  };

  return Promise.all(
    cohorts.map(async (cohort): Promise<Run> => {
      const { addedAt } = await tx.require(members, { job, cohort });
      const wasExpected = lostWindowVersion && (await hasCohort(tx, lostWindowVersion, cohort));
      const definedAt = wasExpected
        ? lostWindowVersion.createdAt
        : Math.max(addedAt, current.scheduleSince);
      const template = await templateAsOf(Math.max(window - 1, definedAt));
      const run = expectedRun(
        template,
        cohort,
        await holdsOf(tx, template.jobVersion.experiment, cohort),
      );
      // Without a report this run would not exist, so a report must not turn it into a breach.
      return window <= definedAt && run.deadline <= tx.now
        ? { ...run, excuse: 'PREDATES_JOB' }
        : run;
    }),
  );
}

/**
 * Throws if the schedule no longer evaluates. Only reports that need the schedule to find their run
 * call this, so other reports are still accepted.
 */
export async function requireTimetable(
  tx: Transaction,
  { job, schedule }: JobVersion,
): Promise<Timetable | null> {
  const { scheduleError } = await tx.require(jobs, { name: job });
  if (scheduleError !== null) {
    throw conflict(`The schedule of "${job}" no longer evaluates: ${scheduleError}`);
  }
  return fixedTimetable(schedule);
}

export async function jobVersionAsOf(
  db: Reader,
  current: JobVersion,
  at: Instant,
): Promise<JobVersion> {
  if (current.createdAt <= at) return current;
  const [jobVersion = current] = await db.find(
    jobVersions,
    { job: current.job, createdAt: { $lte: at } },
    { orderBy: { version: 'desc' }, limit: 1 },
  );
  return jobVersion;
}

async function windowOfRunBefore(
  tx: Transaction,
  job: string,
  window: Instant,
): Promise<Instant | null> {
  const where = { job, window: { $lt: window } };
  const [run] = await tx.find(runs, where, { orderBy: { window: 'desc' }, limit: 1 });
  return run?.window ?? null;
}
