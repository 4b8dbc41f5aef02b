import { isActive } from '../../domain/holds/hold.ts';
import type { JobVersion } from '../../domain/jobs/job.ts';
import { withExcuse } from '../../domain/runs/run.ts';
import { pendingRuns } from '../../store/queries/runs/pending-runs.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { members } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { clearHold, holdsOf } from '../holds/holds.ts';
import { updateIncidentOnRemoval } from '../incidents/release-from-incidents.ts';

/** Limited because the database checks every combination of a statement's jobs and cohorts. */
const JOBS_PER_STATEMENT = 50;

export interface CohortRemoval {
  readonly jobVersion: JobVersion;
  readonly cohorts: readonly string[];
}

/** Removes cohorts from jobs. Their history is kept, and any rollback stays in force. */
export async function removeCohortsFromJobs(
  tx: Transaction,
  all: readonly CohortRemoval[],
): Promise<void> {
  const removals = all.filter(({ cohorts }) => cohorts.length > 0);
  const removedMembers = await Promise.all(
    removals.flatMap(({ jobVersion: { job }, cohorts }) =>
      cohorts.map((cohort) => tx.require(members, { job, cohort })),
    ),
  );
  for (const member of removedMembers)
    tx.put(members, { ...member, removedAt: tx.now, nextWindow: null });
  for (let from = 0; from < removals.length; from += JOBS_PER_STATEMENT) {
    await excusePendingRuns(tx, removals.slice(from, from + JOBS_PER_STATEMENT));
  }
  await Promise.all(
    removals.map(async ({ jobVersion, cohorts }) => {
      await clearPendingFreezes(tx, jobVersion, cohorts);
      await updateIncidentOnRemoval(tx, jobVersion.job, cohorts);
    }),
  );
}

async function excusePendingRuns(
  tx: Transaction,
  removals: readonly CohortRemoval[],
): Promise<void> {
  const removedByJob = new Map(
    removals.map(({ jobVersion, cohorts }) => [jobVersion.job, new Set(cohorts)]),
  );
  const cohorts = new Set(removals.flatMap((each) => each.cohorts));
  for (const run of await pendingRuns(tx, [...removedByJob.keys()], [...cohorts], tx.now)) {
    if (removedByJob.get(run.job)?.has(run.cohort)) saveRun(tx, withExcuse(run, 'REMOVED'));
  }
}

/** Clears the freezes that are waiting for an ON_TIME run that the job will no longer have. */
export async function clearPendingFreezes(
  tx: Transaction,
  { job, experiment }: JobVersion,
  cohorts: readonly string[],
): Promise<void> {
  const holds = await Promise.all(cohorts.map((cohort) => holdsOf(tx, experiment, cohort)));
  for (const hold of holds.flat()) {
    if (isActive(hold) && hold.clearsFrom !== null && hold.job === job)
      await clearHold(tx, hold, 'The freeze has cleared, because its job or cohort has left.');
  }
}
