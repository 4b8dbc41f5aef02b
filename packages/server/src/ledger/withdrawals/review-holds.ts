import { hasReportedFailure } from '@runledger/rules';
import { holdFor } from '../../domain/decisions/decision.ts';
import {
  keepsRollback,
  type Withdrawal,
  WITHDRAWAL_REASONS,
} from '../../domain/decisions/withdrawal.ts';
import { type Hold, isActive, isRolledBack } from '../../domain/holds/hold.ts';
import type { Run } from '../../domain/runs/run.ts';
import { unsettledRunsOf } from '../../store/queries/decisions/withdrawals.ts';
import { decisions, holds, runs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { clearHold, holdsOf } from '../holds/holds.ts';
import {
  noteWithdrawal,
  updateIncidentsOnRollbackEnd,
} from '../incidents/release-from-incidents.ts';
import { recomputeExcuses } from '../planning/excuses.ts';
import { evidenceOf } from '../shared/evidence-of.ts';
import { activeJobsOf } from '../shared/experiment-jobs.ts';

/** Call this after cohorts' holds have ended, by a resume or a withdrawal, or gone on trial. */
export async function releaseCohorts(
  tx: Transaction,
  experiment: string,
  cohorts: readonly string[],
  withdrawal?: Withdrawal,
): Promise<void> {
  const jobs = (await activeJobsOf(tx, experiment)).map(({ name }) => name);
  if (jobs.length === 0) return;
  const excused = { job: { $in: jobs }, cohort: { $in: cohorts }, excuse: 'ROLLED_BACK' } as const;
  // After a resume, runs whose window has not opened are required again, unless the rollback stopped
  // a worker. After a withdrawal, so is every run that can still be on time.
  const pending = withdrawal
    ? { deadline: { $gt: tx.now } }
    : { window: { $gte: tx.now }, refusedStarts: 0, attemptCount: 0 };
  await recomputeExcuses(tx, await tx.find(runs, { ...excused, ...pending }));
  await updateIncidentsOnRollbackEnd(tx, jobs);
}

/** Finds a run whose trouble the rollback has hidden, or whose decision is still to come. */
async function runThatKeeps(tx: Transaction, rollback: Hold): Promise<Run | undefined> {
  const jobs = (await activeJobsOf(tx, rollback.experiment)).map(({ name }) => name);
  const unsettled = await unsettledRunsOf(tx, rollback, jobs, tx.now);
  const evidence = await Promise.all(unsettled.map((run) => evidenceOf(tx, run)));
  return evidence.find((each) => each.run.excuse === null || keepsRollback(each, tx.now))?.run;
}

async function endUnlessKept(tx: Transaction, hold: Hold, withdrawal: Withdrawal): Promise<void> {
  const keeper = hold.signal === 'ROLLBACK' ? await runThatKeeps(tx, hold) : undefined;
  if (keeper) {
    const trouble = hasReportedFailure(keeper) ? 'has failed' : 'is overdue';
    const reason = `The rollback's decision was withdrawn, but ${keeper.id} ${trouble}.`;
    tx.put(holds, { ...hold, withdrawal, reason, job: keeper.job, runId: keeper.id });
    return;
  }
  const name = hold.signal === 'ROLLBACK' ? 'rollback' : 'freeze';
  await clearHold(
    tx,
    { ...hold, withdrawal },
    `The ${name} was withdrawn. ${WITHDRAWAL_REASONS[withdrawal]}`,
  );
  // People were told of the hold through the incident of each job whose breach it rested on.
  const jobs = hold.clearsFrom === null ? await activeJobsOf(tx, hold.experiment) : [];
  const isStillRolledBack = isRolledBack(await holdsOf(tx, hold.experiment, hold.cohort));
  for (const job of isStillRolledBack
    ? []
    : new Set([hold.job as string, ...jobs.map((each) => each.name)])) {
    await noteWithdrawal(
      tx,
      { job, cohort: hold.cohort, action: hold.signal, rule: hold.rule },
      withdrawal,
    );
  }
  if (hold.signal === 'ROLLBACK')
    await releaseCohorts(tx, hold.experiment, [hold.cohort], withdrawal);
}

/**
 * Ends an active hold if the last of its decisions has just been withdrawn. A hold of the first
 * release never ends this way, because it may also stand for an operator's command.
 */
export async function reviewHold(
  tx: Transaction,
  hold: Hold,
  withdrawal: Withdrawal,
): Promise<void> {
  if (hold.rule === null) return;
  const named = await tx.get(decisions, { runId: hold.runId as string });
  if (named?.holdId === hold.id && named.withdrawnAt === null) return;

  const standing = await tx.all(decisions, { withdrawnAt: null, holdId: hold.id });
  const newest = standing.toSorted((a, b) => a.window - b.window).at(-1);
  if (newest) tx.put(holds, { ...hold, ...holdFor(newest), clearsFrom: hold.clearsFrom });
  else await endUnlessKept(tx, hold, withdrawal);
}

/** Ends a rollback whose decisions were withdrawn earlier, if no run keeps it in force any more. */
export async function reviewKeptRollback(
  tx: Transaction,
  experiment: string | null,
  cohort: string,
): Promise<void> {
  for (const hold of await holdsOf(tx, experiment, cohort)) {
    if (isActive(hold) && hold.withdrawal) await endUnlessKept(tx, hold, hold.withdrawal);
  }
}
