import {
  actionsAt,
  keyOf,
  signalOf,
  succeedAt,
  withRewards,
} from '@runledger/test-support/rollout';
import { at, describeLedger } from '@runledger/test-support/test-ledger';

describeLedger('bake time', (open) => {
  const withJob = (changes: object) => withRewards(open)({ startsAt: at('12:05'), ...changes });

  it('needs `advanceAfter` on-time runs in a row, and a skip does not break the row', async () => {
    const ledger = await withJob({ advanceAfter: 3, onBreach: 'ALERT' });
    await succeedAt(ledger, '12:05');
    await actionsAt(ledger, '12:12');
    await succeedAt(ledger, '12:15');
    await succeedAt(ledger, '12:20');
    expect(await ledger.gate('loot', 'a')).toEqual({
      signal: 'WAIT',
      reason: 'rewards has 2 of the 3 on-time runs in a row that a needs.',
    });

    await ledger.advanceTo('12:25');
    await ledger.skip(keyOf('12:25'));
    await succeedAt(ledger, '12:30');
    expect((await ledger.gate('loot')).signal).toBe('ADVANCE');
  });

  it('starts again with a new revision', async () => {
    const ledger = await withJob({ advanceAfter: 2 });
    const signals = [];
    for (const [time, revision] of Object.entries({
      '12:05': 'v1',
      '12:10': 'v1',
      '12:15': 'v2',
      '12:20': 'v2',
    })) {
      await ledger.advanceTo(time);
      await ledger.complete(keyOf(time), { revision });
      signals.push(await signalOf(ledger));
    }
    expect(signals).toEqual(['WAIT', 'ADVANCE', 'WAIT', 'ADVANCE']);
  });

  it('does not wait for a cohort that only skips after a miss that it shared', async () => {
    const ledger = await withJob({ cohorts: ['control', 'empty', 'full'] });
    expect(await actionsAt(ledger, '12:07')).toEqual(['FREEZE', 'FREEZE', 'FREEZE']);
    for (const cohort of ['control', 'full']) await succeedAt(ledger, '12:10', cohort);
    expect((await ledger.gate('loot')).signal).toBe('FREEZE');

    await ledger.skip(keyOf('12:10', 'empty'));
    expect((await ledger.gate('loot')).signal).toBe('ADVANCE');
  });

  it('lets the other treatments decide for a cohort that has only ever skipped', async () => {
    const ledger = await withJob({ cohorts: ['control', 'empty', 'full'] });
    await succeedAt(ledger, '12:05', 'control');
    for (const cohort of ['empty', 'full']) await ledger.skip(keyOf('12:05', cohort));
    const onlySkipped = {
      signal: 'WAIT',
      reason: 'rewards has only ever skipped its runs for empty.',
    };
    expect(await ledger.gate('loot')).toEqual(onlySkipped);

    await succeedAt(ledger, '12:10', 'full');
    expect((await ledger.gate('loot')).signal).toBe('ADVANCE');
    expect(await ledger.gate('loot', 'empty')).toEqual(onlySkipped);

    await ledger.fail(keyOf('12:10', 'empty'));
    expect((await ledger.gate('loot')).signal).toBe('WAIT');
  });
});
