import { newAttemptKey } from '@runledger/test-support/api-client';
import { nodesOf } from '@runledger/test-support/api-helpers';
import { describeOnBothDatabases } from '@runledger/test-support/databases';
import { keyOf, withRewards } from '@runledger/test-support/rollout';
import {
  at,
  describeLedger,
  openTestLedger,
  type TestLedger,
} from '@runledger/test-support/test-ledger';
import { countRuns } from '../../src/store/queries/slo/count-runs.ts';
import { readRunCounts } from '../../src/store/queries/slo/read-run-counts.ts';
import { restoreRelease } from '../helpers/released-database.ts';
import { countRows, pruneTo, rollUpAll } from '../helpers/retention.ts';

const FIGURES = 'onTime late overdue pending excused halted retries';
const NONE = { onTime: 0, late: 0, overdue: 0, pending: 0, excused: 0, halted: 0, retries: 0 };
const HALTED = { ...NONE, excused: 1, halted: 1 };

/** Each cohort's figures for 1 June. */
async function byCohort(ledger: TestLedger) {
  const { slo } = await ledger.gql(`{
    slo(job: "rewards", from: "${at('00:00')}", to: "${at('2026-06-02T00:00Z')}") {
      byCohort { edges { node { name ${FIGURES} } } } } }`);
  return Object.fromEntries(nodesOf(slo.byCohort).map(({ name, ...rest }: any) => [name, rest]));
}

describeLedger('the SLO of rolled-back cohorts', (open) => {
  const EXPECTED = {
    idle: HALTED,
    stopped: HALTED,
    fallback: HALTED,
    skipped: { ...NONE, excused: 1 },
    failed: { ...NONE, overdue: 1 },
    'timed-out': { ...NONE, overdue: 1 },
    redone: { ...NONE, late: 1, retries: 1 },
  };

  /** One window, in which every cohort is rolled back before its deadline. */
  async function withEveryCase() {
    const cohorts = Object.keys(EXPECTED);
    const ledger = await withRewards(open)({ cohorts, schedule: { cron: '0 12 1 6 *' } });
    const run = (cohort: string) => keyOf('12:00', cohort);
    const [stopped, fallback] = [{ attemptKey: newAttemptKey() }, { attemptKey: newAttemptKey() }];
    await ledger.advanceTo('12:00');
    await ledger.start(run('stopped'), stopped);
    await ledger.fail(run('failed'));
    await ledger.fail(run('redone'));
    await ledger.timeOut(run('timed-out'));
    await ledger.advanceTo('12:00:10');
    for (const cohort of cohorts) await ledger.rollBack('loot', cohort);

    expect(await ledger.renew(run('stopped'), stopped)).toMatchObject({ halted: true });
    await ledger.fail(run('stopped'), stopped);
    await ledger.start(run('fallback'), { ...fallback, hasFallback: true });
    await ledger.fail(run('fallback'), fallback);
    await ledger.skip(run('skipped'));
    expect((await byCohort(ledger)).failed).toEqual({ ...NONE, pending: 1 });

    await ledger.advanceTo('12:03');
    await ledger.resume('loot', 'redone');
    await ledger.complete(run('redone'));
    return ledger;
  }

  test('counts the work that a rollback stopped as halted, and an earlier failure as missed', async () => {
    const ledger = await withEveryCase();
    expect(await byCohort(ledger)).toEqual(EXPECTED);

    await ledger.advanceTo('2026-06-03T00:00Z');
    await rollUpAll(ledger);
    expect(await countRows(ledger, 'runs where set_aside')).toBe(0);
    expect(await byCohort(ledger)).toEqual(EXPECTED);
  });

  test('takes a halted run out of the rollups when its failure is reported late', async () => {
    const ledger = await withEveryCase();
    await ledger.advanceTo('2026-06-03T00:00Z');
    await rollUpAll(ledger);
    await ledger.fail(keyOf('12:00', 'idle'));
    const expected = { ...EXPECTED, idle: { ...NONE, overdue: 1 } };
    expect(await byCohort(ledger)).toEqual(expected);
    await rollUpAll(ledger);
    expect(await byCohort(ledger)).toEqual(expected);
  });

  test('keeps the halted runs after they are pruned', async () => {
    const ledger = await withRewards(open)({ schedule: { every: '1h' } });
    await ledger.rollBack('loot', 'a');
    for (let hours = 0; hours < 72; hours += 6) await ledger.advanceBy('6h');
    await pruneTo(ledger, 1);
    expect(await countRows(ledger, `runs where window_at < ${Date.parse(at('23:59'))}`)).toBe(0);
    expect(await byCohort(ledger)).toEqual({ a: { ...NONE, excused: 12, halted: 12 } });
  });
});

describeOnBothDatabases("the first release's rollups", (empty) => {
  const DAY = Date.parse('2026-01-01T00:00Z');
  const insertRun = (window: number, state: string) => `
    insert into runs (id, job, cohort, window_at, opens_at, deadline, policy_version, version, state,
      excuse, revision_pinned, attempt_count, refused_starts, applied_twice, decided)
    values ('old-${window}', 'rewards', 'b', ${window}, ${window}, ${window + 1000}, 1, 1, '${state}',
      'ROLLED_BACK', false, ${state === 'FAILED' ? 1 : 0}, 0, false, false);`;
  const HISTORY = `
    ${insertRun(DAY, 'FAILED')} ${insertRun(DAY + 1, 'SCHEDULED')} ${insertRun(DAY + 2, 'SCHEDULED')}
    insert into attempts (run_id, number, job, attempt_key, guarded, state, finished_at, recorded_at,
      error_code, lease, renewals)
    values ('old-${DAY}', 1, 'rewards', 'released-attempt', true, 'FAILED', ${DAY}, ${DAY}, 'BROKEN', 30000, 0);
    insert into tallies values ('rewards', '', 86400000, ${DAY}, '', 0, 0, 0, 3, 0, 0, 0, 0),
      ('rewards', '', 600000, ${DAY}, '', 0, 0, 0, 3, 0, 0, 0, 0),
      ('rewards', 'b', 86400000, ${DAY}, '', 0, 0, 0, 3, 0, 0, 0, 0);`;

  test('gain their halted runs, and agree with a count of the runs themselves', async () => {
    const now = Date.parse(at('12:26:10'));
    const ledger = await openTestLedger(await restoreRelease(await empty(), '0.1.0', HISTORY), {
      now,
    });
    const { db } = ledger.internals();
    const rollups = await db.sql<any>(
      'select halted, excused, overdue from tallies where starts_at = ?',
      [DAY],
    );
    expect(rollups.map((row) => Object.values(row).map(Number))).toEqual(Array(3).fill([2, 2, 1]));

    const range = { job: 'rewards', cohort: null, revision: null, from: 0, to: now };
    for (const by of ['job', 'cohort'] as const) {
      expect(await readRunCounts(db, range, by, now)).toEqual(await countRuns(db, range, by, now));
    }
  });
});
