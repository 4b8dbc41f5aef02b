// Guarantee 7: notifications are delivered at least once, under an id that stays the same.
import type { CheckContext } from './check-context.ts';

export function checkNotifications({ world, check, eventually }: CheckContext) {
  const contents = new Map<string, string>();
  /** For each channel and message id, its position in the order of first arrival. */
  const arrivals = new Map<string, number>();

  world.on('messageReceived', (channel, message) => {
    // The watchdog's own alarms do not pass through the ledger.
    if (message.type.startsWith('ledger.') && message.type !== 'ledger.outage') return;
    const content = JSON.stringify(message);
    check((contents.get(message.id) ?? content) === content, '7. An id has one content', message);
    contents.set(message.id, content);
    const key = `${channel} ${message.id}`;
    if (!arrivals.has(key)) arrivals.set(key, arrivals.size);
  });

  world.on('snapshotTaken', ({ deliveries, incidents }) => {
    const ids = new Set(deliveries.map(({ id }) => id));
    for (const id of contents.keys()) check(ids.has(id), '7. A message keeps its id', id);

    const latest = new Map<string, number>();
    for (const delivery of deliveries) {
      const { channel, id, thread, state } = delivery;
      const position = arrivals.get(`${channel} ${id}`) ?? Infinity;
      check(
        state === 'PENDING' || position < Infinity,
        '7. A delivery is pending until it arrives',
        delivery,
      );
      check(
        position >= (latest.get(`${channel} ${thread}`) ?? 0),
        '7. A thread keeps its order',
        delivery,
      );
      latest.set(`${channel} ${thread}`, position);
    }

    for (const incident of incidents) {
      const { cohortCount, affected, failingCount, failing, resolvedAt } = incident;
      const countsMatch = cohortCount === affected && failingCount === failing;
      check(
        countsMatch && (resolvedAt === null || failing === 0),
        "7. An incident's counts match its cohorts",
        incident,
      );
    }
  });

  eventually('7. Every notification arrives', ({ deliveries }) =>
    deliveries.find(({ state }) => state !== 'SENT'),
  );

  eventually(
    '7. Every incident is resolved, and its opening and resolution are each sent once',
    ({ incidents, deliveries }) =>
      incidents.find((incident) => {
        const sent = deliveries.filter(
          ({ thread, channel }) => thread === `incident/${incident.id}` && channel === 'channel-0',
        );
        const ends = sent.filter(({ type }) => type !== 'incident.updated').map(({ type }) => type);
        return incident.resolvedAt === null || ends.join() !== 'incident.opened,incident.resolved';
      }),
  );
}
