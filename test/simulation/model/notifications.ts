// Guarantee 7: notifications are delivered at least once, under an id that stays the same.
import type { Message } from '@runledger/watchdog';
import type { CheckContext } from './check-context.ts';
import type { Delivery } from './database-reader.ts';

/** Leaves out what a message says of the targets, which is as of the time that it is sent. */
function contentOf({ title, lines, data, ...rest }: Message) {
  const lastTargetLine = lines.findIndex((line) => line.includes('gets its own alert'));
  return JSON.stringify({
    ...rest,
    title: title.replace(/; \w+ pending in .*/, ''),
    lines: lines.slice(lastTargetLine + 1),
    data: { ...data, enforcement: undefined },
  });
}

export function checkNotifications({ world, history, check, eventually }: CheckContext) {
  const contents = new Map<string, string>();
  /** For each channel and message id, its position in the order of first arrival. */
  const arrivals = new Map<string, number>();

  /** A retry of a message about a cohort is dropped once the ledger has a newer one for it. */
  const isOutdated = ({ type, state, thread, channel, seq }: Delivery, all: readonly Delivery[]) =>
    state === 'FAILED' &&
    type.startsWith('cohort.') &&
    all.some(
      (each) =>
        each.thread === thread &&
        each.channel === channel &&
        each.seq > seq &&
        (each.type === 'cohort.rolled_back') !== (type === 'cohort.rolled_back'),
    );
  const dropped = new Set<string>();
  /** For each channel and cohort, whether the last new message said that it is rolled back. */
  const beliefs = new Map<string, boolean>();

  world.on('messageReceived', (channel, message) => {
    // The watchdog's own alarms do not pass through the ledger.
    if (message.type.startsWith('ledger.') && message.type !== 'ledger.outage') return;
    const content = contentOf(message);
    check((contents.get(message.id) ?? content) === content, '7. An id has one content', [
      contents.get(message.id),
      message,
    ]);
    contents.set(message.id, content);
    const key = `${channel} ${message.id}`;
    if (arrivals.has(key)) return;
    arrivals.set(key, arrivals.size);
    if (message.type.startsWith('cohort.'))
      beliefs.set(`${channel} ${message.thread}`, message.type === 'cohort.rolled_back');
  });

  world.on('snapshotTaken', ({ deliveries, incidents }) => {
    const ids = new Set(deliveries.map(({ id }) => id));
    for (const id of contents.keys()) check(ids.has(id), '7. A message keeps its id', id);

    const latest = new Map<string, number>();
    for (const delivery of deliveries) {
      const { channel, id, thread, state } = delivery;
      if (isOutdated(delivery, deliveries)) {
        if (!dropped.has(`${channel} ${id}`))
          world.recordJudgement('retries that were dropped as outdated');
        dropped.add(`${channel} ${id}`);
        continue;
      }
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
    deliveries.find((each) => each.state !== 'SENT' && !isOutdated(each, deliveries)),
  );

  eventually("7. A channel's last message about a cohort is true", () =>
    [...beliefs].find(([key, isRolledBack]) => {
      const [, experiment, cohort] = key.split('/');
      return isRolledBack !== history.isRolledBack(experiment!, cohort!);
    }),
  );

  eventually(
    '7. Every incident is resolved, and its opening and resolution are each sent once',
    ({ incidents, deliveries }) =>
      incidents.find((incident) => {
        const sent = deliveries.filter(
          ({ thread, channel }) => thread === `incident/${incident.id}` && channel === 'channel-0',
        );
        const ends = sent.filter(({ type }) => type !== 'incident.updated').map(({ type }) => type);
        // The messages of a job's upstream may stand in for its own.
        const isWithheld = sent.length === 0 && history.upstreamOf(incident.job) !== undefined;
        const isComplete = isWithheld || ends.join() === 'incident.opened,incident.resolved';
        return incident.resolvedAt === null || !isComplete;
      }),
  );
}
