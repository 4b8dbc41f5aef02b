import { newAttemptKey } from '@runledger/test-support/api-client';
import {
  actionsAt,
  defineRewards,
  idOf,
  keyOf,
  proposedDecisionFor,
  signalOf,
  succeedAt,
  withRewards,
} from '@runledger/test-support/rollout';
import { at, describeLedger } from '@runledger/test-support/test-ledger';

describeLedger('rollbacks and resumes', (open) => {
  const openRewards = withRewards(open);

  test('a rollback halts its cohort in every job of the experiment, and nothing else', async () => {
    const ledger = await openRewards();
    await defineRewards(ledger, { name: 'mail', cohorts: ['a', 'b'], grace: '4m', lease: '1h' });
    await defineRewards(ledger, { name: 'shop', experiment: 'prices', grace: '4m' });
    await ledger.advanceTo('12:00');
    const attemptKey = newAttemptKey();
    await ledger.start(keyOf('12:00', 'a', 'mail'), { attemptKey });
    expect(await actionsAt(ledger, '12:02')).toEqual(['ROLLBACK']);

    expect((await ledger.renew(keyOf('12:00', 'a', 'mail'), { attemptKey })).halted).toBe(true);
    expect((await ledger.start(keyOf('12:00', 'a', 'mail'))).status).toBe('HALTED');
    expect((await ledger.start(keyOf('12:00', 'b', 'mail'))).status).toBe('STARTED');
    expect((await ledger.start('shop')).status).toBe('STARTED');
    const healths = (await ledger.runs({ cohort: 'a' })).map(({ id, health }) => [id, health]);
    expect(Object.fromEntries(healths)).toEqual({
      [idOf('12:00')]: 'OVERDUE',
      [idOf('12:00', 'a', 'mail')]: 'EXCUSED',
      [idOf('12:00', 'a', 'shop')]: 'PENDING',
    });
  });

  test('a rollback outlasts runs on time, a restart, and removing its cohort and adding it again', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b'] });
    await succeedAt(ledger, '12:00', 'b');
    await actionsAt(ledger, '12:02');
    await succeedAt(ledger, '12:05');
    await ledger.restartAt('12:05:01');

    await ledger.define({ name: 'rewards', cohorts: ['b'], reason: 'It is broken.' });
    expect((await ledger.gate('loot')).signal).toBe('ADVANCE');
    await ledger.define({ name: 'rewards', cohorts: ['a', 'b'] });
    expect(await signalOf(ledger)).toBe('ROLLBACK');
    await expect(ledger.resume('loot', 'a', ' ')).rejects.toMatchObject({ code: 'BAD_USER_INPUT' });
    expect((await ledger.resume('loot', 'a')).signal).toBe('ADVANCE');
  });

  test('the windows that a rollback overlapped cause no second one after the resume', async () => {
    const ledger = await openRewards({ grace: '7m' });
    expect(await actionsAt(ledger, '12:07')).toEqual(['ROLLBACK']);
    await ledger.moveClockTo('12:11');
    await ledger.resume('loot', 'a');

    expect(await actionsAt(ledger, '12:21:59.999')).toEqual([]);
    expect(await ledger.runs()).toMatchObject([
      { health: 'OVERDUE' },
      { health: 'EXCUSED', state: 'SKIPPED' },
      { health: 'EXCUSED', state: 'SKIPPED' },
      { health: 'PENDING' },
      { health: 'PENDING' },
    ]);
    await ledger.advanceTo('12:22');
    expect(await ledger.decide()).toEqual([`${idOf('12:15')} NOT_STARTED ROLLBACK`]);
  });

  test('a breach from before the resume only alerts, even if its rollback was already on the way', async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:07');
    const second = await proposedDecisionFor(ledger, idOf('12:05'));
    await ledger.record(await proposedDecisionFor(ledger, idOf('12:00')));
    await ledger.resume('loot', 'a');

    expect(await ledger.record(second)).toEqual(['RECORDED']);
    expect((await ledger.run(idOf('12:05'))).decision.action).toBe('ALERT');
    expect(await signalOf(ledger)).toBe('WAIT');
  });

  test('a resume makes future runs owed again, except those whose workers were halted', async () => {
    const cohorts = ['announced', 'interrupted', 'refused'];
    const ledger = await openRewards({ cohorts });
    await ledger.advanceTo('11:59:40');
    const attemptKey = newAttemptKey();
    await ledger.expect(keyOf('12:00', 'announced'));
    await ledger.start(keyOf('12:00', 'interrupted'), { attemptKey });
    for (const cohort of cohorts) await ledger.rollBack('loot', cohort);
    await ledger.fail(keyOf('12:00', 'interrupted'), { attemptKey, errorCode: 'HALTED' });
    await ledger.start(keyOf('12:00', 'refused'));
    for (const cohort of cohorts) await ledger.resume('loot', cohort);
    await ledger.define({ name: 'rewards', revision: 'mended' });

    await ledger.advanceTo('12:02');
    expect(await ledger.decide()).toEqual([`${idOf('12:00', 'announced')} NOT_STARTED ROLLBACK`]);
  });

  test('a manual rollback is in the audit trail even if the cohort was already rolled back', async () => {
    const ledger = await openRewards();
    await actionsAt(ledger, '12:02');
    await ledger.rollBack('loot', 'a', 'Keep it off until Monday.');

    expect(await ledger.events({ types: ['COHORT_ROLLED_BACK'] })).toMatchObject([
      { reason: null },
      { actor: 'admin', reason: 'Keep it off until Monday.' },
    ]);
  });

  test('an outage does not freeze an experiment that the job has left, as no run could clear the freeze', async () => {
    const ledger = await openRewards();
    await defineRewards(ledger, { name: 'mail', grace: '1h' });
    await ledger.restartAt('12:03');
    await ledger.define({ name: 'rewards', experiment: 'prices' });

    expect(await ledger.decide()).toEqual([`${idOf('12:00')} NOT_STARTED FREEZE`]);
    expect(await signalOf(ledger)).toBe('WAIT');
  });

  test('resuming a cohort that is not held does not prevent a later rollback', async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:01');
    await ledger.resume('loot', 'a');
    expect(await actionsAt(ledger, '12:02')).toEqual(['ROLLBACK']);
  });

  test("an operator's freeze lets workers run, yields to a rollback, and one resume ends both", async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:00');
    await ledger.freeze('loot', 'a', 'Revenue dipped.');
    expect((await ledger.start('rewards')).status).toBe('STARTED');
    await ledger.complete('rewards');
    expect(await ledger.gate('loot', 'a')).toEqual({ signal: 'FREEZE', reason: 'Revenue dipped.' });

    expect(await actionsAt(ledger, '12:07')).toEqual(['ROLLBACK']);
    expect(await signalOf(ledger)).toBe('ROLLBACK');
    expect((await ledger.resume('loot', 'a', 'Mended.')).signal).toBe('WAIT');
    expect(await ledger.events({ types: ['COHORT_RESUMED'] })).toMatchObject([
      { at: at('12:07'), cohort: 'a', actor: 'admin', reason: 'Mended.' },
    ]);
  });

  test('an experiment lists its jobs, and its cohorts with their signals, holds and resumes', async () => {
    const ledger = await openRewards({ cohorts: ['b', 'a'] });
    await defineRewards(ledger, { name: 'mail', cohorts: ['b', 'c'], grace: '4m' });
    await defineRewards(ledger, { name: 'shop', experiment: 'prices', grace: '4m' });
    await ledger.freeze('loot', 'c');
    await ledger.resume('loot', 'c');
    await succeedAt(ledger, '12:00', 'b');
    await ledger.complete(keyOf('12:00', 'b', 'mail'));
    await actionsAt(ledger, '12:02');

    const answer = await ledger.gql(`{
      experiments { edges { node { name } } }
      unknown: experiment(name: "unknown") { name }
      experiment(name: "loot") {
        gate { signal }
        jobs { edges { node { name } } }
        cohorts { edges { node {
          name resumedAt gate { signal } holds { signal since clearsItself run { id } } } } } } }`);
    const nodes = ({ edges }: any) => edges.map(({ node }: any) => node);
    expect(nodes(answer.experiments)).toEqual([{ name: 'loot' }, { name: 'prices' }]);
    expect(answer).toMatchObject({ unknown: null, experiment: { gate: { signal: 'ROLLBACK' } } });
    expect(nodes(answer.experiment.jobs)).toEqual([{ name: 'mail' }, { name: 'rewards' }]);
    const hold = { since: at('12:02'), clearsItself: false, run: { id: idOf('12:00') } };
    expect(nodes(answer.experiment.cohorts)).toMatchObject([
      { name: 'a', resumedAt: null, gate: { signal: 'ROLLBACK' }, holds: [hold] },
      { name: 'b', resumedAt: null, gate: { signal: 'ADVANCE' }, holds: [] },
      { name: 'c', resumedAt: at('11:59'), gate: { signal: 'WAIT' }, holds: [] },
    ]);
  });
});
