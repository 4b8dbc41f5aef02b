import type { Correction } from '../../domain/clock/correction.ts';
import { awaitOutageNoticeAgain } from '../../store/queries/incidents/outage-notices.ts';
import { deliveries, notifications } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { allChannels, enqueueNotification } from '../outbox/outbox.ts';

/**
 * Tells the channels that heard of the jump as an outage that the notice no longer holds. Incidents
 * that are still open get a new notice, with the true times.
 */
export async function withdrawOutageNotices(tx: Transaction, { since }: Correction): Promise<void> {
  const channels = new Set((await allChannels(tx)).map(({ name }) => name));
  // Newest first, because the last message to a channel says which outages it has been told of.
  const notices = await tx.find(
    notifications,
    { thread: 'ledger', at: { $gte: since } },
    { orderBy: { seq: 'desc' } },
  );
  for (const { seq, type, thread, outage } of notices) {
    if (!outage || outage.withdrawn || outage.endedAt <= since) continue;
    const recipients = (await tx.all(deliveries, { seq }))
      .filter(({ channel }) => channels.has(channel))
      .map(({ channel, job }) => ({ channel, job }));
    const withdrawn = { ...outage, endedAt: outage.startedAt, withdrawn: true };
    enqueueNotification(tx, { type, thread, outage: withdrawn }, recipients);
  }
  await awaitOutageNoticeAgain(tx, since);
}
