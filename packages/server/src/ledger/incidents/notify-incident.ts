import type { Incident } from '../../domain/incidents/incident.ts';
import { type Channel, isRoutedTo } from '../../domain/outbox/channel.ts';
import { type NotificationType, threadOfIncident } from '../../domain/outbox/notification.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { allChannels, enqueueNotification } from '../outbox/outbox.ts';
import { summariseIncident } from './summarise-incident.ts';

/** The channels that are routed this type of the incident's messages, unless those are withheld. */
const channelsFor = async (
  tx: Transaction,
  type: NotificationType,
  { job, withheldFrom }: Incident,
): Promise<Channel[]> =>
  (await allChannels(tx)).filter(
    (channel) => isRoutedTo(channel, type, job) && !withheldFrom.includes(channel.name),
  );

async function notify(
  tx: Transaction,
  type: NotificationType,
  incident: Incident,
  channels: readonly Channel[],
): Promise<void> {
  enqueueNotification(
    tx,
    {
      type,
      thread: threadOfIncident(incident.id),
      incident: await summariseIncident(tx, incident),
    },
    channels.map(({ name }) => ({ channel: name, job: incident.job })),
  );
}

/**
 * Sends the messages for a review, and resolves to whether they updated an announced incident.
 *
 * @param hasUpdate Whether it has a change that every channel should hear of.
 */
export async function announceChange(
  tx: Transaction,
  before: Incident,
  after: Incident,
  hasUpdate: boolean,
): Promise<boolean> {
  if (after.announcedAt === null) return false;
  const forOpened = await channelsFor(tx, 'incident.opened', after);
  if (before.announcedAt === null) {
    await notify(tx, 'incident.opened', after, forOpened);
    return false;
  }

  const forUpdated = await channelsFor(tx, 'incident.updated', after);
  // A channel that takes no updates would otherwise miss a breach because a warning came first.
  const hasFirstFailure = before.onlyWarnings && !after.onlyWarnings;
  const untold = forOpened.filter(
    (channel) =>
      before.withheldFrom.includes(channel.name) ||
      (hasFirstFailure && !isRoutedTo(channel, 'incident.updated', after.job)),
  );
  if (untold.length > 0) await notify(tx, 'incident.opened', after, untold);

  const told = forUpdated.filter(({ name }) => !before.withheldFrom.includes(name));
  const owed = hasUpdate ? told : told.filter(({ name }) => before.owesUpdateTo.includes(name));
  if (hasUpdate || owed.length > 0) await notify(tx, 'incident.updated', after, owed);
  return hasUpdate || owed.length + untold.length > 0;
}

export async function announceResolution(tx: Transaction, incident: Incident): Promise<void> {
  await notify(
    tx,
    'incident.resolved',
    incident,
    await channelsFor(tx, 'incident.resolved', incident),
  );
}
