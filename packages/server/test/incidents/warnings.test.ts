import { newAttemptKey } from '@runledger/test-support/api-client';
import { numbered } from '@runledger/test-support/api-helpers';
import { idOf, keyOf, signalOf, withRewards } from '@runledger/test-support/rollout';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { incidents, pause, register, watchUntil, withChat } from '../helpers/alerts.ts';
import { headlines, notices } from '../helpers/dependencies.ts';
import { activeHolds, defineInline, rulingsAt } from '../helpers/rules.ts';

const [OPENED, UPDATED, RESOLVED] = ['opened rewards', 'updated rewards', 'resolved rewards'];

/** The first cohort of the newest message. */
const lastCohort = async (ledger: TestLedger) => (await notices(ledger)).at(-1).cohorts[0];

/** Starts a run now, and completes it after the duration. */
async function work(ledger: TestLedger, run: any, duration: string) {
  const attemptKey = newAttemptKey();
  await ledger.start(run, { attemptKey });
  await ledger.advanceBy(duration);
  await ledger.complete(run, { attemptKey });
}

describeLedger('warnings', (open) => {
  async function openAtNoon(changes: object) {
    const ledger = await withChat(withRewards(open)({ lease: '1h', ...changes }));
    await ledger.advanceTo('12:00');
    return ledger;
  }

  describe('startWithin', () => {
    const openWatched = (changes: object = {}) => openAtNoon({ startWithin: '30s', ...changes });

    test('opens an incident once, holds nothing, and the start resolves it', async () => {
      const ledger = await openWatched();
      await ledger.advanceTo('12:00:29.999');
      expect(await headlines(ledger)).toEqual([]);
      await ledger.advanceTo('12:00:30');
      expect(await lastCohort(ledger)).toMatchObject({
        onlyWarnings: true,
        warnings: [{ kind: 'SLOW_START', window: at('12:00'), limit: '30s', ended: false }],
      });
      const { run } = await ledger.gql(`{ run(id: "${idOf('12:00')}") { incident { action } } }`);
      expect(run.incident).toEqual({ action: 'ALERT' });

      await ledger.restartAt('12:00:31');
      await ledger.advanceTo('12:01');
      await ledger.start(keyOf('12:00'));
      expect(await headlines(ledger)).toEqual([OPENED, RESOLVED]);
      expect(await activeHolds(ledger)).toEqual([]);
    });

    test('leaves nothing behind when its run is deleted', async () => {
      const ledger = await openWatched({ mode: 'SHADOW' });
      await ledger.advanceTo('12:00:30');
      const checks = () => ledger.internals().db.sql('select kind from run_checks');
      expect(await checks()).toEqual([{ kind: 'START' }]);
      await ledger.internals().write((tx) => tx.update('delete from runs', []));
      expect(await checks()).toEqual([]);
    });

    test('more cohorts than one transaction checks get one message', async () => {
      const ledger = await openWatched({ cohorts: numbered(1100) });
      for (const time of ['12:00:30', '12:01']) await ledger.advanceTo(time);
      expect(await notices(ledger)).toMatchObject([{ cohortCount: 1100 }]);
    });

    test.each<[string, (ledger: TestLedger) => Promise<unknown>]>([
      ['started', (ledger) => ledger.start(keyOf('12:00'))],
      ['reported only its success', (ledger) => ledger.complete(keyOf('12:00'))],
      ['was skipped', (ledger) => ledger.skip(keyOf('12:00'))],
      ['is paused', (ledger) => pause(ledger, 'rewards')],
      ['is halted', (ledger) => ledger.rollBack('loot', 'a')],
      ['could not reach the ledger', (ledger) => ledger.restartAt('12:00:40')],
    ])('says nothing of a run that %s', async (_, action) => {
      const ledger = await openWatched();
      await action(ledger);
      for (const time of ['12:00:45', '12:01:30']) await ledger.advanceTo(time);
      expect(await incidents(ledger)).toEqual([]);
    });

    test('the breach of the same run is announced at its deadline, also to a channel without updates', async () => {
      const ledger = await openWatched({ experiment: null });
      await register(ledger, { name: 'pager', routes: [{ types: ['incident.opened'] }] });
      for (const time of ['12:00:30', '12:02']) await watchUntil(ledger, time);
      expect(await lastCohort(ledger)).toMatchObject({ finding: 'NOT_STARTED', warnings: [] });
      expect(await headlines(ledger, 'pager')).toEqual([OPENED, OPENED]);

      // The job stays down, and then a start alone is no recovery.
      for (const time of ['12:05:30', '12:05:40']) await watchUntil(ledger, time);
      await ledger.start(keyOf('12:05'));
      expect(await headlines(ledger)).toEqual([OPENED, UPDATED]);
    });

    test('a failure of the same run is announced at once', async () => {
      const ledger = await openWatched();
      await ledger.advanceTo('12:00:30');
      await ledger.fail(keyOf('12:00'));
      expect(await headlines(ledger)).toEqual([OPENED, UPDATED]);
      expect(await lastCohort(ledger)).toMatchObject({ workFailing: true });
    });

    test('a late finish is announced although it had resolved the warning', async () => {
      const ledger = await openWatched({ experiment: null });
      for (const time of ['12:00:30', '12:03']) await ledger.advanceTo(time);
      await ledger.complete(keyOf('12:00'));
      await ledger.advanceBy('5s');
      await ledger.decide();
      expect(await headlines(ledger)).toEqual([OPENED, RESOLVED, OPENED, RESOLVED]);
      expect(await lastCohort(ledger)).toMatchObject({ finding: 'FINISHED_LATE' });
    });

    test('on a within schedule it counts from the due time, unless work is in progress', async () => {
      const ledger = await openWatched({ schedule: { within: '2m' }, cohorts: ['busy', 'idle'] });
      await ledger.start({ job: 'rewards', cohort: 'busy' });
      await ledger.advanceTo('12:01:29');
      expect(await headlines(ledger)).toEqual([]);
      await ledger.advanceTo('12:01:30');
      expect(await notices(ledger)).toMatchObject([{ cohorts: [{ cohort: 'idle' }] }]);
    });
  });

  describe('minDuration', () => {
    const openTimed = (changes: object = {}) => openAtNoon({ minDuration: '10s', ...changes });

    test('a fast success opens an incident and holds nothing, and one of normal length resolves it', async () => {
      const ledger = await openTimed();
      await work(ledger, keyOf('12:00'), '2s');
      expect((await lastCohort(ledger)).warnings).toMatchObject([
        { kind: 'TOO_FAST', duration: '2s', limit: '10s' },
      ]);
      expect(await signalOf(ledger)).toBe('ADVANCE');

      await watchUntil(ledger, '12:05');
      await work(ledger, keyOf('12:05'), '9s');
      await watchUntil(ledger, '12:10');
      expect(await headlines(ledger)).toEqual([OPENED]);
      await work(ledger, keyOf('12:10'), '10s');
      expect(await headlines(ledger)).toEqual([OPENED, RESOLVED]);
    });

    test('says nothing of an unknown duration, a quick repeat or a job in shadow mode', async () => {
      const ledger = await openTimed({ experiment: null });
      await ledger.complete(keyOf('12:00'));
      await work(ledger, keyOf('12:00'), '1s');
      await ledger.define({ name: 'rewards', mode: 'SHADOW' });
      await ledger.advanceTo('12:05');
      await work(ledger, keyOf('12:05'), '1s');
      expect(await incidents(ledger)).toEqual([]);
    });

    test('a fast success after a failure updates the incident and does not resolve it', async () => {
      const ledger = await openTimed();
      await ledger.fail(keyOf('12:00'));
      await work(ledger, keyOf('12:00'), '1s');
      await ledger.advanceBy('5s');
      expect(await headlines(ledger)).toEqual([OPENED, UPDATED]);
      expect(await lastCohort(ledger)).toMatchObject({ status: 'FAILING', workFailing: false });
    });

    test('a run that is both fast and late is announced as both', async () => {
      const ledger = await openTimed({ experiment: null });
      await ledger.advanceTo('12:03');
      await work(ledger, keyOf('12:00'), '1s');
      await ledger.decide();
      expect(await lastCohort(ledger)).toMatchObject({
        finding: 'FINISHED_LATE',
        warnings: [{ kind: 'TOO_FAST', ended: false }],
      });
    });
  });

  test('a name in after that stays unknown opens an incident, and the worker can correct it', async () => {
    const ledger = await withChat(open());
    const worker = await ledger.withKey('WORKER');
    const mail = { name: 'mail', schedule: { every: '10m' }, grace: '1m' };
    await defineInline(worker, { ...mail, after: ['snapshto'] });
    await defineInline(worker, { name: 'snapshot', grace: '1m' });
    const succeedAt = async (time: string) => {
      await ledger.advanceTo(time);
      await ledger.complete('mail');
    };
    await succeedAt('12:00');
    expect(await headlines(ledger)).toEqual([]);
    await succeedAt('12:10');
    expect((await lastCohort(ledger)).warnings).toMatchObject([{ names: ['snapshto'] }]);

    await defineInline(worker, { ...mail, after: ['snapshot'] });
    await succeedAt('12:20');
    expect(await headlines(ledger)).toEqual(['opened mail', 'resolved mail']);
  });

  describe('a fallback', () => {
    async function startFallback(ledger: TestLedger, time: string) {
      const attemptKey = newAttemptKey();
      const { status } = await ledger.start(keyOf(time), { attemptKey, hasFallback: true });
      expect(status).toBe('FALLBACK');
      return { attemptKey };
    }

    async function rolledBackByOperator(changes: object = {}) {
      const ledger = await openAtNoon(changes);
      await ledger.rollBack('loot', 'a');
      return ledger;
    }

    test('that fails is news in an open incident, and its success is no recovery of the work', async () => {
      const ledger = await openAtNoon({});
      await watchUntil(ledger, '12:02');
      await ledger.advanceTo('12:05');
      await ledger.fail(keyOf('12:05'), await startFallback(ledger, '12:05'));
      await ledger.advanceBy('5s');
      expect(await headlines(ledger)).toEqual([OPENED, UPDATED]);
      expect(await lastCohort(ledger)).toMatchObject({
        finding: 'NOT_STARTED',
        warnings: [{ kind: 'FALLBACK_FAILED', window: at('12:05'), errorCode: 'BROKEN' }],
      });

      await ledger.complete(keyOf('12:05'), await startFallback(ledger, '12:05'));
      await ledger.resume('loot', 'a');
      await ledger.advanceTo('12:10');
      expect(await incidents(ledger)).toMatchObject([{ failingCount: 1, resolvedAt: null }]);
      await ledger.complete(keyOf('12:10'));
      expect(await headlines(ledger)).toEqual([OPENED, UPDATED, RESOLVED]);
    });

    test('whose lease lapses opens an incident, which a later fallback resolves', async () => {
      const ledger = await rolledBackByOperator({ lease: '30s' });
      await startFallback(ledger, '12:00');
      await ledger.advanceTo('12:00:30');
      expect((await lastCohort(ledger)).warnings).toMatchObject([
        { state: 'UNCERTAIN', errorCode: 'LEASE_EXPIRED' },
      ]);
      await ledger.advanceTo('12:05');
      await ledger.complete(keyOf('12:05'), await startFallback(ledger, '12:05'));
      expect(await headlines(ledger)).toEqual([OPENED, RESOLVED]);
      expect(await signalOf(ledger)).toBe('ROLLBACK');
    });

    test('that will be retried is announced only if the retry does not come', async () => {
      const ledger = await rolledBackByOperator();
      const failAt = async (time: string) =>
        ledger.fail(keyOf(time), { ...(await startFallback(ledger, time)), willRetry: true });
      await failAt('12:00');
      await ledger.complete(keyOf('12:00'), await startFallback(ledger, '12:00'));
      await ledger.advanceTo('12:05');
      await failAt('12:05');
      await ledger.advanceTo('12:06:59');
      expect(await headlines(ledger)).toEqual([]);
      await ledger.advanceTo('12:07');
      expect((await lastCohort(ledger)).warnings).toMatchObject([{ window: at('12:05') }]);
    });

    test('that keeps failing with willRetry is announced all the same', async () => {
      const ledger = await rolledBackByOperator();
      for (const time of ['12:00', '12:01', '12:01:50']) {
        await ledger.advanceTo(time);
        const attempt = await startFallback(ledger, '12:00');
        await ledger.fail(keyOf('12:00'), { ...attempt, willRetry: true });
      }
      await ledger.advanceTo('12:02');
      expect(await headlines(ledger)).toEqual([OPENED]);
    });

    test('that is heard does not make the silence of every other job look isolated', async () => {
      const ledger = await withRewards(open)({ lease: '1h' });
      const schedule = { every: '5m' };
      for (const name of ['j1', 'j2', 'j3', 'j4']) {
        await ledger.define({ name, schedule, grace: '2m', experiment: name, cohorts: ['a'] });
      }
      await ledger.rollBack('loot', 'a');
      await ledger.advanceTo('12:00:30');
      await ledger.renew(keyOf('12:00'), await startFallback(ledger, '12:00'));
      expect(await rulingsAt(ledger, '12:02', 'j1')).toEqual(['a WIDESPREAD FREEZE']);
    });
  });
});
