import { numbered } from '@runledger/test-support/api-helpers';
import {
  defineRewards,
  idOf,
  keyOf,
  proposedDecisionFor,
  signalOf,
  withRewards,
} from '@runledger/test-support/rollout';
import { at, describeLedger } from '@runledger/test-support/test-ledger';
import { decisionOf, defineInline, endedAt, rulingsAt } from '../helpers/rules.ts';
import { FIRST, refusal } from '../helpers/sample-jobs.ts';

describeLedger('the wait for a report in flight', (open) => {
  async function withStartedRun(changes: object = {}) {
    const ledger = await withRewards(open)({ lease: '1h', ...changes });
    await ledger.advanceTo('12:00');
    await ledger.start('rewards', FIRST);
    return ledger;
  }

  test('a report that was sent before the deadline and arrives just after it causes no decision', async () => {
    const ledger = await withStartedRun();
    expect(await rulingsAt(ledger, '12:02:00.500')).toEqual([]);
    expect(await signalOf(ledger)).toBe('WAIT');
    await ledger.complete('rewards', { ...FIRST, ...endedAt(ledger, '12:01:59.500') });
    expect(await rulingsAt(ledger, '12:03')).toEqual([]);
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });

  test.each([
    [{}, '12:02:14.999', '12:02:15'],
    [{ lease: '30s' }, '12:02:14.999', '12:02:15'],
    [{ grace: '20s' }, '12:00:24.999', '12:00:25'],
  ])('with %j, a started run is not due at %s, and is at %s', async (changes, before, due) => {
    const ledger = await withStartedRun(changes);
    await ledger.advanceTo(before);
    expect(await ledger.due()).toMatchObject({ runs: [], nextDeadline: at(due) });
    expect(await ledger.record(await proposedDecisionFor(ledger, idOf('12:00')))).toEqual([
      'NOT_DUE',
    ]);
    expect(await rulingsAt(ledger, due)).toEqual(['a ISOLATED ROLLBACK']);
  });

  test.each(['renew', 'complete', 'fail'] as const)(
    'the wait ends when the worker is heard after the deadline, by %s',
    async (report) => {
      const ledger = await withStartedRun();
      await ledger.advanceTo('12:01:59');
      await ledger.renew('rewards', FIRST);
      expect(await rulingsAt(ledger, '12:02:01')).toEqual([]);
      await ledger[report]('rewards', FIRST);
      expect(await rulingsAt(ledger, '12:02:01')).toEqual(['a ISOLATED ROLLBACK']);
    },
  );
});

describeLedger('a breach of a window that opened before its definition', (open) => {
  test("a job's very first run, started just before its deadline, only alerts", async () => {
    const ledger = await open('12:01:58');
    const job = { name: 'rewards', schedule: { every: '5m' }, grace: '2m', experiment: 'loot' };
    await defineInline(ledger, job);
    await ledger.start('rewards');
    expect(await rulingsAt(ledger, '12:02:15')).toEqual(['default BEFORE_DEFINITION ALERT']);
    expect(await rulingsAt(ledger, '12:07')).toEqual(['default ISOLATED ROLLBACK']);
  });

  test("a new cohort's run for a window that was already open only alerts", async () => {
    const ledger = await withRewards(open)();
    await ledger.advanceTo('12:01');
    await ledger.complete(keyOf('12:00'));
    await ledger.define({ name: 'rewards', cohorts: ['a', 'b'] });
    await ledger.fail(keyOf('12:00', 'b'));
    expect(await rulingsAt(ledger, '12:02')).toEqual(['b BEFORE_DEFINITION ALERT']);
  });
});

describeLedger('a short outage early in a long grace', (open) => {
  async function restartAfterReport(report: (ledger: any) => object) {
    const ledger = await withRewards(open)({ schedule: { every: '3h' }, grace: '2h' });
    await ledger.advanceTo('12:00');
    await ledger.complete('rewards', report(ledger));
    await ledger.advanceTo('15:01');
    await ledger.restartAt('15:01:01');
    expect(await ledger.outages()).toHaveLength(1);
    return ledger;
  }

  test('it does not shield a dead worker that would have retried', async () => {
    const ledger = await restartAfterReport((each) => endedAt(each, '12:00'));
    expect(await rulingsAt(ledger, '17:00')).toEqual(['a ISOLATED ROLLBACK']);
    expect((await decisionOf(ledger, idOf('15:00'))).duringOutage).toBe(false);
  });

  test('it freezes a cohort whose last report carried no times', async () => {
    const ledger = await restartAfterReport(() => ({}));
    expect(await rulingsAt(ledger, '17:00')).toEqual(['a OUTAGE FREEZE']);
    expect((await decisionOf(ledger, idOf('15:00'))).duringOutage).toBe(true);
  });
});

describeLedger('one job with very many runs', (open) => {
  test('a definition that would owe too many runs a second is refused, with the limit', async () => {
    const ledger = await withRewards(open)({ cohorts: numbered(500), schedule: { every: '1s' } });
    const cohorts = numbered(501);
    for (const schedule of [{ every: '1s' }, { within: '1s' }, { cron: '* * 3 * * *' }]) {
      await expect(
        defineRewards(ledger, { name: 'noisy', cohorts, schedule }),
      ).rejects.toMatchObject(refusal('BAD_USER_INPUT', '501 runs a second', 'limit', '500'));
    }
    await expect(ledger.define({ name: 'rewards', cohorts })).rejects.toMatchObject({
      code: 'BAD_USER_INPUT',
    });
  });

  test('its older misses do not keep other jobs off the page of due runs', async () => {
    const ledger = await withRewards(open)({ cohorts: ['a', 'b', 'c', 'd'] });
    await defineRewards(ledger, { name: 'quiet', experiment: null });
    await defineRewards(ledger, { name: 'noisy', grace: '1m', cohorts: numbered(50) });
    await ledger.advanceTo('12:02');

    const { dueRuns } = await ledger.gql('{ dueRuns(first: 12) { runs { job { name } } } }');
    expect(dueRuns.runs.map(({ job }: any) => job.name)).toEqual([
      ...Array(8).fill('noisy'),
      'quiet',
      ...Array(3).fill('rewards'),
    ]);
  });
});
