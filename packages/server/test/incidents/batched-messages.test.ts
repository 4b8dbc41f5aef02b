import {
  defineRewards,
  idOf,
  keyOf,
  proposedDecisionFor,
  succeedAt,
} from '@runledger/test-support/rollout';
import { statementsDuring } from '@runledger/test-support/store-probes';
import { at, describeLedger } from '@runledger/test-support/test-ledger';
import {
  incidents,
  messages,
  names,
  register,
  messageTypes,
  watchUntil,
  withChat,
} from '../helpers/alerts.ts';
import { defineSync } from '../helpers/sample-jobs.ts';

const rollbackFor = (cohort: string) => ({
  runId: idOf('12:00', cohort),
  runVersion: 1,
  finding: 'NOT_STARTED',
  action: 'ROLLBACK',
});

describeLedger('batching of incident messages', (open) => {
  async function withCohorts(cohorts: string[], time = '12:02') {
    const ledger = await withChat(open());
    await defineRewards(ledger, { cohorts });
    await ledger.advanceTo('12:00');
    await ledger.advanceTo(time);
    return ledger;
  }

  test.each([1000, 300])(
    'a thousand cohorts that miss one window cause one message, decided %i at a time',
    async (page) => {
      const cohorts = names('c', 1000);
      const ledger = await withCohorts(cohorts);
      for (let from = 0; from < cohorts.length; from += page) {
        await ledger.record(...cohorts.slice(from, from + page).map(rollbackFor));
        await ledger.advanceBy('1s');
      }
      await ledger.advanceBy('1m');

      const sent = await messages(ledger);
      expect(sent).toMatchObject([{ type: 'incident.opened', incident: { cohortCount: 1000 } }]);
      expect(JSON.stringify(sent).length).toBeLessThan(20_000);
    },
  );

  test('the statements that decide and announce do not grow with the cohorts', async () => {
    const counts = [];
    for (const cohorts of [names('c', 2), names('c', 100)]) {
      const ledger = await withCohorts(cohorts);
      await register(ledger, { name: 'robot', routes: [{ types: ['cohort.rolled_back'] }] });
      const deciding = async () =>
        expect(await ledger.record(...cohorts.map(rollbackFor))).toEqual(
          cohorts.map(() => 'RECORDED'),
        );
      counts.push((await statementsDuring(ledger, deciding)).length);
    }
    expect(counts[0]).toBeGreaterThan(0);
    expect(counts[1]).toBe(counts[0]);
  });

  test('a job that is dead for 500 windows causes one message, and one more on recovery', async () => {
    const ledger = await withChat(open());
    await defineSync(ledger, { schedule: { every: '1m' }, grace: '90s' });
    for (let hundreds = 0; hundreds < 5; hundreds++) {
      await ledger.advanceBy('100m');
      await ledger.decide();
    }
    expect(await messageTypes(ledger)).toEqual(['incident.opened']);

    await succeedAt(ledger, '20:20', 'default', 'sync');
    await watchUntil(ledger, '20:20:59');
    expect(await messageTypes(ledger)).toEqual(['incident.opened', 'incident.resolved']);
    expect(await incidents(ledger)).toMatchObject([{ breachCount: 500 }]);
  });

  test('a message waits five seconds at most for an undecided breach', async () => {
    const ledger = await withCohorts(['a', 'b', 'c']);
    await ledger.record(await proposedDecisionFor(ledger, idOf('12:00')));
    await ledger.advanceTo('12:02:04.999');
    await ledger.record(await proposedDecisionFor(ledger, idOf('12:00', 'b')));
    expect(await messageTypes(ledger)).toEqual([]);

    await ledger.advanceTo('12:02:05');
    expect(await messages(ledger)).toMatchObject([{ incident: { cohortCount: 2 } }]);
    await ledger.decide();
    expect(await messageTypes(ledger)).toEqual(['incident.opened', 'incident.updated']);
  });

  test('a message that is waiting survives a restart', async () => {
    const ledger = await withCohorts(['a', 'b']);
    await ledger.record(await proposedDecisionFor(ledger, idOf('12:00')));
    await ledger.restartAt('12:02:30');
    await ledger.runLoopsOnce();
    expect(await messageTypes(ledger)).toEqual(['incident.opened']);
  });

  test('failures after the first are batched for five seconds', async () => {
    const ledger = await withCohorts(['a', 'b', 'c'], '12:01');
    for (const cohort of ['a', 'b', 'c']) await ledger.fail(keyOf('12:00', cohort));
    await ledger.advanceTo('12:01:04.999');
    expect(await messageTypes(ledger)).toEqual(['incident.opened']);

    await ledger.advanceTo('12:01:05');
    expect(await messages(ledger)).toMatchObject([{}, { incident: { cohortCount: 3 } }]);
  });
});

describeLedger('the incidents of an outage', (open) => {
  async function withRareJob(fields: object = {}) {
    const ledger = await withChat(open());
    await defineRewards(ledger, { schedule: { every: '6h' }, ...fields });
    return ledger;
  }

  test('200 affected jobs cause one message, and the job that stays silent then gets its own', async () => {
    const ledger = await withChat(open('09:54'));
    const [old, silent, ...others] = names('job', 200) as [string, string, ...string[]];
    await Promise.all(
      [old, silent, ...others].map((name) => defineSync(ledger, { name, grace: '2m' })),
    );
    await ledger.advanceTo('09:55');
    await Promise.all([silent, ...others].map((job) => ledger.complete(job)));
    await watchUntil(ledger, '09:57');
    await ledger.advanceTo('10:00');

    await ledger.restartAt('10:32');
    await watchUntil(ledger, '10:32');
    await ledger.advanceTo('10:35');
    await Promise.all([old, ...others].map((job) => ledger.complete(job)));
    await watchUntil(ledger, '10:37');

    expect(await messages(ledger)).toMatchObject([
      { type: 'incident.opened', incident: { job: old } },
      {
        type: 'ledger.outage',
        outage: { startedAt: at('10:00'), endedAt: at('10:32'), jobCount: 199 },
      },
      { type: 'incident.resolved', incident: { job: old } },
      { type: 'incident.opened', incident: { job: silent } },
    ]);
    expect(await incidents(ledger, { open: true })).toMatchObject([{ job: silent }]);
  });

  test('an incident that is still open an hour later is announced separately, once', async () => {
    const ledger = await withRareJob();
    await ledger.restartAt('12:10');
    await watchUntil(ledger, '12:10');
    await ledger.advanceTo('13:09:59');
    expect(await messageTypes(ledger)).toEqual(['ledger.outage']);
    expect(await incidents(ledger)).toMatchObject([{ causedByOutage: true, action: 'FREEZE' }]);

    await ledger.advanceTo('13:10');
    await ledger.advanceTo('15:00');
    await succeedAt(ledger, '18:00');
    expect(await messageTypes(ledger)).toEqual([
      'ledger.outage',
      'incident.opened',
      'incident.resolved',
    ]);
  });

  test('an outage of only a minute does not suppress an incident message', async () => {
    const ledger = await withRareJob();
    await ledger.advanceTo('12:00');
    await ledger.restartAt('12:01');
    await watchUntil(ledger, '12:02');
    expect(await messageTypes(ledger)).toEqual(['incident.opened']);
  });

  test('a failure that a worker reported is not attributed to the outage', async () => {
    const ledger = await withRareJob();
    await ledger.advanceTo('12:00');
    await ledger.fail('rewards', { willRetry: true });
    await ledger.restartAt('12:10');
    await watchUntil(ledger, '12:10');
    expect(await messageTypes(ledger)).toEqual(['incident.opened']);
  });

  test('a cohort that the outage adds to an older incident causes an update', async () => {
    const ledger = await withRareJob({ cohorts: ['a', 'b'] });
    await ledger.advanceTo('12:00');
    await ledger.complete(keyOf('12:00', 'b'));
    await watchUntil(ledger, '12:02');
    await ledger.advanceTo('17:59');
    await ledger.restartAt('18:10');
    await watchUntil(ledger, '18:10');

    expect((await ledger.gate('loot', 'b')).signal).toBe('FREEZE');
    expect(await messageTypes(ledger)).toEqual(['incident.opened', 'incident.updated']);
  });

  test('a second outage is announced, even if it began before the first was announced', async () => {
    const ledger = await withRareJob();
    await defineSync(ledger, { schedule: { every: '6h', offset: '20m' } });
    await ledger.restartAt('12:10');
    await ledger.decide();
    await ledger.moveClockTo('12:10:00.100');
    await ledger.restartAt('12:40');
    await ledger.advanceTo('12:40');
    await watchUntil(ledger, '12:41');

    expect(await messages(ledger)).toMatchObject([
      { outage: { endedAt: at('12:10'), jobs: ['rewards'] } },
      { outage: { endedAt: at('12:40'), jobs: ['sync'] } },
    ]);
  });

  test("a long outage of one key explains its own jobs' incidents, and no others", async () => {
    const ledger = await withRareJob();
    await defineSync(ledger, { schedule: { every: '6h' }, grace: '2m' });
    await ledger.advanceTo('12:00');
    while (ledger.clock.now < Date.parse(at('12:02'))) {
      ledger.internals().availability.onRefused('OVERLOADED', ['sy*']);
      await ledger.advanceBy('2s');
    }
    await watchUntil(ledger, '12:03');

    const sent = await messages(ledger);
    expect(sent.flatMap(({ incident }) => incident?.job ?? [])).toEqual(['rewards']);
    expect(sent.flatMap(({ outage }) => outage ?? [])).toMatchObject([
      { startedAt: at('11:59:58'), endedAt: at('12:01:59'), jobs: ['sync'] },
    ]);
  });

  test('each channel is notified only about the jobs that are routed to it', async () => {
    const ledger = await withRareJob();
    await defineSync(ledger);
    await register(
      ledger,
      { name: 'sync-team', routes: [{ jobs: ['sync'] }] },
      { name: 'others', routes: [{ jobs: ['mail'] }] },
    );
    await ledger.restartAt('12:10');
    await watchUntil(ledger, '12:10');

    expect(await messages(ledger)).toMatchObject([{ outage: { jobs: ['rewards', 'sync'] } }]);
    expect(await messages(ledger, 'sync-team')).toMatchObject([{ outage: { jobs: ['sync'] } }]);
    expect(await messageTypes(ledger, 'others')).toEqual([]);
  });

  test('a channel whose jobs fall due after the first message gets one of its own', async () => {
    const ledger = await withRareJob();
    await defineSync(ledger, { schedule: { every: '6h' }, grace: '20m' });
    await defineSync(ledger, { name: 'sync-2', schedule: { every: '6h' }, grace: '30m' });
    await register(ledger, { name: 'sync-team', routes: [{ jobs: ['sync*'] }] });
    await ledger.restartAt('12:10');
    for (const time of ['12:10', '12:20', '12:30']) await watchUntil(ledger, time);

    expect(await messages(ledger)).toMatchObject([{ outage: { jobs: ['rewards'] } }]);
    expect(await messages(ledger, 'sync-team')).toMatchObject([
      { outage: { endedAt: at('12:10'), jobs: ['sync'] } },
    ]);
  });
});
