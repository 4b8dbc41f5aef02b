import type { Outage } from '../../../domain/outages/outage.ts';
import { STATE } from '../../tables/codes.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import { allOf } from '../shared/conditions.ts';
import { jobInScope } from '../shared/keys.ts';

/** Extends the leases that were live when the outage began, to at most one full lease from now. */
export function extendLeases(tx: Transaction, outage: Outage, extensionMs: number): Promise<void> {
  const [where, ...params] = allOf(
    [`state in (${STATE.RUNNING}, ${STATE.UNCERTAIN}) and lease_expires_at > ?`, outage.startedAt],
    jobInScope(outage.jobs),
  );
  return tx.update(
    `update attempts set lease_expires_at =
       case when lease_expires_at + ? < ? + lease then lease_expires_at + ? else ? + lease end
     where ${where}`,
    [extensionMs, tx.now, extensionMs, tx.now, ...params],
  );
}
