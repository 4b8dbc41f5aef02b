import type { JobVersion } from '../../domain/jobs/job.ts';
import { openWindowAt } from '../../domain/planning/window.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { badInput } from '../../domain/shared/refusal.ts';
import { runs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { evidenceOf } from '../shared/evidence-of.ts';
import { lostWindowAt } from './lost-windows.ts';
import type { Planner } from './planner.ts';
import { requireNotPruned } from './pruned-windows.ts';
import { requireTimetable } from './unwritten-runs.ts';

const MAX_RECENT_RUNS = 20;

/** The newest open window that was announced, or is of an earlier schedule. -1 if there is none. */
async function newestOtherWindow(
  tx: Transaction,
  { job, schedule, scheduleSince }: JobVersion,
  cohort: string | null,
  scheduled: Instant | null,
  at: Instant,
): Promise<Instant> {
  const [newest] = await tx.find(
    runs,
    {
      job,
      ...(cohort !== null && { cohort }),
      ...(schedule && { window: { $gte: scheduled ?? 0, $lte: scheduleSince } }),
      opensAt: { $lte: at },
    },
    { orderBy: { window: 'desc' }, limit: 1 },
  );
  const lost = await lostWindowAt(tx, job, at);
  return Math.max(newest?.window ?? -1, lost?.window ?? -1);
}

/** Returns the newest window that had opened at `at`, on the current schedule or an earlier one. */
async function newestWindow(
  tx: Transaction,
  current: JobVersion,
  cohort: string | null,
  at: Instant,
): Promise<Instant> {
  const { job, scheduleSince } = current;
  const timetable = await requireTimetable(tx, current);
  const scheduled = timetable && openWindowAt(timetable, at);
  if (scheduled !== null && scheduled > scheduleSince) return scheduled;

  const hasNoOtherWindows = scheduled !== null && current.version === 1;
  const window = hasNoOtherWindows
    ? scheduled
    : Math.max(scheduled ?? -1, await newestOtherWindow(tx, current, cohort, scheduled, at));
  if (window < 0) {
    throw badInput(
      `window is required: the job "${job}" has no scheduled or announced window open.`,
    );
  }
  // In a pruned period, the newest remaining run may not be the newest that had opened.
  if (cohort !== null) await requireNotPruned(tx, { job, cohort, window });
  return window;
}

/** For `cron`, `every` and jobs without a schedule, whose windows do not depend on each other. */
export const fixedPlanner = (current: JobVersion): Planner => ({
  cost: 0,
  anchor: () => Promise.resolve(null),
  plan: () => Promise.resolve(),
  windowFor: (tx, cohort, at) => newestWindow(tx, current, cohort, at),
  prefetch: () => Promise.resolve(),
  async recentRuns(tx, cohort) {
    const newest = { orderBy: { window: 'desc' }, limit: MAX_RECENT_RUNS } as const;
    const found = await tx.find(runs, { job: current.job, cohort }, newest);
    return Promise.all(found.map((run) => evidenceOf(tx, run)));
  },
  overlappingRuns: () => Promise.resolve([]),
  onRunSaved: () => Promise.resolve([]),
});
