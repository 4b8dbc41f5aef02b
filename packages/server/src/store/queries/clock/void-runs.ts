import type { Correction } from '../../../domain/clock/correction.ts';
import { ROWS_PER_STATEMENT } from '../../unit-of-work/reader.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import type { Condition } from '../shared/conditions.ts';
import { nameOf, ofRuns, RUN_ID_COLUMNS, runIdOf, type RunIdRow } from '../shared/keys.ts';

/** Runs the statements for all the items, in batches. Each statement has the batch's condition once. */
async function updateEach<Item>(
  tx: Transaction,
  items: readonly Item[],
  conditionFor: (batch: readonly Item[]) => Condition,
  statements: (where: string) => string[],
): Promise<void> {
  for (let from = 0; from < items.length; from += ROWS_PER_STATEMENT) {
    const [where, ...params] = conditionFor(items.slice(from, from + ROWS_PER_STATEMENT));
    for (const sql of statements(where)) await tx.update(sql, params);
  }
}

export const deleteAttemptsOf = (tx: Transaction, runIds: readonly string[]): Promise<void> =>
  updateEach(tx, runIds, ofRuns, (where) => [`delete from attempts where ${where}`]);

/** Their events stay in the feed, but no longer name a run. */
export const deleteDecisions = (tx: Transaction, seqs: readonly number[]): Promise<void> =>
  updateEach(
    tx,
    seqs,
    (batch) => ['seq in (?)', batch],
    (where) => [
      `update events set window_at = null where ${where}`,
      `delete from decisions where ${where}`,
    ],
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
         where job = ${nameOf('runs.job_id')} and version = runs.policy_version and schedule is not null)`,
    [tx.now],
  );

export async function deleteVoidRuns(tx: Transaction, { since }: Correction): Promise<void> {
  const rows = await tx.sql<RunIdRow>(
    `select ${RUN_ID_COLUMNS} from runs where window_at > ? and attempt_count = 0 and excuse = 'UNUSED'`,
    [since],
  );
  await updateEach(tx, rows.map(runIdOf), ofRuns, (where) => [
    `update events set window_at = null where ${where}`,
    `update holds set window_at = null, job_id = null, cohort_id = null where ${where}`,
    `delete from decisions where ${where}`,
    `update incidents set cohort_count = cohort_count - lost.cohorts
     from (select incident, count(*) as cohorts from affected_cohorts
       where ${where} group by incident) lost where lost.incident = incidents.id`,
    `delete from affected_cohorts where ${where}`,
    `delete from runs where ${where}`,
  ]);
}
