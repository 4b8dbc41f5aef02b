import { expectedRun, slotOf } from '../domain/expected-run.ts';
import type { Instant } from '../domain/instant.ts';
import type { Policy } from '../domain/job.ts';
import { runs } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import { allPauses } from './excuses.ts';
import { holdsOf } from './holds.ts';
import { prunedUntil } from './pruned-windows.ts';

/** Writes the run of every cohort for each window, unless a report has made it, or it was pruned. */
export async function writeWindows(
  tx: Transaction,
  policy: Policy,
  windows: readonly Instant[],
  cohorts = policy.cohorts,
): Promise<void> {
  if (windows.length === 0) return;
  const pauses = await allPauses(tx);
  const slots = windows.map((window) => slotOf(policy, window, pauses));
  const byCohort = await Promise.all(
    cohorts.map(async (cohort) => {
      const holds = await holdsOf(tx, policy.experiment, cohort);
      return slots.map((slot) => expectedRun(slot, cohort, holds));
    }),
  );
  await Promise.all(
    byCohort.flat().map(async (run) => {
      if (await tx.get(runs, { id: run.id })) return;
      if ((await prunedUntil(tx, run)) === undefined) tx.put(runs, run);
    }),
  );
}
