import type { Transaction } from '../../unit-of-work/transaction.ts';

/**
 * A row of `cohort_writes` matters only to reports in progress, and may be of a mistyped name.
 * Deleting them is safe, because a direct statement makes every such report run again.
 */
export const deleteCohortWrites = (tx: Transaction): Promise<void> =>
  tx.update('delete from cohort_writes', []);
