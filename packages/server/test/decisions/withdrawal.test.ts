import { defineRewards, idOf, keyOf, signalOf, withRewards } from '@runledger/test-support/rollout';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import {
  acknowledge,
  incidents,
  messages,
  messageTypes,
  register,
  withChat,
} from '../helpers/alerts.ts';
import {
  activeHolds,
  allSucceedAt,
  decisionOf,
  defineInline,
  endedAt,
  rulingsAt,
} from '../helpers/rules.ts';
import { FIRST, SECOND } from '../helpers/sample-jobs.ts';
import { withSweep } from '../helpers/within.ts';

const [OPENED, UPDATED, RESOLVED] = ['opened', 'updated', 'resolved'].map(
  (each) => `incident.${each}`,
);

/** Delivers, now, the report of work that was done half a minute after its window. */
const deliverSuccess = (ledger: TestLedger, window: string, cohort = 'a', job = 'rewards') =>
  ledger.complete(keyOf(window, cohort, job), endedAt(ledger, `${window}:30`));

const lastMessageCohorts = async (ledger: TestLedger) =>
  (
    await ledger.gql(`{ deliveries(filter: { channel: "chat" }, first: 1) { edges { node {
      notification { incident { cohorts { rule explanation withdrawalReason } } } } } } }`)
  ).deliveries.edges[0].node.notification.incident.cohorts;

describeLedger('withdrawal', (open) => {
  const openRewards = withRewards(open);

  async function withRollback(changes: object = {}) {
    const ledger = await withChat(openRewards(changes));
    expect(await rulingsAt(ledger, '12:02')).toEqual(['a ISOLATED ROLLBACK']);
    await ledger.advanceTo('12:03');
    return ledger;
  }

  test('a late report of work that was on time ends the rollback, with events and a message', async () => {
    const ledger = await withRollback();
    await register(ledger, { name: 'flags', routes: [{ types: ['cohort.resumed'] }] });
    await deliverSuccess(ledger, '12:00');

    const withdrawalReason = 'The run proved to have been on time.';
    const reason = `The rollback was withdrawn. ${withdrawalReason}`;
    expect(await signalOf(ledger)).toBe('ADVANCE');
    expect(await decisionOf(ledger, idOf('12:00'))).toMatchObject({
      ...{ action: 'ROLLBACK', rule: 'ISOLATED', withdrawnAt: at('12:03'), withdrawalReason },
    });
    expect(await ledger.events({ types: ['DECISION_WITHDRAWN', 'COHORT_CLEARED'] })).toMatchObject([
      { type: 'DECISION_WITHDRAWN', reason: withdrawalReason },
      { type: 'COHORT_CLEARED', reason },
    ]);
    await ledger.advanceTo('12:04');
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED]);
    expect(await lastMessageCohorts(ledger)).toMatchObject([
      { rule: 'ISOLATED', withdrawalReason },
    ]);
    expect(await messages(ledger, 'flags')).toMatchObject([{ cohort: { reason } }]);

    expect(await rulingsAt(ledger, '12:07')).toEqual(['a ISOLATED ROLLBACK']);
  });

  test('resolving an uncertain run as committed in time ends the rollback', async () => {
    const ledger = await openRewards();
    await ledger.advanceTo('12:00');
    await ledger.timeOut('rewards');
    await rulingsAt(ledger, '12:03');
    const resolution = { committed: true, finishedAt: at('12:01'), reason: 'The rows are there.' };
    await ledger.resolve({ id: idOf('12:00'), ...resolution });
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });

  test.each([
    ['a success after the deadline', 'complete', '12:02:01', FIRST, 'ROLLBACK'],
    ['a skip after the deadline', 'skip', '12:02:01', FIRST, 'ROLLBACK'],
    ['a skip without an attempt', 'skip', '12:01', { attemptKey: undefined }, 'ROLLBACK'],
    ['a skip before the deadline', 'skip', '12:01', FIRST, 'WAIT'],
  ] as const)('after %s, the gate is as it should be', async (_, report, time, attempt, signal) => {
    const ledger = await withRollback();
    await ledger[report](keyOf('12:00'), { ...attempt, ...endedAt(ledger, time) });
    expect(await signalOf(ledger)).toBe(signal);
  });

  test('a hold ends only with the last of its decisions, in any job', async () => {
    const ledger = await openRewards();
    await defineRewards(ledger, { name: 'other' });
    await rulingsAt(ledger, '12:03');
    await deliverSuccess(ledger, '12:00', 'a', 'other');
    expect(await activeHolds(ledger)).toMatchObject([
      { signal: 'ROLLBACK', reason: expect.stringContaining(idOf('12:00')) },
    ]);
    await deliverSuccess(ledger, '12:00');
    expect(await activeHolds(ledger)).toEqual([]);
    expect(await incidents(ledger, { open: true })).toEqual([]);
  });

  test.each(['before', 'after'])(
    "an operator's rollback from %s the automatic one is a hold of its own, and stays",
    async (order) => {
      const ledger = await openRewards();
      await ledger.advanceTo('12:03');
      if (order === 'before') await ledger.rollBack('loot', 'a');
      await ledger.decide();
      if (order === 'after') await ledger.rollBack('loot', 'a');
      expect(await activeHolds(ledger)).toHaveLength(2);

      await deliverSuccess(ledger, '12:00');
      expect(await activeHolds(ledger)).toMatchObject([{ signal: 'ROLLBACK', rule: null }]);
      expect((await ledger.resume('loot', 'a')).signal).toBe('ADVANCE');
    },
  );

  test('it is not a resume, so a breach of an earlier window still rolls back', async () => {
    const ledger = await withRollback();
    await deliverSuccess(ledger, '12:00');
    const { experiment } = await ledger.gql(
      '{ experiment(name: "loot") { cohorts { edges { node { resumedAt } } } } }',
    );
    expect(experiment.cohorts.edges).toEqual([{ node: { resumedAt: null } }]);
    expect(await ledger.events({ types: ['COHORT_RESUMED'] })).toEqual([]);
  });

  test('a run that fell due during the rollback stays excused, and the gate waits for a later one', async () => {
    const ledger = await withRollback();
    await ledger.moveClockTo('12:08');
    await deliverSuccess(ledger, '12:00');
    expect(await rulingsAt(ledger, '12:08')).toEqual([]);
    expect(await ledger.gate('loot', 'a')).toEqual({
      signal: 'WAIT',
      reason: `${idOf('12:05')} was not done, during a rollback that has been withdrawn.`,
    });
    await allSucceedAt(ledger, '12:10', ['a']);
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });

  test('a run that can still be on time is required again, and its miss only alerts', async () => {
    const ledger = await withRollback();
    await ledger.advanceTo('12:05');
    expect((await ledger.start('rewards')).status).toBe('HALTED');
    await ledger.advanceTo('12:06');
    await deliverSuccess(ledger, '12:00');

    expect(await rulingsAt(ledger, '12:07')).toEqual(['a BEFORE_RESUME ALERT']);
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED, OPENED]);
    expect(await rulingsAt(ledger, '12:12')).toEqual(['a ISOLATED ROLLBACK']);
  });

  test('an earlier run that proves on time brings a later breach within the tolerance', async () => {
    const ledger = await withChat(openRewards({ tolerance: 1 }));
    expect(await rulingsAt(ledger, '12:07')).toEqual(['a TOLERATED ALERT', 'a ISOLATED ROLLBACK']);
    await acknowledge(ledger, (await incidents(ledger))[0].id);
    await deliverSuccess(ledger, '12:00');

    expect(await activeHolds(ledger)).toEqual([]);
    expect((await decisionOf(ledger, idOf('12:05'))).withdrawalReason).toMatch(/tolerance/);
    await ledger.advanceTo('12:07:05');
    expect(await messageTypes(ledger)).toEqual([OPENED, UPDATED]);
    expect(await incidents(ledger)).toMatchObject([{ acknowledgement: { reason: 'On it.' } }]);
    expect(await rulingsAt(ledger, '12:12')).toEqual(['a ISOLATED ROLLBACK']);
  });

  test('a withdrawn rollback does not come back in its incident with a later freeze', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b', 'control'] });
    await allSucceedAt(ledger, '12:00', ['control']);
    await ledger.advanceTo('12:01');
    await ledger.complete(keyOf('12:00', 'b'));
    await ledger.fail(keyOf('12:00', 'b'));
    expect(await rulingsAt(ledger, '12:03')).toEqual(['a ISOLATED ROLLBACK']);
    await deliverSuccess(ledger, '12:00');
    await ledger.advanceTo('12:04');
    expect(await incidents(ledger)).toMatchObject([{ resolvedAt: null, action: 'ALERT' }]);

    await rulingsAt(ledger, '12:07');
    const [incident] = await incidents(ledger);
    expect([incident, ...incident.cohorts].map(({ action }) => action)).toEqual(
      Array(4).fill('FREEZE'),
    );
  });

  test('a later run that proves on time does not undo the breaches before it', async () => {
    const ledger = await openRewards({ tolerance: 1 });
    await rulingsAt(ledger, '12:12');
    await deliverSuccess(ledger, '12:10');
    expect(await signalOf(ledger)).toBe('ROLLBACK');
  });

  test('a decision in shadow mode is marked as withdrawn too', async () => {
    const ledger = await withRollback({ mode: 'SHADOW' });
    await deliverSuccess(ledger, '12:00');
    expect((await decisionOf(ledger, idOf('12:00'))).withdrawnAt).toBe(at('12:03'));
  });

  test('a delayed success that supersedes a within run ends its rollback and its incident', async () => {
    const ledger = await withChat(withSweep(open));
    expect(await rulingsAt(ledger, '13:06')).toEqual(['default ISOLATED ROLLBACK']);
    await ledger.complete('sweep', endedAt(ledger, '12:30'));

    expect(await activeHolds(ledger)).toEqual([]);
    expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED]);
  });

  test('a within period that ran out only after the rollback is no grounds for it', async () => {
    const ledger = await withSweep(open);
    expect(await rulingsAt(ledger, '13:06')).toEqual(['default ISOLATED ROLLBACK']);
    await ledger.advanceTo('13:50');
    await ledger.complete('sweep', endedAt(ledger, '12:30'));

    expect(await activeHolds(ledger)).toEqual([]);
    expect(await rulingsAt(ledger, '14:56')).toEqual(['default ISOLATED ROLLBACK']);
  });

  test('a within period that ran out before the rollback is still grounds for it', async () => {
    const ledger = await withSweep(open);
    expect(await rulingsAt(ledger, '13:40')).toEqual(['default ISOLATED ROLLBACK']);
    await ledger.complete('sweep', endedAt(ledger, '12:30'));

    expect(await activeHolds(ledger)).toHaveLength(1);
  });

  describe('while the rollback hides other trouble', () => {
    /** `other` has started a run that is due at 12:04, and that the rollback excuses. */
    async function withExcusedRun() {
      const ledger = await withChat(openRewards());
      await defineRewards(ledger, { name: 'other', grace: '4m', lease: '1h' });
      await ledger.advanceTo('12:00');
      await ledger.start('other', FIRST);
      await rulingsAt(ledger, '12:02');
      await ledger.advanceTo('12:03');
      return ledger;
    }

    test.each(['fail', 'timeOut'] as const)(
      'a run that reports %s keeps it in force',
      async (report) => {
        const ledger = await withExcusedRun();
        await ledger[report]('other', FIRST);
        await deliverSuccess(ledger, '12:00');

        expect((await decisionOf(ledger, idOf('12:00'))).withdrawnAt).toBe(at('12:03'));
        expect(await ledger.gate('loot', 'a')).toEqual({
          signal: 'ROLLBACK',
          reason: expect.stringContaining(`but ${idOf('12:00', 'a', 'other')} has failed`),
        });
        await ledger.advanceTo('12:04');
        expect(await messageTypes(ledger)).toEqual([OPENED]);

        await ledger.resume('loot', 'a');
        expect(await rulingsAt(ledger, '12:07', 'rewards')).toEqual(['a ISOLATED ROLLBACK']);
      },
    );

    test('a run that is unfinished past its deadline keeps it in force until it succeeds', async () => {
      const ledger = await withExcusedRun();
      await ledger.advanceTo('12:04:10');
      await deliverSuccess(ledger, '12:00');
      expect(await signalOf(ledger)).toBe('ROLLBACK');

      await ledger.complete('other', { ...FIRST, ...endedAt(ledger, '12:03:59') });
      expect(await signalOf(ledger)).toBe('ADVANCE');
      expect(await messageTypes(ledger)).toEqual([OPENED, RESOLVED]);
    });

    test('a run that the rollback itself stopped does not keep it', async () => {
      const ledger = await withExcusedRun();
      expect((await ledger.renew('other', FIRST)).halted).toBe(true);
      await ledger.timeOut('other', { ...FIRST, errorCode: 'AbortError' });
      await deliverSuccess(ledger, '12:00');
      expect(await activeHolds(ledger)).toEqual([]);
    });

    test('a run that it never stopped, and that fails after the withdrawal, rolls back', async () => {
      const ledger = await withExcusedRun();
      await deliverSuccess(ledger, '12:00');
      await ledger.fail('other', FIRST);
      expect(await incidents(ledger, { open: true })).toMatchObject([{ job: 'other' }]);
      expect(await rulingsAt(ledger, '12:04')).toEqual(['a ISOLATED ROLLBACK']);
    });

    test.each([
      [0, ['ROLLBACK']],
      [1, []],
    ])(
      'an undecided breach keeps it until its decision, with a tolerance of %i',
      async (tolerance, left) => {
        const ledger = await openRewards();
        await defineRewards(ledger, { name: 'other', tolerance });
        await ledger.advanceTo('12:00');
        await ledger.start('other', SECOND);
        await rulingsAt(ledger, '12:02');
        await deliverSuccess(ledger, '12:00');
        expect(await signalOf(ledger)).toBe('ROLLBACK');

        await rulingsAt(ledger, '12:02:15');
        expect((await activeHolds(ledger)).map(({ signal }) => signal)).toEqual(left);
      },
    );
  });

  describe('when a worker brings a new inline schedule', () => {
    const nightly = (cron: string, grace = '10m') => ({
      ...{ name: 'nightly', schedule: { cron }, grace, experiment: 'loot', cohorts: ['a'] },
    });

    test('the rollback for the old time is withdrawn, and the work runs', async () => {
      const ledger = await open();
      const worker = await ledger.withKey('WORKER');
      await defineInline(worker, nightly('0 12 * * *'));
      expect(await rulingsAt(ledger, '12:10')).toEqual(['a ISOLATED ROLLBACK']);

      await ledger.advanceTo('14:00:01');
      await defineInline(worker, nightly('0 14 * * *'));
      expect((await worker.start('nightly', FIRST)).status).toBe('STARTED');
      await worker.complete('nightly', FIRST);
      expect(await signalOf(ledger)).toBe('ADVANCE');
      expect(await incidents(ledger, { open: true })).toEqual([]);
    });

    test('an old window that is still open only alerts', async () => {
      const ledger = await open();
      await defineInline(ledger, nightly('0 12 * * *', '3h'));
      await ledger.advanceTo('14:00:01');
      await defineInline(ledger, nightly('0 14 * * *', '3h'));
      await ledger.complete('nightly');
      expect(await rulingsAt(ledger, '15:00')).toEqual(['a BEFORE_DEFINITION ALERT']);
    });

    test.each([
      ['the new schedule has that window too', '0 12,14 * * *', false],
      ['a worker on the old schedule was heard since', '0 14 * * *', true],
    ])('the rollback stays if %s', async (_, cron, wasHeard) => {
      const ledger = await open();
      await defineInline(ledger, nightly('0 12 * * *'));
      await rulingsAt(ledger, '12:10');
      if (wasHeard) await ledger.start('nightly');
      await ledger.advanceTo('14:00:01');
      await defineInline(ledger, nightly(cron));
      expect(await signalOf(ledger)).toBe('ROLLBACK');
    });
  });

  describe('when an outage is recorded after the decision', () => {
    const reportOutage = (ledger: TestLedger) =>
      ledger.gql('mutation { checkIn(unreachableFor: "90s") }');

    test('the rollback becomes a freeze that clears itself', async () => {
      const ledger = await withRollback();
      await reportOutage(ledger);

      expect(await activeHolds(ledger)).toMatchObject([
        { signal: 'FREEZE', rule: 'OUTAGE', clearsItself: true },
      ]);
      await ledger.advanceTo('12:03:05');
      expect(await messageTypes(ledger)).toEqual([OPENED, UPDATED]);
      expect((await lastMessageCohorts(ledger))[0].withdrawalReason).toMatch(/outage/);
      await allSucceedAt(ledger, '12:05', ['a']);
      expect(await signalOf(ledger)).toBe('ADVANCE');
    });

    test('the rollback stays if the worker has since reported a failure', async () => {
      const ledger = await withRollback();
      await ledger.fail(keyOf('12:00'));
      await reportOutage(ledger);
      expect(await activeHolds(ledger)).toMatchObject([{ signal: 'ROLLBACK' }]);
    });
  });
});
