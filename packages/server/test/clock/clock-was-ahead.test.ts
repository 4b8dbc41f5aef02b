import { follow, latestCursor, OVERDUE_RUNS, sseClient } from '@runledger/test-support/api-helpers';
import { describeOnPostgres, emptyPostgres } from '@runledger/test-support/databases';
import {
  at,
  describeLedger,
  openTestLedger,
  type TestLedger,
} from '@runledger/test-support/test-ledger';
import { incidents, messages, watchUntil, withChat } from '../helpers/alerts.ts';
import { FIRST, SECOND, syncAt, syncId, withSync } from '../helpers/sample-jobs.ts';
import { ledgerTime, setAhead, summary, tick, watch } from '../helpers/wrong-clock.ts';

/** The short form leaves out a day, which the other tests of this file use. */
const ERRORS = ['30s', ...(process.env.RUNLEDGER_TEST_LONG ? ['1d'] : []), '3650d'];
const LOOT = { experiment: 'loot', grace: '2m' };

/** `sync` is due every five minutes, and its window of 12:00 has opened. */
const openSync = (opening: Promise<TestLedger>, fields: object = {}) =>
  withSync(withChat(opening, { routes: [{}, { types: ['cohort.resumed'] }] }), {
    ...LOOT,
    ...fields,
  });

const openIncidents = async (ledger: TestLedger) =>
  (await incidents(ledger)).filter(({ resolvedAt }) => resolvedAt === null);

const signal = async (ledger: TestLedger) => (await ledger.gate('loot', 'default')).signal;

describeLedger('a clock that was ahead and is set right', (open) => {
  describe.each(ERRORS)('by %s', (error) => {
    test.each([
      ['while the server ran', false],
      ['when the server started', true],
    ])('for five seconds %s: work runs and a miss is detected again', async (_, restart) => {
      const ledger = await openSync(open());
      await ledger.complete('sync');
      await ledger.advanceTo('12:04:30');
      const clock = await setAhead(ledger, error, { restart });
      await clock.runUntil('12:04:35');
      await clock.setRight();

      expect(await ledgerTime(ledger)).toBe(at('12:04:45'));
      expect(await summary(ledger)).toEqual(['12:00 ON_TIME']);
      expect(await signal(ledger)).toBe('ADVANCE');
      expect(await openIncidents(ledger)).toEqual([]);

      await ledger.advanceTo('12:05');
      expect(await ledger.start('sync', FIRST)).toMatchObject({
        status: 'STARTED',
        run: { id: syncId('12:05') },
      });
      await ledger.complete('sync', FIRST);
      expect(await watchUntil(ledger, '12:12')).toEqual([
        `${syncId('12:10')} NOT_STARTED ROLLBACK`,
      ]);
    });

    test.each([
      ['names its window', syncAt],
      ['names no window', () => 'sync'],
    ])('for an hour: the work of a worker that %s counts for its true window', async (_, key) => {
      const ledger = await openSync(open(), { onBreach: 'FREEZE' });
      await ledger.complete('sync');
      const clock = await setAhead(ledger, error);
      const windows = Array.from(
        { length: 11 },
        (_, n) => `12:${String(5 * n + 5).padStart(2, '0')}`,
      );
      for (const window of windows) {
        const attemptKey = `attempt-of-${window}`;
        await clock.runUntil(window);
        expect((await ledger.start(key(window), { attemptKey })).status).toBe('STARTED');
        await clock.runUntil(`${window}:20`);
        await ledger.complete(key(window), { attemptKey });
      }
      await clock.runUntil('12:59');
      await clock.setRight();

      expect(await watch(ledger)).toEqual([]);
      expect(await summary(ledger)).toEqual(['12:00', ...windows].map((each) => `${each} ON_TIME`));
      expect(await ledger.run(syncId('12:55'))).toMatchObject({
        attempts: [{ startedAt: at('12:55'), finishedAt: at('12:55:20') }],
      });
      expect((await ledger.start('sync')).status).toBe('ALREADY_SUCCEEDED');
      expect(await signal(ledger)).toBe('ADVANCE');
      expect(await openIncidents(ledger)).toEqual([]);
    });

    test('a run that was decided early is open again, and its real miss is decided', async () => {
      const ledger = await openSync(open());
      await ledger.advanceTo('12:01:35');
      const clock = await setAhead(ledger, error);
      expect(clock.decided).toContainEqual(expect.stringContaining(syncId('12:00')));
      await clock.setRight();

      expect(await ledger.run(syncId('12:00'))).toMatchObject({
        health: 'PENDING',
        decision: null,
      });
      expect(await signal(ledger)).toBe('WAIT');
      expect(await openIncidents(ledger)).toEqual([]);
      expect(await watchUntil(ledger, '12:02')).toEqual([`${syncId('12:00')} NOT_STARTED FREEZE`]);
    });

    test('work that only seemed late is on time', async () => {
      const ledger = await openSync(open());
      const clock = await setAhead(ledger, error);
      await clock.runUntil('12:01:50');
      expect(await ledger.complete(syncAt('12:00'))).toMatchObject({ health: 'LATE' });
      await watch(ledger);
      await clock.setRight();

      expect(await ledger.run(syncId('12:00'))).toMatchObject({
        health: 'ON_TIME',
        finishedAt: at('12:01:50'),
      });
      expect(await signal(ledger)).toBe('ADVANCE');
      expect(await openIncidents(ledger)).toEqual([]);
    });

    test('running work keeps its lease, which lapses at the true time', async () => {
      const ledger = await openSync(open());
      const clock = await setAhead(ledger, error);
      await ledger.start('sync', FIRST);
      await clock.setRight();

      expect(await ledger.start('sync')).toMatchObject({ status: 'HELD' });
      expect(await ledger.renew('sync', FIRST)).toMatchObject({ expiresAt: at('12:00:40') });
      await ledger.advanceTo('12:00:40');
      expect((await ledger.run(syncId('12:00'))).state).toBe('UNCERTAIN');
    });

    test('a worker that really died stays held, and its incident stays open', async () => {
      const ledger = await openSync(open(), { onBreach: 'FREEZE' });
      await watchUntil(ledger, '12:04:40');
      const clock = await setAhead(ledger, error);
      await clock.runUntil('12:06:40');
      await clock.setRight();

      expect(await signal(ledger)).toBe('FREEZE');
      expect(await incidents(ledger)).toMatchObject([
        { resolvedAt: null, cohorts: [{ status: 'FAILING', window: at('12:00') }] },
      ]);
      await ledger.complete('sync');
      expect(await openIncidents(ledger)).toEqual([]);
    });
  });

  test('a rollback for a void window ends, and everyone who was told hears so', async () => {
    const ledger = await openSync(open());
    await ledger.complete('sync');
    const clock = await setAhead(ledger, '1d');
    await ledger.complete('sync');
    await clock.runUntil('12:05');
    await ledger.complete(syncAt('12:05'));
    await clock.runUntil('12:07:30');
    expect(await signal(ledger)).toBe('ROLLBACK');
    const told = await messages(ledger);
    await clock.setRight();

    expect(await signal(ledger)).toBe('ADVANCE');
    const opened = told.findLast(({ type }) => type === 'incident.opened').incident;
    expect((await messages(ledger)).slice(told.length)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          type: 'cohort.resumed',
          cohort: expect.objectContaining({ reason: expect.stringContaining('clock') }),
        }),
        expect.objectContaining({
          type: 'incident.resolved',
          incident: expect.objectContaining({ id: opened.id, openedAt: opened.openedAt }),
        }),
      ]),
    );
    expect(await ledger.events({ types: ['CLOCK_CORRECTED'] })).toMatchObject([
      { at: at('12:07:40'), reason: expect.stringContaining('1d') },
    ]);
  });

  test('the notice of the outage is withdrawn, and a later outage is announced', async () => {
    const ledger = await openSync(open());
    await ledger.complete('sync');
    await (await setAhead(ledger, '1d')).setRight();
    await ledger.restartAt('12:30');
    await watch(ledger);

    const { deliveries } = await ledger.gql(
      '{ deliveries { edges { node { notification { outage { startedAt withdrawn } } } } } }',
    );
    expect(
      deliveries.edges.flatMap(({ node }: any) => node.notification.outage ?? []).reverse(),
    ).toMatchObject([
      { startedAt: at('12:00'), withdrawn: false },
      { startedAt: at('12:00'), withdrawn: true },
      { withdrawn: false },
    ]);
  });

  test('a real failure under the wrong clock keeps an incident open', async () => {
    const ledger = await openSync(open());
    const clock = await setAhead(ledger, '1d');
    await ledger.fail('sync');
    await clock.setRight();

    expect(await openIncidents(ledger)).toMatchObject([
      { cohorts: [{ status: 'FAILING', window: at('12:00'), errorCode: 'BROKEN' }] },
    ]);
  });

  test('a void window is owed again, although a worker with the same clock named it', async () => {
    const ledger = await openSync(open(), { schedule: { every: '1d', offset: '12h' } });
    const clock = await setAhead(ledger, '1d');
    const tomorrow = syncAt(clock.wrong('12:00'));
    await ledger.complete(tomorrow);
    await clock.setRight();

    expect(await summary(ledger)).toEqual(['12:00 ON_TIME']);
    await ledger.advanceTo(tomorrow.window);
    expect((await ledger.start(tomorrow)).status).toBe('STARTED');
  });

  test('a success leaves a window that has opened since, which is then owed', async () => {
    const ledger = await openSync(open());
    const clock = await setAhead(ledger, '5m');
    await ledger.complete('sync');
    await clock.runUntil('12:05');
    await clock.setRight();

    expect(await summary(ledger)).toEqual(['12:00 ON_TIME', '12:05 PENDING']);
    expect((await ledger.start('sync')).status).toBe('STARTED');
  });

  test("while it is ahead, a worker's true clock keeps work from being repeated", async () => {
    const ledger = await openSync(open(), { onBreach: 'FREEZE' });
    await ledger.complete('sync');
    const clock = await setAhead(ledger, '1d');
    expect(await ledger.start('sync', clock.fromTrueClock())).toMatchObject({
      status: 'ALREADY_SUCCEEDED',
      run: { id: syncId('12:00') },
    });

    await clock.runUntil('12:05');
    expect((await ledger.start('sync', clock.fromTrueClock())).status).toBe('STARTED');
  });

  test('of two live attempts that turn out to share a run, one keeps its lease', async () => {
    const ledger = await openSync(open());
    await ledger.start('sync', FIRST);
    const clock = await setAhead(ledger, '1d');
    await ledger.start('sync', SECOND);
    await clock.setRight();

    expect((await ledger.renew('sync', FIRST)).held).toBe(true);
    expect((await ledger.renew('sync', SECOND)).held).toBe(false);
    await ledger.complete('sync', FIRST);
    expect(await ledger.complete('sync', SECOND)).toMatchObject({ appliedTwice: true });
  });

  test('work that is reported before the step is confirmed gets its true time', async () => {
    const ledger = await openSync(open());
    const clock = await setAhead(ledger, '1d');
    clock.stepBack();
    await tick(7, ledger);
    await ledger.complete('sync');
    await tick(3, ledger);

    expect(await ledger.run(syncId('12:00'))).toMatchObject({ finishedAt: at('12:00:07') });
  });

  test('the clock may be set right while the server is stopped', async () => {
    const ledger = await openSync(open());
    const clock = await setAhead(ledger, '1d');
    await clock.runUntil('12:01');
    await ledger.complete('sync');
    await ledger.restartAt('12:05');
    await ledger.complete('sync');
    await tick(10, ledger);

    expect(await ledger.runs()).toMatchObject([
      { window: at('12:00'), finishedAt: at('12:01') },
      { window: at('12:05'), finishedAt: at('12:05') },
    ]);
  });

  test('two jumps and a restart are corrected by one step', async () => {
    const ledger = await openSync(open());
    const first = await setAhead(ledger, '1h');
    await ledger.complete('sync');
    await ledger.restartAt(first.wrong('12:05'));
    const second = await setAhead(ledger, '1d');
    await ledger.complete('sync');
    first.stepBack();
    await second.setRight();

    expect(await ledger.runs()).toMatchObject([
      { window: at('12:00'), finishedAt: at('12:00') },
      { window: at('12:05'), finishedAt: at('12:05') },
    ]);
  });

  test('windows that passed while the server was really down are still decided', async () => {
    const ledger = await openSync(open());
    await ledger.complete('sync');
    await ledger.stop();
    ledger.clock.now = Date.parse(at('12:13'));
    await (await setAhead(ledger, '3650d', { restart: true })).setRight();

    expect(await watch(ledger)).toEqual(
      ['12:05', '12:10'].map((window) => `${syncId(window)} NOT_STARTED FREEZE`),
    );
  });

  test('a subscriber keeps its place, and skips the decisions that are gone', async () => {
    const ledger = await openSync(open());
    await ledger.complete('sync');
    const clock = await setAhead(ledger, '1h');
    const after = await latestCursor(ledger);
    await clock.runUntil('12:04');
    await clock.setRight();
    await watchUntil(ledger, '12:07');

    const feed = follow(sseClient(ledger.url, ledger.key), OVERDUE_RUNS, { after });
    expect(await feed.take(1)).toMatchObject([{ run: { id: syncId('12:05') } }]);
  });
});

describeOnPostgres('a clock that was ahead and is set right', () => {
  test('is corrected once by two servers, and both use the true times', async () => {
    const one = await openSync(openTestLedger(await emptyPostgres()));
    const two = await openTestLedger(one.database, one.clock);
    const clock = await setAhead(one, '1d');
    await two.complete('sync');
    await two.define({ name: 'new', schedule: { every: '5m' }, grace: '2m' });
    const createdAt = async (server: TestLedger) =>
      (await server.internals().db.jobVersion('new', 1)).createdAt;
    await Promise.all([one, two].map(createdAt));
    clock.stepBack();
    await tick(10, one, two);

    expect(await two.events({ types: ['CLOCK_CORRECTED'] })).toHaveLength(1);
    for (const server of [one, two]) {
      expect(await ledgerTime(server)).toBe(at('12:00:10'));
      expect(await createdAt(server)).toBe(Date.parse(at('12:00')));
      expect((await server.start('sync')).status).toBe('ALREADY_SUCCEEDED');
    }
    await one.moveClockTo('12:04');
    await tick(0, one, two);
    expect((await two.outages()).every(({ endedAt }: any) => endedAt <= at('12:04'))).toBe(true);
  });
});
