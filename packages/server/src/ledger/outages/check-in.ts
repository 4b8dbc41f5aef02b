import { requireRole } from '../../domain/access/access.ts';
import { intersection, lengthOf, OUTAGE_THRESHOLD_MS } from '../../domain/outages/outage.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { lastReportTime } from '../../store/queries/outages/last-report.ts';
import { outages, silences } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import type { CallerContext } from '../ledger.ts';
import { recordOutage } from './record-outage.ts';

export interface CheckIn {
  readonly unreachableFor?: number | null;
  /** The watchdog started during the interruption, so it did not see the interruption begin. */
  readonly sinceStart?: boolean | null;
}

/**
 * Advances the watchdogs' watermark, and stores any gap in it as a silence. A silence is an outage
 * only where a watchdog says that it was trying, because workers were then probably cut off too.
 *
 * The write goes to the front of the queue, so that a long queue cannot delay a watchdog.
 */
export function checkIn(
  { ledger, caller }: CallerContext,
  { unreachableFor, sinceStart }: CheckIn,
): Promise<Instant> {
  requireRole(caller, 'WATCHDOG');

  return ledger.writeUrgent(async (tx, receivedAt) => {
    const lastSeen = tx.head.watchdogSeenAt ?? 0;
    if (receivedAt - lastSeen > OUTAGE_THRESHOLD_MS) {
      tx.put(silences, { startedAt: lastSeen, endedAt: receivedAt });
    }
    tx.updateHead({ watchdogSeenAt: Math.max(lastSeen, receivedAt) });
    if (unreachableFor == null) return tx.now;

    const interruption = { startedAt: receivedAt - unreachableFor, endedAt: receivedAt };
    for (const silence of await tx.find(silences, { endedAt: { $gt: interruption.startedAt } })) {
      const { startedAt, endedAt } = intersection(silence, interruption);
      if (lengthOf({ startedAt, endedAt }) <= OUTAGE_THRESHOLD_MS) continue;
      await recordOutage(tx, {
        startedAt: sinceStart
          ? await estimateInterruptionStart(tx, startedAt, silence.startedAt)
          : startedAt,
        endedAt,
        cause: 'UNREACHABLE',
        jobs: null,
      });
    }
    return tx.now;
  });
}

/**
 * A watchdog that restarts during an interruption does not know when it began. It is assumed to
 * have begun at the last contact with a watchdog or a worker, unless a recorded outage of the
 * servers themselves explains it.
 */
async function estimateInterruptionStart(
  tx: Transaction,
  noticedAt: Instant,
  watchdogSeenAt: Instant,
): Promise<Instant> {
  const coveringNoticedAt = { startedAt: { $lte: noticedAt }, endedAt: { $gte: noticedAt } };
  const isExplained = (await tx.find(outages, coveringNoticedAt)).some(
    ({ cause, jobs }) => cause !== 'UNREACHABLE' && jobs === null,
  );
  if (isExplained || watchdogSeenAt === 0) return noticedAt;
  return Math.max(watchdogSeenAt, await lastReportTime(tx, noticedAt));
}
