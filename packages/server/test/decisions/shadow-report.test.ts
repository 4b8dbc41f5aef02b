import { defineRewards, keyOf, succeedAt } from '@runledger/test-support/rollout';
import { at, describeLedger } from '@runledger/test-support/test-ledger';
import { nodes, watchUntil } from '../helpers/alerts.ts';

describeLedger('the shadow report', (open) => {
  test('it counts what shadow mode would have done, by job and cohort', async () => {
    const ledger = await open();
    const settings = { mode: 'SHADOW', tolerance: 1, onWidespread: 'ROLLBACK' };
    await defineRewards(ledger, { ...settings, cohorts: ['a', 'b'] });
    await defineRewards(ledger, { name: 'enforced', experiment: 'other' });
    await succeedAt(ledger, '12:05', 'b');
    await watchUntil(ledger, '12:12');
    const page = async (args: string) =>
      (
        await ledger.gql(`{ shadowReport(${args}) { pageInfo { endCursor } edges { node {
          job cohort alerts freezes rollbacks firstRollbackWindow lastWindow } } } }`)
      ).shadowReport;

    const first = await page('first: 1');
    const common = { job: 'rewards', freezes: 0, lastWindow: at('12:10') };
    expect(nodes(first)).toEqual([
      { ...common, cohort: 'a', alerts: 1, rollbacks: 2, firstRollbackWindow: at('12:05') },
    ]);
    expect(nodes(await page(`after: "${first.pageInfo.endCursor}"`))).toEqual([
      { ...common, cohort: 'b', alerts: 2, rollbacks: 0, firstRollbackWindow: null },
    ]);
    expect(nodes(await page(`since: "${at('12:10')}"`))).toMatchObject([
      { alerts: 0, rollbacks: 1 },
      { alerts: 1 },
    ]);
    expect(nodes(await page('experiment: "other"'))).toEqual([]);
  });

  test('it counts by rule, and keeps withdrawn rollbacks apart from those that stand', async () => {
    const ledger = await open();
    await defineRewards(ledger, { mode: 'SHADOW', cohorts: ['a', 'control'] });
    for (const time of ['12:00', '12:05']) {
      await watchUntil(ledger, time);
      await succeedAt(ledger, time, 'control');
    }
    await watchUntil(ledger, '12:12');
    await ledger.complete(keyOf('12:00'), {
      times: { sentAt: at('12:12'), finishedAt: at('12:01') },
    });

    const { shadowReport } = await ledger.gql(`{ shadowReport { edges { node { cohort freezes
      rollbacks withdrawn withdrawnRollbacks firstRollbackWindow byRule { rule count withdrawn } } } } }`);
    expect(nodes(shadowReport)).toMatchObject([
      {
        ...{ cohort: 'a', rollbacks: 1, freezes: 1, withdrawn: 1, withdrawnRollbacks: 1 },
        firstRollbackWindow: at('12:05'),
        byRule: [
          { rule: 'WIDESPREAD', count: 1, withdrawn: 0 },
          { rule: 'ISOLATED', count: 2, withdrawn: 1 },
        ],
      },
      { cohort: 'control', withdrawn: 0, byRule: [{ rule: 'CONTROL', count: 1 }] },
    ]);
  });
});
