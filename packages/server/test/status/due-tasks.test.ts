import { openOnSqlite } from '@runledger/test-support/api-helpers';
import { statementsDuring } from '@runledger/test-support/store-probes';
import { describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { planWindows } from '../../src/ledger/planning/plan-windows.ts';
import { createDueCheck } from '../../src/ledger/status/due-tasks.ts';
import { register } from '../helpers/alerts.ts';
import { defineSync, syncAt, withSync } from '../helpers/sample-jobs.ts';

const TASKS = ['windows', 'backlog', 'leases', 'announcements', 'reminders'] as const;

async function due(ledger: TestLedger) {
  const isDue = createDueCheck(ledger.internals());
  const answers = await Promise.all(TASKS.map(isDue));
  return TASKS.filter((_, index) => answers[index]);
}

describeLedger('the check for due background tasks', (open) => {
  test('with nothing due, one statement answers for every loop', async () => {
    const ledger = await open();
    await defineSync(ledger);
    expect(await due(ledger)).toEqual([]);
    expect(await statementsDuring(ledger, () => due(ledger))).toHaveLength(1);
  });

  test('a window and a lease fall due at their instants', async () => {
    const ledger = await withSync(open());
    await ledger.start('sync');
    await ledger.moveClockTo('12:00:29.999');
    expect(await due(ledger)).toEqual([]);
    await ledger.moveClockTo('12:00:30');
    expect(await due(ledger)).toEqual(['leases']);
    await ledger.advanceTo('12:04:59.999');
    await ledger.moveClockTo('12:05');
    expect(await due(ledger)).toEqual(['windows']);
  });

  test('a batched incident update falls due', async () => {
    const ledger = await withSync(open(), { cohorts: ['a', 'b'] });
    for (const cohort of ['a', 'b']) await ledger.fail(syncAt('12:00', cohort));
    expect(await due(ledger)).toEqual([]);
    await ledger.moveClockTo('12:00:05');
    expect(await due(ledger)).toEqual(['announcements']);
  });

  test('after a long outage the backlog falls due, then the outage notice, then each incident an hour later', async () => {
    const ledger = await withSync(open(), { schedule: { cron: '0 12,13 * * *' } });
    await ledger.restartAt('13:30');
    await planWindows(ledger.internals());
    expect(await due(ledger)).toEqual(['backlog']);
    await ledger.decide();
    expect(await due(ledger)).toEqual(['announcements']);
    await ledger.advanceTo('14:29:59');
    expect(await due(ledger)).toEqual([]);
    await ledger.moveClockTo('14:30');
    expect(await due(ledger)).toEqual(['announcements']);
  });

  test('the check of a start falls due, once', async () => {
    const ledger = await withSync(open(), { startWithin: '1m' });
    await ledger.moveClockTo('12:00:59.999');
    expect(await due(ledger)).toEqual([]);
    await ledger.moveClockTo('12:01');
    expect(await due(ledger)).toEqual(['announcements']);
    await ledger.runLoopsOnce();
    expect(await due(ledger)).toEqual([]);
  });

  test('reminders are looked for once a channel wants them', async () => {
    const ledger = await open();
    await register(ledger, { name: 'chat', remindEvery: '1h' });
    expect(await due(ledger)).toEqual(['reminders']);
  });

  test('it is read again within a second', async () => {
    const ledger = await open();
    const isDue = createDueCheck(ledger.internals());
    expect(await isDue('windows')).toBe(false);
    await defineSync(ledger, { schedule: { every: '1s' } });
    await ledger.moveClockTo('11:59:01');
    expect(await isDue('windows')).toBe(true);
  });
});

test('the due times are read from indexes, except for two small tables', async () => {
  const ledger = await openOnSqlite();
  const [{ sql }] = await statementsDuring(ledger, () => due(ledger));
  const steps = await ledger.internals().db.sql<any>(`explain query plan ${sql}`);
  expect(
    steps.map(({ detail }) => detail).filter((step) => /^(SCAN|SEARCH) [a-z]/.test(step)),
  ).toEqual([
    expect.stringContaining('INDEX jobs_by_next_window'),
    expect.stringContaining('SCAN backlogs'),
    expect.stringContaining('INDEX leases'),
    expect.stringContaining('INDEX incidents_to_review'),
    expect.stringContaining('INDEX incidents_of_outages'),
    expect.stringContaining('INDEX unannounced_incidents'),
    expect.stringContaining('INDEX policies_with_start_within'),
    expect.stringContaining('INDEX sqlite_autoindex_jobs_1'),
    expect.stringContaining('INDEX open_runs_by_cohort (job_id=?)'),
    expect.stringContaining('INDEX sqlite_autoindex_names_1'),
    expect.stringContaining('run_checks USING PRIMARY KEY'),
    expect.stringContaining('INDEX sqlite_autoindex_policies_1'),
    expect.stringContaining('names USING INTEGER PRIMARY KEY'),
    expect.stringContaining('INDEX due_run_checks'),
    'SCAN channels',
  ]);
});
