import {
  actionsAt,
  idOf,
  proposedDecisionFor,
  signalOf,
  succeedAt,
  withRewards,
} from '@runledger/test-support/rollout';
import { describeLedger } from '@runledger/test-support/test-ledger';

describeLedger('settings that soften the response to a breach', (open) => {
  const openRewards = withRewards(open);

  test('onBreach FREEZE freezes instead of rolling back, and only a resume ends the freeze', async () => {
    const ledger = await openRewards({ onBreach: 'FREEZE' });
    await ledger.advanceTo('12:02');
    expect(await ledger.record(await proposedDecisionFor(ledger, idOf('12:00')))).toEqual([
      'RECORDED',
    ]);
    expect((await ledger.run(idOf('12:00'))).decision.action).toBe('FREEZE');

    await succeedAt(ledger, '12:05');
    expect(await signalOf(ledger)).toBe('FREEZE');
    expect((await ledger.resume('loot', 'a')).signal).toBe('ADVANCE');
  });

  test('onBreach ALERT holds no cohort, even after an outage', async () => {
    const ledger = await openRewards({ onBreach: 'ALERT' });
    await ledger.restartAt('12:01');
    expect(await actionsAt(ledger, '12:07')).toEqual(['ALERT', 'ALERT']);
    expect(await signalOf(ledger)).toBe('WAIT');
  });

  test('tolerance allows that many breaches in a row, and a run on time resets the count', async () => {
    const ledger = await openRewards({ tolerance: 2 });
    await ledger.advanceTo('12:02');
    expect(await ledger.record(await proposedDecisionFor(ledger, idOf('12:00')))).toEqual([
      'RECORDED',
    ]);
    expect((await ledger.run(idOf('12:00'))).decision.action).toBe('ALERT');
    expect(await actionsAt(ledger, '12:07')).toEqual(['ALERT']);
    await succeedAt(ledger, '12:10');

    expect(await actionsAt(ledger, '12:27')).toEqual(['ALERT', 'ALERT', 'ROLLBACK']);
    const tolerated = (await ledger.runs()).map(({ decision }) => decision?.tolerated);
    expect(tolerated).toEqual([true, true, undefined, true, true, false]);
  });

  test('neither a skipped run nor silence in an outage uses up tolerance, and a resume restores it', async () => {
    const ledger = await openRewards({ tolerance: 1 });
    await ledger.restartAt('12:03');
    await ledger.advanceTo('12:05');
    await ledger.skip('rewards');
    expect(await actionsAt(ledger, '12:12')).toEqual(['ALERT', 'ALERT']);
    expect(await actionsAt(ledger, '12:17')).toEqual(['ROLLBACK']);

    await ledger.resume('loot', 'a');
    expect(await actionsAt(ledger, '12:27')).toEqual(['ALERT', 'ROLLBACK']);
  });

  test('a dead job with an outage in every window is frozen, once its tolerance is used up', async () => {
    const ledger = await openRewards({ tolerance: 1 });
    await ledger.restartAt('12:01');
    expect(await actionsAt(ledger, '12:04')).toEqual(['ALERT']);
    expect(await signalOf(ledger)).toBe('WAIT');

    await ledger.restartAt('12:06');
    expect(await actionsAt(ledger, '12:09')).toEqual(['FREEZE']);
    expect(await ledger.events()).toContainEqual(
      expect.objectContaining({ type: 'INCIDENT_OPENED' }),
    );
    expect(await actionsAt(ledger, '12:17')).toEqual(['ALERT', 'ROLLBACK']);
  });

  test('shadow mode records what it would do, and halts and excuses nothing', async () => {
    const ledger = await openRewards({ mode: 'SHADOW', grace: '7m' });
    expect(await actionsAt(ledger, '12:07')).toEqual(['ROLLBACK']);
    expect(await ledger.runs()).toMatchObject([
      { decision: { action: 'ROLLBACK', enforced: false } },
      { health: 'PENDING' },
    ]);
    expect(await signalOf(ledger)).toBe('WAIT');
    expect((await ledger.start('rewards')).status).toBe('STARTED');
  });

  test('a switch to ENFORCE spares the windows that opened in shadow mode', async () => {
    const ledger = await openRewards({ mode: 'SHADOW' });
    await ledger.advanceTo('12:01');
    await ledger.define({ name: 'rewards', mode: 'ENFORCE' });
    await actionsAt(ledger, '12:02');
    expect(await signalOf(ledger)).toBe('WAIT');
    await actionsAt(ledger, '12:07');
    expect(await signalOf(ledger)).toBe('ROLLBACK');
  });

  test.each(['freeze', 'rollBack'] as const)(
    'after a manual %s, loosening requires an admin key and a reason, and tightening does not',
    async (command) => {
      const ledger = await openRewards({ cohorts: ['a', 'b'] });
      const worker = await ledger.withKey('WORKER');
      await ledger[command]('loot', 'a');

      for (const change of [
        { grace: '3m' },
        { onBreach: 'FREEZE' },
        { onWidespread: 'ALERT' },
        { control: 'a' },
        { schedule: { every: '3650d' } },
        { schedule: { cron: '*/10 * * * *' } },
        { schedule: { within: '6m' } },
        { tolerance: 1 },
        { mode: 'SHADOW' },
        { experiment: 'other' },
        { experiment: null },
        { cohorts: ['b'] },
      ]) {
        const input = { name: 'rewards', ...change };
        await expect(worker.define({ ...input, reason: 'Please.' })).rejects.toMatchObject({
          code: 'FORBIDDEN',
        });
        await expect(ledger.define(input)).rejects.toMatchObject({ code: 'BAD_USER_INPUT' });
      }
      const tightened = { name: 'rewards', grace: '1m', schedule: { cron: '2-59/5 * * * *' } };
      expect((await worker.define(tightened)).version).toBe(2);
      const loosened = { name: 'rewards', grace: '3m', reason: 'The export has grown.' };
      expect((await ledger.define(loosened)).version).toBe(3);

      await ledger.resume('loot', 'a');
      expect((await worker.define({ name: 'rewards', grace: '4m' })).version).toBe(4);
    },
  );
});
