import type { Policy } from '../domain/job.ts';
import { withExcuse } from '../domain/run.ts';
import { pendingRuns } from '../store/queries/pending-runs.ts';
import { members, runs } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import { clearHold, standingHoldsIn } from './holds.ts';
import { noteRemoval } from './leave-incidents.ts';

/** Takes cohorts out of a job. Their history stays, and so does any rollback. */
export async function retireCohorts(
  tx: Transaction,
  policy: Policy,
  cohorts: readonly string[],
): Promise<void> {
  if (cohorts.length === 0) return;
  const { job } = policy;
  const leaving = await Promise.all(cohorts.map((cohort) => tx.require(members, { job, cohort })));
  for (const member of leaving) tx.put(members, { ...member, removedAt: tx.now, nextWindow: null });
  for (const run of await pendingRuns(tx, [job], cohorts, tx.now)) {
    tx.put(runs, withExcuse(run, 'REMOVED'));
  }
  await clearOutageFreezes(tx, policy, cohorts);
  await noteRemoval(tx, job, cohorts);
}

/** Ends the freezes that wait for an ON_TIME run which the job will no longer bring. */
export async function clearOutageFreezes(
  tx: Transaction,
  { job, experiment }: Policy,
  cohorts: readonly string[],
): Promise<void> {
  const leaving = new Set(cohorts);
  for (const hold of await standingHoldsIn(tx, experiment)) {
    if (hold.clearsFrom !== null && hold.job === job && leaving.has(hold.cohort))
      await clearHold(tx, hold);
  }
}
