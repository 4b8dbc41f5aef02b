import { reviveRefunded } from '../domain/lease.ts';
import { merge, type Outage, OUTAGE_AFTER } from '../domain/outage.ts';
import { setAsideFor } from '../store/queries/keep-tallies.ts';
import { refundLeases } from '../store/queries/refund-leases.ts';
import { attempts, outages } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import { changeEvidence } from './evidence.ts';

/**
 * Begins every transaction. An outage is therefore on record before anything else is written after
 * it: no lease lapses, and no breach is decided, in ignorance of one.
 */
export async function beat(tx: Transaction, startingAlone: boolean): Promise<void> {
  const last = tx.head.heartbeatAt;
  tx.updateHead({ heartbeatAt: tx.now });
  // While time stands still for a clock that stepped back, open windows may miss their reports too.
  if (last !== null && (startingAlone || Math.abs(tx.clock - last) > OUTAGE_AFTER)) {
    await recordOutage(tx, { startedAt: last, endedAt: tx.now, cause: 'NO_HEARTBEAT' });
  }
}

export async function recordOutage(tx: Transaction, outage: Outage): Promise<void> {
  const touching = { endedAt: { $gte: outage.startedAt }, startedAt: { $lte: outage.endedAt } };
  const known = await tx.find(outages, touching);
  const { merged, news } = merge(outage, known);
  await setAsideFor(tx, outage);
  await tx.remove(outages, touching);
  tx.put(outages, merged);
  if (known.length === 0) tx.emit({ type: 'OUTAGE_RECORDED', reason: outage.cause });

  await refundLeases(tx, outage.startedAt, news);
  const lapsed = await tx.find(attempts, { state: 'UNCERTAIN', leaseExpiresAt: { $gt: tx.now } });
  await changeEvidence(tx, lapsed, (evidence) => reviveRefunded(evidence, tx.now));
}
