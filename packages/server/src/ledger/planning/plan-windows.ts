import type { Job, JobVersion } from '../../domain/jobs/job.ts';
import {
  withNextWindow,
  type Plan,
  planFor,
  MAX_RUNS_PER_PLAN,
} from '../../domain/planning/plan.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { backlogs, jobs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import type { Ledger } from '../ledger.ts';
import { plannerFor } from './choose-planner.ts';
import { writeWindows } from './write-windows.ts';

const JOBS_PER_TRANSACTION = 500;

const jobsToPlan = (db: Reader, now: Instant, limit: number): Promise<Job[]> =>
  db.find(jobs, { nextWindow: { $lte: now } }, { orderBy: { nextWindow: 'asc' }, limit });

const withJobVersions = (db: Reader, batch: Job[]): Promise<[Job, JobVersion][]> =>
  Promise.all(batch.map(async (job) => [job, await db.jobVersion(job.name, job.version)]));

export async function applyPlan(tx: Transaction, plan: Plan): Promise<void> {
  await writeWindows(tx, plan.jobVersion, plan.open);
  if (plan.backlog) tx.put(backlogs, plan.backlog);
  tx.put(jobs, plan.job);
  await plannerFor(plan.jobVersion).plan(tx, plan.job);
}

/** Plans every job up to the time of the call, in transactions of a limited size. */
export async function planWindows(ledger: Ledger): Promise<void> {
  const calledAt = ledger.now();
  while ((await jobsToPlan(ledger.db, Math.min(calledAt, ledger.now()), 1)).length > 0) {
    await ledger.write(async (tx) => {
      const due = await jobsToPlan(tx, tx.now, JOBS_PER_TRANSACTION);
      const plans: Plan[] = [];
      let runCount = 0;
      for (const [job, jobVersion] of await withJobVersions(tx, due)) {
        const plan = planFor(job, jobVersion, tx.now);
        plans.push(plan);
        runCount += Math.max(1, plan.open.length) * jobVersion.cohortCount;
        runCount += plannerFor(jobVersion).cost;
        if (runCount >= MAX_RUNS_PER_PLAN) break;
      }
      await Promise.all(plans.map((plan) => applyPlan(tx, plan)));
    });
  }
}

/**
 * Evaluates every schedule again. A new release may have new time zone rules, which can move a
 * job's next window or fix its schedule error.
 */
export async function rereadSchedules(ledger: Ledger): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const where: object = { removedAt: null, name: { $gt: after } };
    after = await ledger.write(async (tx) => {
      const batch = await tx.find(jobs, where, {
        orderBy: { name: 'asc' },
        limit: JOBS_PER_TRANSACTION,
      });
      for (const [job, jobVersion] of await withJobVersions(tx, batch)) {
        const recomputed = withNextWindow(job, jobVersion);
        const isUnchanged =
          recomputed.nextWindow === job.nextWindow &&
          recomputed.scheduleError === job.scheduleError;
        if (!isUnchanged) tx.put(jobs, recomputed);
      }
      return batch.at(-1)?.name;
    });
  }
}
