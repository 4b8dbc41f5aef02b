import type { Notification } from '../../../domain/outbox/notification.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { notifications } from '../../tables/alerts.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import { select } from '../shared/conditions.ts';

export async function lastOutageNotice(
  db: Reader,
  channel: string,
): Promise<Notification | undefined> {
  const last = `select max(seq) from deliveries where thread = 'ledger' and channel = ?`;
  return (await select(db, notifications, [`seq = (${last})`, channel], 'seq', 1))[0];
}

/** Marks every incident that was waiting for an outage's notice as no longer waiting. */
export const clearAwaitsOutageNotice = (tx: Transaction): Promise<void> =>
  tx.update('update incidents set awaits_outage_notice = false where awaits_outage_notice', []);

/** Makes the open incidents that only a notice of an outage since then has covered wait for another. */
export const awaitOutageNoticeAgain = (tx: Transaction, since: Instant): Promise<void> =>
  tx.update(
    `update incidents set awaits_outage_notice =
       (resolved_at is null and announced_at is null) where outage_at >= ?`,
    [since],
  );
