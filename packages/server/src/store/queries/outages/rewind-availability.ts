import type { Instant } from '../../../domain/shared/instant.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';

/**
 * After a clock that was ahead has been corrected, removes all that was recorded about outages and
 * watermarks beyond the true time. Runs in the rollups must first be set aside from that time on.
 */
export async function rewindAvailability(tx: Transaction, trueTime: Instant): Promise<void> {
  for (const table of ['outages', 'silences']) {
    await tx.update(`delete from ${table} where started_at > ?`, [trueTime]);
    await tx.update(`update ${table} set ended_at = ? where ended_at > ?`, [trueTime, trueTime]);
  }
  const { servers, watchdogSeenAt } = tx.head;
  tx.updateHead({
    watchdogSeenAt: watchdogSeenAt && Math.min(watchdogSeenAt, trueTime),
    servers:
      servers?.map((server) => ({
        ...server,
        availableUntil: Math.min(server.availableUntil, trueTime),
      })) ?? null,
  });
}
