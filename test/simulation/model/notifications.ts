// Promise 7: notifications are delivered at least once, under an id that stays the same.
import type { Model } from './model.ts';

export function checkNotifications({ world, books, history, check, eventually }: Model) {
  const contents = new Map<string, string>();
  /** Each channel and id, with its place in the order of first arrival. */
  const arrivals = new Map<string, number>();

  world.on('received', (channel, message) => {
    // The watchdog's own alarms do not pass through the ledger.
    if (message.type === 'ledger.unreachable' || message.type === 'ledger.recovered') return;
    const content = JSON.stringify(message);
    check((contents.get(message.id) ?? content) === content, '7. An id names one message', message);
    contents.set(message.id, content);
    const key = `${channel} ${message.id}`;
    if (!arrivals.has(key)) arrivals.set(key, arrivals.size);
  });

  world.on('audited', ({ deliveries, incidents }) => {
    const ids = new Set(deliveries.map(({ id }) => id));
    for (const id of contents.keys()) check(ids.has(id), '7. A message keeps its id', id);

    const latest = new Map<string, number>();
    for (const delivery of deliveries) {
      const { channel, id, thread, state } = delivery;
      const place = arrivals.get(`${channel} ${id}`) ?? Infinity;
      check(state === 'PENDING' || place < Infinity, '7. Only what arrived is marked', delivery);
      check(
        place >= (latest.get(`${channel} ${thread}`) ?? 0),
        '7. A thread keeps its order',
        delivery,
      );
      latest.set(`${channel} ${thread}`, place);
    }

    for (const incident of incidents) {
      const { cohortCount, affected, failingCount, failing, resolvedAt } = incident;
      const addsUp = cohortCount === affected && failingCount === failing;
      check(addsUp && (resolvedAt === null || failing === 0), '7. An incident adds up', incident);
    }
  });

  world.on('wrote', ({ decisions }) => {
    for (const { runId } of decisions) {
      const run = books.run(runId)[0]!;
      const { mode, tolerance } = history.policyOf(run);
      const isPresent = history.current(run.job).cohorts.includes(run.cohort);
      if (mode !== 'ENFORCE' || tolerance > 0 || !isPresent) continue;
      const hasIncident = books
        .incidents()
        .some(({ job, resolvedAt }) => job === run.job && (resolvedAt ?? Infinity) >= history.now);
      // A miss that a later success has overtaken may join the incident that has ended.
      check(
        hasIncident || books.successesFrom(run.job, run.cohort, run.window).length > 0,
        '7. A breach has an incident',
        run,
      );
    }
  });

  eventually('7. Every notification arrives', ({ deliveries }) =>
    deliveries.find(({ state }) => state !== 'SENT'),
  );

  eventually(
    '7. Every incident is resolved, and told of once at each end',
    ({ incidents, deliveries }) =>
      incidents.find((incident) => {
        const told = deliveries.filter(
          ({ thread, channel }) => thread === `incident/${incident.id}` && channel === 'channel-0',
        );
        const ends = told.filter(({ type }) => type !== 'incident.updated').map(({ type }) => type);
        return incident.resolvedAt === null || ends.join() !== 'incident.opened,incident.resolved';
      }),
  );
}
