import type { Outage } from '../../../domain/outages/outage.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import { allOf, inScope } from '../shared/conditions.ts';

/** Extends the leases that were live when the outage began, to at most one full lease from now. */
export function extendLeases(tx: Transaction, outage: Outage, extensionMs: number): Promise<void> {
  const [where, ...params] = allOf(
    [`state in ('RUNNING', 'UNCERTAIN') and lease_expires_at > ?`, outage.startedAt],
    inScope('job', outage.jobs),
  );
  return tx.update(
    `update attempts set lease_expires_at =
       case when lease_expires_at + ? < ? + lease then lease_expires_at + ? else ? + lease end
     where ${where}`,
    [extensionMs, tx.now, extensionMs, tx.now, ...params],
  );
}
