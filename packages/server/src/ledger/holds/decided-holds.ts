import { type Decision, holdFor } from '../../domain/decisions/decision.ts';
import type { NewHold } from '../../domain/holds/hold.ts';
import { runIdsWithLaterOutcome } from '../../store/queries/runs/cohort-history.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { jobHasCohort } from '../shared/job-cohorts.ts';
import { excuseRolledBack, type Placement, placeHold } from './holds.ts';

/** A freeze that clears itself needs an on-time run, which a job that has left cannot have. */
async function couldNeverClear(tx: Transaction, hold: NewHold): Promise<boolean> {
  if (hold.job === null || hold.clearsFrom === null) return false;
  const job = await tx.require(jobs, { name: hold.job });
  return job.experiment !== hold.experiment || !(await jobHasCohort(tx, job, hold.cohort));
}

/** Places the holds that the decisions call for, and returns them by the ids of their runs. */
export async function placeHoldsFor(
  tx: Transaction,
  decisions: readonly Decision[],
): Promise<Map<string, Placement>> {
  const wanted = decisions.flatMap((decision) => {
    const hold = holdFor(decision);
    return hold ? { decision, hold } : [];
  });
  // A freeze that clears itself is not placed if the cohort has had an on-time run since.
  const onTimeSince = await runIdsWithLaterOutcome(
    tx,
    'ON_TIME',
    wanted.flatMap(({ decision, hold }) => (hold.clearsFrom === null ? [] : decision.runId)),
  );

  const neverClears = await Promise.all(wanted.map(({ hold }) => couldNeverClear(tx, hold)));

  const placements = new Map<string, Placement>();
  const rollbacks: NewHold[] = [];
  for (const [index, { decision, hold }] of wanted.entries()) {
    if (onTimeSince.has(decision.runId) || neverClears[index]) continue;
    const { rule, explanation } = decision;
    const notice = `A run of this cohort missed its deadline. Rule ${String(rule)}: ${String(explanation)}.`;
    const placement = await placeHold(tx, hold, notice);
    placements.set(decision.runId, placement);
    if (placement.isNew && hold.signal === 'ROLLBACK') rollbacks.push(hold);
  }
  await excuseRolledBack(tx, rollbacks);
  return placements;
}
