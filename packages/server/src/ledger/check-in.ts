import { requireRole } from '../domain/access.ts';
import type { Instant } from '../domain/instant.ts';
import { intersection, lengthOf, OUTAGE_AFTER } from '../domain/outage.ts';
import { silences } from '../store/tables.ts';
import type { Call } from './ledger.ts';
import { recordOutage } from './record-outage.ts';

/**
 * Notes that a watchdog got through. If it had been trying in vain, the part of that time in which
 * no other watchdog got through either is an outage: workers were likely cut off as well.
 *
 * It goes to the front of the queue, so that no backlog keeps a watchdog from its work.
 */
export function checkIn({ ledger, caller }: Call, unreachableFor: number | null): Promise<Instant> {
  requireRole(caller, 'WATCHDOG');

  return ledger.writeFirst(async (tx, receivedAt) => {
    const lastSeen = tx.head.watchdogSeenAt ?? 0;
    if (receivedAt - lastSeen > OUTAGE_AFTER) {
      tx.put(silences, { startedAt: lastSeen, endedAt: receivedAt });
    }
    tx.updateHead({ watchdogSeenAt: Math.max(lastSeen, receivedAt) });
    if (unreachableFor === null) return tx.now;

    const tried = { startedAt: receivedAt - unreachableFor, endedAt: receivedAt };
    for (const silence of await tx.find(silences, { endedAt: { $gt: tried.startedAt } })) {
      const stretch = intersection(silence, tried);
      if (lengthOf(stretch) > OUTAGE_AFTER) {
        await recordOutage(tx, { ...stretch, cause: 'UNREACHABLE' });
      }
    }
    return tx.now;
  });
}
