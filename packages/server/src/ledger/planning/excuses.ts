import type { Pause } from '../../domain/jobs/pause.ts';
import { isWithin } from '../../domain/planning/due-times.ts';
import { expectedRun, windowTemplate } from '../../domain/planning/expected-run.ts';
import { type Run, withExcuse } from '../../domain/runs/run.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { jobs, pauses } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf } from '../holds/holds.ts';
import { jobHasCohort } from '../shared/job-cohorts.ts';

export const allPauses = (db: Reader): Promise<readonly Pause[]> =>
  db.all(pauses, { cancelled: false });

/** For a run whose excuse no longer applies: it is required again, unless it has another excuse. */
export async function withCurrentExcuse(tx: Transaction, run: Run): Promise<Run> {
  const job = await tx.require(jobs, { name: run.job });
  const jobVersion = await tx.jobVersion(run.job, run.policyVersion);
  // On a `within` schedule the excuse stays, because the work that the rollback halted was due
  // before the window.
  if (run.excuse === 'ROLLED_BACK' && isWithin(jobVersion)) return run;
  const isCohortActive = job.removedAt === null && (await jobHasCohort(tx, job, run.cohort));
  const template = windowTemplate(jobVersion, run.window, await allPauses(tx));
  const holds = await holdsOf(tx, job.experiment, run.cohort);
  const { excuse } = expectedRun(template, run.cohort, holds);
  // A fallback took the place of the work, however the rollback ended.
  const replaced = run.fallbackState === null ? null : 'ROLLED_BACK';
  return withExcuse(run, isCohortActive ? (excuse ?? replaced) : 'REMOVED');
}

export async function recomputeExcuses(
  tx: Transaction,
  excusedRuns: readonly Run[],
): Promise<void> {
  await Promise.all(
    excusedRuns.map(async (run) => {
      const updated = await withCurrentExcuse(tx, run);
      if (updated !== run) saveRun(tx, updated);
    }),
  );
}
