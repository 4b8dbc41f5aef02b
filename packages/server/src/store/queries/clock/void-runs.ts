import type { Correction } from '../../../domain/clock/correction.ts';
import { ROWS_PER_STATEMENT } from '../../unit-of-work/reader.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';

/** Runs each statement for all the ids, in batches. Its one parameter is the list of ids. */
async function updateEach(
  tx: Transaction,
  ids: readonly unknown[],
  ...statements: string[]
): Promise<void> {
  for (let from = 0; from < ids.length; from += ROWS_PER_STATEMENT) {
    const batch = ids.slice(from, from + ROWS_PER_STATEMENT);
    for (const sql of statements) await tx.update(sql, [batch]);
  }
}

export const deleteAttemptsOf = (tx: Transaction, runIds: readonly string[]): Promise<void> =>
  updateEach(tx, runIds, 'delete from attempts where run_id in (?)');

/** Their events stay in the feed, but no longer name a run. */
export const deleteDecisions = (tx: Transaction, seqs: readonly number[]): Promise<void> =>
  updateEach(
    tx,
    seqs,
    'update events set run_id = null where seq in (?)',
    'delete from decisions where seq in (?)',
  );

/**
 * Marks the runs that the planner wrote for future windows as void, unless they hold an attempt, a
 * pin or a waiver. A void run has no attempts and the excuse UNUSED, so nothing else considers it.
 */
export const markFutureRunsVoid = (tx: Transaction): Promise<void> =>
  tx.update(
    `update runs set excuse = 'UNUSED' where window_at > ? and not early and attempt_count = 0
       and not waived and pinned_revision is null and pinned_snapshot is null and at_least is null
       and exists (select 1 from policies
         where job = runs.job and version = runs.policy_version and schedule is not null)`,
    [tx.now],
  );

export async function deleteVoidRuns(tx: Transaction, { since }: Correction): Promise<void> {
  const rows = await tx.sql<{ id: string }>(
    `select id from runs where window_at > ? and attempt_count = 0 and excuse = 'UNUSED'`,
    [since],
  );
  await updateEach(
    tx,
    rows.map(({ id }) => id),
    'update events set run_id = null where run_id in (?)',
    'update holds set run_id = null where run_id in (?)',
    'delete from decisions where run_id in (?)',
    `update incidents set cohort_count = cohort_count - lost.cohorts
     from (select incident, count(*) as cohorts from affected_cohorts
       where run_id in (?) group by incident) lost where lost.incident = incidents.id`,
    'delete from affected_cohorts where run_id in (?)',
    'delete from runs where id in (?)',
  );
}
