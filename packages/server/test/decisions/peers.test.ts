import { numbered } from '@runledger/test-support/api-helpers';
import { defineRewards, idOf, keyOf, signalOf, withRewards } from '@runledger/test-support/rollout';
import { describeLedger } from '@runledger/test-support/test-ledger';
import { messageTypes, withChat } from '../helpers/alerts.ts';
import { activeHolds, allSucceedAt, decisionOf, rulingsAt } from '../helpers/rules.ts';
import { withSweep } from '../helpers/within.ts';

describeLedger('the comparison of a breach with its peers', (open) => {
  const openRewards = withRewards(open);

  test('a scheduler that is dead for one window freezes every cohort until the next window', async () => {
    const cohorts = ['control', ...numbered(200)];
    const ledger = await withChat(openRewards({ cohorts }));
    await allSucceedAt(ledger, '12:00', cohorts);

    await ledger.advanceTo('12:07');
    expect(await ledger.decide()).toHaveLength(201);
    const holds = await activeHolds(ledger);
    expect(
      holds.filter(({ signal, clearsItself }) => signal === 'FREEZE' && clearsItself),
    ).toHaveLength(201);
    expect((await ledger.gate('loot', 'c00000')).reason).toMatch(
      /not started by its deadline\. Rule WIDESPREAD: the control missed this window too\.$/,
    );
    expect((await decisionOf(ledger, idOf('12:05', 'control'))).rule).toBe('CONTROL');
    expect(await messageTypes(ledger)).toEqual(['incident.opened']);

    await allSucceedAt(ledger, '12:10', cohorts);
    expect((await ledger.gate('loot')).signal).toBe('ADVANCE');
    expect(await messageTypes(ledger)).toEqual(['incident.opened', 'incident.resolved']);
  });

  test('a failure that the control shares freezes, and the next that it does not share rolls back', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'control'] });
    await ledger.advanceTo('12:00');
    for (const cohort of ['a', 'control']) await ledger.fail(keyOf('12:00', cohort));
    expect(await rulingsAt(ledger, '12:02')).toEqual([
      'a WIDESPREAD FREEZE',
      'control CONTROL FREEZE',
    ]);

    await allSucceedAt(ledger, '12:05', ['control']);
    expect(await rulingsAt(ledger, '12:07')).toEqual(['a ISOLATED ROLLBACK']);
    expect([await signalOf(ledger), await signalOf(ledger, 'control')]).toEqual([
      'ROLLBACK',
      'ADVANCE',
    ]);
  });

  test('a worker that dies after the control freezes the rest once, and a second time rolls them back', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b', 'c', 'control'] });
    await allSucceedAt(ledger, '12:00', ['control']);
    expect(await rulingsAt(ledger, '12:02')).toEqual(
      ['a', 'b', 'c'].map((each) => `${each} WIDESPREAD FREEZE`),
    );
    expect((await decisionOf(ledger, idOf('12:00'))).explanation).toBe(
      'the control was on time, but 3 of 4 cohorts never started',
    );
    await allSucceedAt(ledger, '12:05', ['control']);
    expect(await rulingsAt(ledger, '12:07')).toEqual(
      ['a', 'b', 'c'].map((each) => `${each} ISOLATED ROLLBACK`),
    );
  });

  test('a control that was already dead shields nobody', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'control'] });
    for (const time of ['12:00', '12:05']) await allSucceedAt(ledger, time, ['a']);
    expect(await rulingsAt(ledger, '12:12')).toContain('a ISOLATED ROLLBACK');
  });

  test('a scheduler that dies after the treatment and before the control rolls nothing back', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'control'] });
    await allSucceedAt(ledger, '12:00', ['a']);
    expect(await rulingsAt(ledger, '12:02')).toEqual(['control CONTROL FREEZE']);
    expect(await rulingsAt(ledger, '12:07')).toContain('a WIDESPREAD FREEZE');
  });

  test('a control that has been on time since it was in trouble is a peer again', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'control'], tolerance: 1 });
    for (const time of ['12:00', '12:05']) await allSucceedAt(ledger, time, ['a']);
    await allSucceedAt(ledger, '12:10', ['control']);
    await rulingsAt(ledger, '12:12');
    expect(await rulingsAt(ledger, '12:17')).toContain('a WIDESPREAD FREEZE');
  });

  test('a control that skipped is no peer', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'control'] });
    await ledger.advanceTo('12:00');
    await ledger.skip(keyOf('12:00', 'control'));
    expect(await rulingsAt(ledger, '12:02')).toEqual(['a ISOLATED ROLLBACK']);
  });

  test('without a control, shared silence freezes and reported failures roll back', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b'] });
    expect(await rulingsAt(ledger, '12:02')).toEqual([
      'a WIDESPREAD FREEZE',
      'b WIDESPREAD FREEZE',
    ]);
    await ledger.advanceTo('12:05');
    for (const cohort of ['a', 'b']) await ledger.fail(keyOf('12:05', cohort));
    expect(await rulingsAt(ledger, '12:07')).toEqual([
      'a ISOLATED ROLLBACK',
      'b ISOLATED ROLLBACK',
    ]);
  });

  test('cohorts that all finish a little late are treated like those that are still running', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b'] });
    await ledger.advanceTo('12:02:03');
    for (const cohort of ['a', 'b']) await ledger.complete(keyOf('12:00', cohort));
    expect(await rulingsAt(ledger, '12:02:03')).toEqual([
      'a WIDESPREAD FREEZE',
      'b WIDESPREAD FREEZE',
    ]);
  });

  test('onWidespread ROLLBACK rolls back every treatment, but not the control', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'control'], onWidespread: 'ROLLBACK' });
    expect(await rulingsAt(ledger, '12:02')).toEqual([
      'a WIDESPREAD ROLLBACK',
      'control CONTROL FREEZE',
    ]);
  });

  describe('for a job with one cohort', () => {
    async function withOtherJobs(count: number, changes: object = {}) {
      const ledger = await openRewards();
      const jobs = numbered(count, 'other');
      for (const name of jobs) await defineRewards(ledger, { name, experiment: null, ...changes });
      return { ledger, jobs };
    }

    test.each([
      [3, {}, 'a WIDESPREAD FREEZE'],
      [3, { grace: '1h' }, 'a WIDESPREAD FREEZE'],
      [2, {}, 'a ISOLATED ROLLBACK'],
      [3, { schedule: { cron: '2 * * * *' } }, 'a ISOLATED ROLLBACK'],
    ])('%i other silent jobs with %j give %s', async (count, changes, ruling) => {
      const { ledger } = await withOtherJobs(count, changes);
      expect(await rulingsAt(ledger, '12:02', 'rewards')).toEqual([ruling]);
    });

    test('it freezes if every worker went silent just after starting', async () => {
      const { ledger, jobs } = await withOtherJobs(3);
      await ledger.advanceTo('12:00');
      for (const job of ['rewards', ...jobs]) {
        await ledger.start(job);
        await ledger.advanceBy('1s');
      }
      expect(await rulingsAt(ledger, '12:02:15', 'rewards')).toEqual(['a WIDESPREAD FREEZE']);
    });

    test('it rolls back if a worker was heard after the other jobs fell due', async () => {
      const { ledger } = await withOtherJobs(3, { grace: '1m' });
      await defineRewards(ledger, { name: 'healthy', experiment: null });
      await ledger.advanceTo('12:01:30');
      await ledger.complete('healthy');
      expect(await rulingsAt(ledger, '12:02', 'rewards')).toEqual(['a ISOLATED ROLLBACK']);
    });

    test('workers that return before a delayed decision do not turn it into a rollback', async () => {
      const { ledger } = await withOtherJobs(3);
      await ledger.advanceTo('12:05');
      await ledger.complete('other00000');
      expect(await rulingsAt(ledger, '12:05', 'rewards')).toEqual(['a WIDESPREAD FREEZE']);
    });

    test('jobs that were already dead shield nobody', async () => {
      const { ledger } = await withOtherJobs(3);
      for (const time of ['12:00', '12:05']) await allSucceedAt(ledger, time, ['a']);
      expect(await rulingsAt(ledger, '12:12', 'rewards')).toContain('a ISOLATED ROLLBACK');
    });

    test("a dead treatment's other jobs do not shield it while the control is heard", async () => {
      const { ledger } = await withOtherJobs(3, { experiment: 'loot' });
      await defineRewards(ledger, { name: 'old', cohorts: ['control'] });
      await ledger.advanceTo('12:00:01');
      await ledger.complete('old');
      expect(await rulingsAt(ledger, '12:02', 'rewards')).toEqual(['a ISOLATED ROLLBACK']);
    });

    test.each([
      ['2m', false, 'a WIDESPREAD FREEZE'],
      ['1h', false, 'a WIDESPREAD FREEZE'],
      ['2m', true, 'a ISOLATED ROLLBACK'],
    ])(
      'with the control in another job, a grace of %s and on time %s, it gives %s',
      async (grace, isOnTime, ruling) => {
        const { ledger } = await withOtherJobs(1);
        await defineRewards(ledger, { name: 'old', cohorts: ['control'], grace });
        await ledger.advanceTo('12:01');
        await ledger.complete('other00000');
        if (isOnTime) await ledger.complete('old');
        expect(await rulingsAt(ledger, '12:02', 'rewards')).toEqual([ruling]);
      },
    );
  });

  describe('on a within schedule', () => {
    const openSweep = () => withSweep(open, { cohorts: ['a', 'control'] });
    async function sweepAt(ledger: any, time: string, cohort: string) {
      await ledger.advanceTo(time);
      await ledger.complete({ job: 'sweep', cohort });
    }

    test('a dead scheduler freezes, although the control falls due later', async () => {
      const ledger = await openSweep();
      await sweepAt(ledger, '12:10', 'a');
      await sweepAt(ledger, '12:20', 'control');
      expect(await rulingsAt(ledger, '13:15')).toEqual(['a WIDESPREAD FREEZE']);
      expect(await rulingsAt(ledger, '14:15')).toEqual([
        'control CONTROL FREEZE',
        'a WIDESPREAD FREEZE',
      ]);

      await sweepAt(ledger, '14:16', 'control');
      for (const time of ['14:17', '14:30']) await sweepAt(ledger, time, 'a');
      await sweepAt(ledger, '14:31', 'control');
      expect(await activeHolds(ledger)).toEqual([]);
    });

    test('a treatment that alone is dead rolls back once the control has succeeded since', async () => {
      const ledger = await openSweep();
      await sweepAt(ledger, '12:10', 'a');
      await sweepAt(ledger, '12:40', 'control');
      expect(await rulingsAt(ledger, '13:15')).toEqual(['a WIDESPREAD FREEZE']);
      await sweepAt(ledger, '13:40', 'control');
      expect(await rulingsAt(ledger, '14:15')).toEqual(['a ISOLATED ROLLBACK']);
    });

    test('a control that was already dead shields nobody', async () => {
      const ledger = await openSweep();
      for (const time of ['12:50', '13:40']) await sweepAt(ledger, time, 'a');
      expect(await rulingsAt(ledger, '14:45')).toContain('a ISOLATED ROLLBACK');
    });

    test('a control that missed the previous window and recovers just before this deadline is in trouble', async () => {
      const ledger = await openSweep();
      await sweepAt(ledger, '12:10', 'control');
      await sweepAt(ledger, '12:11', 'a');
      await rulingsAt(ledger, '13:16');
      await sweepAt(ledger, '14:14', 'control');
      expect(await rulingsAt(ledger, '14:16')).toEqual(['a WIDESPREAD FREEZE']);
    });

    test('a control that has only just recovered still shows that the trouble was shared', async () => {
      const ledger = await openSweep();
      await sweepAt(ledger, '12:10', 'control');
      await sweepAt(ledger, '12:20', 'a');
      await rulingsAt(ledger, '13:15');
      await sweepAt(ledger, '13:24:59', 'control');
      expect(await rulingsAt(ledger, '13:25')).toEqual(['a WIDESPREAD FREEZE']);
    });
  });
});
