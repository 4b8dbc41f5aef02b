import { isBreach } from '@runledger/rules';
import type { Correction } from '../../domain/clock/correction.ts';
import { mayBeDecidedAgain, wasPremature } from '../../domain/clock/void-decision.ts';
import type { Decision } from '../../domain/decisions/decision.ts';
import { type Run, withExcuse } from '../../domain/runs/run.ts';
import { runsToExcuseAgain } from '../../store/queries/clock/affected-runs.ts';
import { deleteDecisions } from '../../store/queries/clock/void-runs.ts';
import { runIdsWithLaterOutcome } from '../../store/queries/runs/cohort-history.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { affectedCohorts, decisions, holds, jobs, runs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { CLEARED_ON_TIME, clearHold, holdsOf } from '../holds/holds.ts';
import { openIncidentOf } from '../incidents/review-incidents.ts';
import { withCurrentExcuse } from '../planning/excuses.ts';
import { reviewKeptRollback } from '../withdrawals/review-holds.ts';
import { withdrawDecisions } from '../withdrawals/withdraw-decisions.ts';

/** The excuse that a run has once pauses, rollbacks and edits have their true times. */
async function withTrueExcuse(tx: Transaction, run: Run, correction: Correction): Promise<Run> {
  const { version } = await tx.require(jobs, { name: run.job });
  const [own, current, decision] = await Promise.all([
    tx.jobVersion(run.job, run.policyVersion),
    tx.jobVersion(run.job, version),
    tx.get(decisions, { runId: run.id }),
  ]);
  if (own.scheduleSince < current.scheduleSince && current.scheduleSince < run.window) {
    return withExcuse(run, 'RESCHEDULED');
  }
  const excused = await withCurrentExcuse(tx, run);
  // A rollback that came too early must not excuse the breach that it was placed for.
  const mayStand = decision?.withdrawnAt === null && !wasPremature(decision, run, correction);
  return mayStand && excused.excuse === 'ROLLED_BACK' ? run : excused;
}

export async function correctExcuses(tx: Transaction, correction: Correction): Promise<void> {
  await Promise.all(
    (await runsToExcuseAgain(tx, correction)).map(async (run) => {
      const updated = await withTrueExcuse(tx, run, correction);
      if (updated !== run) saveRun(tx, updated);
    }),
  );
}

/** A freeze that clears itself may be waiting for a void window. */
async function correctFreezes(tx: Transaction, { since }: Correction): Promise<void> {
  const waiting = await tx.find(holds, { endedAt: null, clearsFrom: { $gt: since } });
  const runIds = waiting.flatMap(({ runId }) => runId ?? []);
  const onTimeSince = await runIdsWithLaterOutcome(tx, 'ON_TIME', runIds);
  for (const hold of waiting) {
    const { window } = await tx.require(runs, { id: hold.runId as string });
    const corrected = { ...hold, clearsFrom: Math.min(window, tx.now) };
    if (onTimeSince.has(hold.runId as string)) await clearHold(tx, corrected, CLEARED_ON_TIME);
    else tx.put(holds, corrected);
  }
}

/** Decisions are withdrawn one by one, so their look-ups would not share statements. */
async function prefetchWithdrawal(tx: Transaction, decision: Decision): Promise<void> {
  const { job, experiment, cohort, runId, holdId } = decision;
  const [incident] = await Promise.all([
    openIncidentOf(tx, job),
    holdsOf(tx, experiment, cohort),
    tx.get(decisions, { runId }),
    holdId === null ? null : tx.all(decisions, { withdrawnAt: null, holdId }),
  ]);
  if (incident) await tx.get(affectedCohorts, { incident: incident.id, cohort });
}

/**
 * Withdraws the decisions that only the wrong time caused, and returns them. Each breach has one
 * decision, so a void one is then deleted if its run may need another.
 */
export async function voidDecisions(tx: Transaction, correction: Correction): Promise<Decision[]> {
  const made = await Promise.all(
    (await tx.find(decisions, { seq: { $gt: correction.afterEvent } })).map(async (decision) => ({
      decision,
      run: await tx.require(runs, { id: decision.runId }),
    })),
  );
  const invalid = made.filter(
    ({ decision, run }) => !isBreach(run, tx.now) || wasPremature(decision, run, correction),
  );
  const reopened = invalid.filter(({ run }) => mayBeDecidedAgain(run, tx.now));
  for (const { run } of reopened) saveRun(tx, { ...run, decided: false, version: run.version + 1 });

  const all = invalid.map(({ decision }) => decision);
  const standing = all.filter(({ withdrawnAt }) => withdrawnAt === null);
  await tx.prefetch(standing.map((decision) => () => prefetchWithdrawal(tx, decision)));
  await withdrawDecisions(tx, standing, 'WRONG_CLOCK');
  await deleteDecisions(
    tx,
    reopened.map(({ decision }) => decision.seq),
  );

  await correctFreezes(tx, correction);
  const kept = await tx.find(holds, { endedAt: null, withdrawal: { $ne: null } });
  for (const { experiment, cohort } of kept) await reviewKeptRollback(tx, experiment, cohort);
  return all;
}
