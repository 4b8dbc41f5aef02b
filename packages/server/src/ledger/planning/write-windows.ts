import type { JobVersion } from '../../domain/jobs/job.ts';
import { expectedRun, windowTemplate } from '../../domain/planning/expected-run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { runs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf } from '../holds/holds.ts';
import { cohortsOf } from '../shared/job-cohorts.ts';
import { allPauses } from './excuses.ts';
import { prunedUntil } from './pruned-windows.ts';

/** Writes each cohort's run for each window, unless the run already exists or was pruned. */
export async function writeWindows(
  tx: Transaction,
  jobVersion: JobVersion,
  windows: readonly Instant[],
): Promise<void> {
  if (windows.length === 0) return;
  const [pauses, cohorts] = await Promise.all([allPauses(tx), cohortsOf(tx, jobVersion)]);
  const templates = windows.map((window) => windowTemplate(jobVersion, window, pauses));
  const byCohort = await Promise.all(
    cohorts.map(async (cohort) => {
      const holds = await holdsOf(tx, jobVersion.experiment, cohort);
      return templates.map((template) => expectedRun(template, cohort, holds));
    }),
  );
  await Promise.all(
    byCohort.flat().map(async (run) => {
      if (await tx.get(runs, { id: run.id })) return;
      if ((await prunedUntil(tx, run)) === undefined) saveRun(tx, run);
    }),
  );
}
