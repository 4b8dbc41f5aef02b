import type { Instant } from '../../../domain/shared/instant.ts';
import type { TargetCohort } from '../../../domain/targets/target-cohort.ts';
import type { Target } from '../../../domain/targets/target.ts';
import { targetCohorts } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import { isAffectedBy } from './rollbacks.ts';

/** Confirms the changes that were part of the target's current version. */
export async function confirmCohorts(tx: Transaction, { name, version }: Target): Promise<void> {
  const included = 'target = ? and confirmed = false and after_version < ?';
  await tx.update(`delete from target_cohorts where ${included} and rolled_back = false`, [
    name,
    version,
  ]);
  await tx.update(`update target_cohorts set confirmed = true, since = ? where ${included}`, [
    tx.now,
    name,
    version,
  ]);
}

export const unconfirmCohorts = (tx: Transaction, { name, version }: Target): Promise<void> =>
  tx.update(
    `update target_cohorts set confirmed = false, after_version = ?,
       since = case when confirmed then ? else since end
     where target = ?`,
    [version, tx.now, name],
  );

/** The experiments with a change that has been waiting for the target since `before`, or longer. */
export async function experimentsWaitingSince(
  db: Reader,
  { name }: Target,
  before: Instant,
): Promise<string[]> {
  const rows = await db.sql<{ experiment: string }>(
    `select distinct experiment from target_cohorts
     where target = ? and confirmed = false and since <= ? order by experiment`,
    [name, before],
  );
  return rows.map(({ experiment }) => experiment);
}

export function targetCohortsOfIncident(
  db: Reader,
  { name }: Target,
  experiment: string,
  incident: number,
): Promise<TargetCohort[]> {
  const [affected, ...params] = isAffectedBy(incident);
  return db.rows(
    targetCohorts,
    `select * from target_cohorts where target = ? and experiment = ? and ${affected}`,
    [name, experiment, ...params],
  );
}
