import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { DAY_MS } from '../../src/domain/slo/rollup.ts';
import { createSignInLink, signInWithKey } from '../../src/ledger/access/sign-in.ts';
import { TABLES } from '../../src/store/tables/index.ts';
import {
  acknowledge,
  breakJob,
  drain,
  endPauses,
  incidents,
  lease,
  pause,
  pauses,
  register,
  report,
  watchUntil,
  withChat,
} from '../helpers/alerts.ts';
import { countRows, pruneTo, rollUpAll } from '../helpers/retention.ts';
import { defineSync, FIRST, removeJob, syncAt, syncId, withSync } from '../helpers/sample-jobs.ts';
import { setAhead, summary, watch } from '../helpers/wrong-clock.ts';

const inDays = (days: number) => new Date(Date.parse(at('12:00')) + days * DAY_MS).toISOString();

/** The fields, as `table.field`, that hold a time more than a year ahead. */
async function fieldsInTheFuture(ledger: TestLedger) {
  const found = new Set<string>();
  const isAhead = (digits: string) => Number(digits) > ledger.clock.now + 365 * DAY_MS;
  for (const table of TABLES) {
    for (const row of await ledger.internals().db.find(table, {})) {
      for (const [field, value] of Object.entries(row)) {
        const numbers = JSON.stringify(value).match(/(?<![\w"-])\d{13}\b/g) ?? [];
        if (numbers.some(isAhead)) found.add(`${table.name}.${field}`);
      }
    }
  }
  return [...found].sort();
}

describeLedger('what was written under a clock that was ahead', (open) => {
  test('no time stays in the future, except in records of what was said and decided', async () => {
    const ledger = await withSync(withChat(open()), { experiment: 'loot', cohorts: ['a', 'b'] });
    await ledger.define({ name: 'sweep', schedule: { within: '1h' }, grace: '5m' });
    await ledger.start(syncAt('12:00', 'a'), FIRST);
    const clock = await setAhead(ledger, '3650d');

    await ledger.gql('mutation { checkIn }');
    await register(ledger, { name: 'mail' });
    await ledger.withKey('READER');
    await signInWithKey(ledger.internals(), ledger.key, null);
    await createSignInLink(ledger.internals(), ledger.key);
    await ledger.complete('sweep', { revision: 'v2', ...clock.fromTrueClock() });
    await breakJob(ledger, 'manual');
    await acknowledge(ledger, (await incidents(ledger)).at(-1).id);
    await clock.runUntil('12:01');
    const timedOut = await ledger.timeOut({ job: 'sync', cohort: 'b' });
    await ledger.resolve({ id: timedOut.id, committed: false, reason: 'Checked.' });
    await ledger.rollBack('loot', 'b');
    await ledger.resume('loot', 'b');
    await defineSync(ledger, { cohorts: ['a', 'c'], reason: 'Replaced b.' });
    await pause(ledger, 'sweep', { until: clock.wrong('14:00') });
    await ledger.define({ name: 'gone', schedule: { every: '1m' }, grace: '1m' });
    await removeJob(ledger, 'gone');
    await drain(ledger);
    await clock.runUntil('12:30');
    await ledger.gql('mutation { checkIn }');
    await rollUpAll(ledger);
    await clock.setRight();

    expect(await fieldsInTheFuture(ledger)).toEqual([
      'decisions.observedAt',
      'events.at',
      'holds.clearsFrom',
      'incidents.openedAt',
      'notifications.incident',
      'notifications.outage',
    ]);
    expect(await countRows(ledger, `tallies where starts_at > ${ledger.clock.now}`)).toBe(0);
  });

  test('a job that was defined is owed from its true creation', async () => {
    const ledger = await open('12:01');
    const clock = await setAhead(ledger, '1d');
    await defineSync(ledger);
    await clock.runUntil('12:06');
    await clock.setRight();

    expect(await summary(ledger)).toEqual(['12:05 PENDING']);
  });

  test.each([
    ['removed', (ledger: TestLedger) => removeJob(ledger, 'sync')],
    ['paused', (ledger: TestLedger) => pause(ledger, 'sync')],
    [
      'rescheduled',
      (ledger: TestLedger) => defineSync(ledger, { schedule: { every: '1d' }, reason: 'Less.' }),
    ],
  ])('a job that was %s misses nothing after the true time of that', async (_, change) => {
    const ledger = await withSync(open(), { experiment: 'loot' });
    await ledger.complete('sync');
    const clock = await setAhead(ledger, '1h');
    await clock.runUntil('12:01');
    await change(ledger);
    await clock.runUntil('12:20');
    await clock.setRight();

    expect(await watch(ledger)).toEqual([]);
    expect((await summary(ledger)).filter((run) => run.endsWith('OVERDUE'))).toEqual([]);
    expect((await incidents(ledger)).filter(({ resolvedAt }) => !resolvedAt)).toEqual([]);
  });

  test('a pause that began at once keeps its length, and a planned one its times', async () => {
    const ledger = await withSync(open());
    await pause(ledger, 'ended*');
    await pause(ledger, 'planned*', { from: at('13:00'), until: at('14:00') });
    const clock = await setAhead(ledger, '1d');
    await pause(ledger, 'sync', { until: clock.wrong('12:30') });
    await endPauses(ledger, { jobs: 'ended*' });
    await clock.setRight();

    expect(await pauses(ledger)).toMatchObject([
      { jobs: 'sync', from: at('12:00'), until: at('12:30') },
      { jobs: 'planned*', from: at('13:00'), until: at('14:00') },
    ]);
  });

  test('runs that were announced or waived in advance stay so', async () => {
    const ledger = await withSync(open());
    await ledger.define({ name: 'manual', grace: '5m' });
    await ledger.expect({ job: 'manual', window: at('12:30') });
    await ledger.expect(syncAt('12:30'), { snapshot: 's1' });
    await ledger.skip(syncAt('12:35'), { attemptKey: undefined });
    await (await setAhead(ledger, '1h')).setRight();

    expect(await summary(ledger, { job: 'sync' })).toEqual([
      '12:00 PENDING',
      '12:30 PENDING',
      '12:35 SKIPPED',
    ]);
    expect(await ledger.run(syncId('12:30'))).toMatchObject({ snapshot: 's1', decision: null });
    expect(await watchUntil(ledger, '12:35')).toContain(
      `manual/default/${at('12:30')} NOT_STARTED ALERT`,
    );
  });

  test('a message is retried, also if the jump used up its day of retries', async () => {
    const ledger = await withChat(open('12:00'));
    await breakJob(ledger, 'manual');
    await report(ledger, (await lease(ledger, 'chat'))[0], 'RETRY');
    const clock = await setAhead(ledger, '2d');
    const abandoned = await report(ledger, (await lease(ledger, 'chat'))[0], 'RETRY');
    expect(abandoned.state).toBe('FAILED');
    await clock.setRight();

    expect(await drain(ledger)).toEqual(['incident.opened']);
  });

  test('a real incident that opened under the wrong clock gets its reminders', async () => {
    const ledger = await withChat(open('12:00'), { remindEvery: '1h' });
    const clock = await setAhead(ledger, '3650d');
    await breakJob(ledger, 'manual');
    await clock.setRight();
    await drain(ledger);

    await ledger.advanceTo('13:01');
    expect(await drain(ledger)).toEqual(['incident.reminder']);
  });

  test('a session lasts for its true lifetime, whenever it began', async () => {
    const ledger = await open('12:00');
    const { keys } = ledger.internals();
    const signIn = async () => (await signInWithKey(ledger.internals(), ledger.key, null)).token;
    const tokens = [await signIn()];
    const clock = await setAhead(ledger, '1d');
    tokens.push(await signIn());
    await keys.sessionOf(tokens[1]!);
    await clock.setRight();

    for (const token of tokens)
      expect((await keys.sessionOf(token))?.expiresAt).toBe(Date.parse(inDays(7)));
  });

  test('the SLO counts only real runs, before and after they are rolled up', async () => {
    const ledger = await withSync(open(), { grace: '2m' });
    await ledger.complete('sync');
    const clock = await setAhead(ledger, '1h');
    await clock.runUntil('12:05');
    await ledger.complete('sync');
    await rollUpAll(ledger);
    await clock.setRight();
    await watchUntil(ledger, '12:13');
    const total = async () =>
      (
        await ledger.gql(`{ slo(job: "sync", from: "${at('11:00')}", to: "${at('12:15')}") {
          total { onTime late overdue inGaps } } }`)
      ).slo.total;

    const expected = { onTime: 2, late: 0, overdue: 1, inGaps: 0 };
    expect(await total()).toEqual(expected);
    await watchUntil(ledger, '12:40');
    await rollUpAll(ledger);
    expect(await total()).toEqual(expected);
  });

  test.each(['20h', '3650d'])('a jump of %s prunes nothing, and pruning goes on', async (error) => {
    const ledger = await open('12:00');
    await ledger.define({ name: 'manual', grace: '1m' });
    for (const days of [0, 0.1, 0.2]) {
      await ledger.moveClockTo(inDays(days));
      await ledger.complete({ job: 'manual', window: inDays(days) });
    }
    await ledger.moveClockTo(inDays(7.1));
    const clock = await setAhead(ledger, error);
    await ledger.withKey('READER');
    await pruneTo(ledger, 7);
    expect(await ledger.runs()).toHaveLength(3);
    await clock.setRight();

    await ledger.moveClockTo(inDays(20));
    await pruneTo(ledger, 7);
    expect(await ledger.runs()).toHaveLength(1);
    expect(await ledger.events({ types: ['KEY_CREATED'] })).toEqual([]);
  });
});
