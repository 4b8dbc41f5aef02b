import type { Target } from '../../domain/targets/target.ts';
import { findChanges, fingerprintOf } from '../../store/queries/targets/changes.ts';
import { targetCohorts, targets } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';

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
