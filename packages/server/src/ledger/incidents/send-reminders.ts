import type { Incident } from '../../domain/incidents/incident.ts';
import { isPauseActive } from '../../domain/jobs/pause.ts';
import type { Channel } from '../../domain/outbox/channel.ts';
import { threadOfIncident } from '../../domain/outbox/notification.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { incidentsToRemindOf } from '../../store/queries/incidents/incident-facts.ts';
import { currentAndPlannedPauses } from '../../store/queries/jobs/list-pauses.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Ledger } from '../ledger.ts';
import { allChannels, enqueueNotification } from '../outbox/outbox.ts';
import { summariseIncident } from './summarise-incident.ts';

const INCIDENTS_PER_TRANSACTION = 500;

async function incidentsDueForReminder(
  db: Reader,
  channel: Channel,
  now: Instant,
): Promise<Incident[]> {
  const activePauses = channel.remindAlways
    ? []
    : (await currentAndPlannedPauses(db, now)).filter((pause) => isPauseActive(pause, now));
  return incidentsToRemindOf(
    db,
    channel,
    { now, except: activePauses.map(({ jobs }) => jobs) },
    INCIDENTS_PER_TRANSACTION,
  );
}

/** Sends reminders of open incidents to the channels that have `remindEvery` set. */
export async function sendReminders(ledger: Ledger): Promise<void> {
  for (const channel of await allChannels(ledger.db)) {
    if (channel.remindEvery === null) continue;
    if ((await incidentsDueForReminder(ledger.db, channel, ledger.now())).length === 0) continue;

    await ledger.write(async (tx) => {
      const due = await incidentsDueForReminder(tx, channel, tx.now);
      for (const incident of await Promise.all(due.map((each) => summariseIncident(tx, each)))) {
        const notification = {
          type: 'incident.reminder',
          thread: threadOfIncident(incident.id),
          incident,
        } as const;
        enqueueNotification(tx, notification, [{ channel: channel.name, job: incident.job }]);
      }
    });
  }
}
