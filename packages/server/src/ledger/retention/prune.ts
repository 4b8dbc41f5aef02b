import { deleteCohortWrites } from '../../store/queries/retention/cohort-writes.ts';
import {
  oldKeyBatches,
  deleteUnneeded,
  lastEventToExpire,
  prunableTables,
} from '../../store/queries/retention/old-rows.ts';
import type { Ledger } from '../ledger.ts';
import { advanceHorizon } from './horizon.ts';

/**
 * Deletes the history that is older than the horizon and no longer needed, and yields after each
 * transaction. The head row records what may be missing before anything is deleted.
 */
export async function* prune(ledger: Ledger, retention: number): AsyncGenerator<void> {
  const { db } = ledger;
  await ledger.write((tx) => advanceHorizon(tx, retention));
  if (ledger.hasSharedWrites) await ledger.write(deleteCohortWrites);
  yield;
  if ((await ledger.head()).prunedBefore === 0) return;

  for (let seq; (seq = await lastEventToExpire(db, await ledger.head()));) {
    const expired = seq;
    await ledger.write((tx) => {
      tx.updateHead({ lastExpiredEvent: Math.max(tx.head.lastExpiredEvent, expired) });
      return Promise.resolve();
    });
    yield;
  }

  for (const prunable of prunableTables(await ledger.head())) {
    for await (const batch of oldKeyBatches(db, prunable)) {
      await ledger.write((tx) => deleteUnneeded(tx, prunable, batch));
      yield;
    }
  }
}
