import type { Instant } from '../../domain/shared/instant.ts';
import {
  changedCohorts,
  type TargetCohort,
  withChanges,
} from '../../domain/targets/target-cohort.ts';
import type { Target } from '../../domain/targets/target.ts';
import { servedExperiments } from '../../store/queries/targets/kept-experiments.ts';
import { fingerprintRollbacks, listRollbacks } from '../../store/queries/targets/rollbacks.ts';
import { targetCohorts, targets } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';

const fingerprintOf = async (db: Reader, target: Target): Promise<string> =>
  fingerprintRollbacks(db, await servedExperiments(db, target));

export const needsSync = async (db: Reader, target: Target): Promise<boolean> =>
  (await fingerprintOf(db, target)) !== target.fingerprint;

const findChanges = async (db: Reader, target: Target, now: Instant): Promise<TargetCohort[]> =>
  changedCohorts(
    target,
    await db.all(targetCohorts, { target: target.name }),
    await listRollbacks(db, await servedExperiments(db, target)),
    now,
  );

/** Stores the rollbacks and resumes since the last sync as unconfirmed, and returns the target. */
export async function syncTarget(tx: Transaction, target: Target): Promise<Target> {
  const fingerprint = await fingerprintOf(tx, target);
  if (fingerprint === target.fingerprint) return target;
  const changes = await findChanges(tx, target, tx.now);
  const synced = { ...target, fingerprint, needsCheck: target.needsCheck || changes.length > 0 };
  tx.put(targets, synced);
  for (const row of changes) tx.put(targetCohorts, row);
  return synced;
}

/** The target's unconfirmed rows, including those that the next sync will store. */
export async function unconfirmedCohorts(
  db: Reader,
  target: Target,
  now: Instant,
): Promise<TargetCohort[]> {
  const changes = (await needsSync(db, target)) ? await findChanges(db, target, now) : [];
  const stored = await db.all(targetCohorts, { target: target.name, confirmed: false });
  return withChanges(stored, changes);
}
