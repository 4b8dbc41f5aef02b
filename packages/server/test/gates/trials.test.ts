import { follow, latestCursor, sseClient } from '@runledger/test-support/api-helpers';
import {
  actionsAt,
  defineRewards,
  idOf,
  keyOf,
  signalOf,
  succeedAt,
} from '@runledger/test-support/rollout';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { incidents, messageTypes, nodes, withChat } from '../helpers/alerts.ts';
import { activeHolds, resumeCohorts } from '../helpers/resume.ts';

const startTrial = (ledger: TestLedger) => resumeCohorts(ledger, { all: true, trial: true });
const startStatus = async (ledger: TestLedger, time: string) => {
  await ledger.advanceTo(time);
  return (await ledger.start({ job: 'rewards' }, { hasFallback: true })).status;
};

describeLedger('a trial', (open) => {
  /** The cohort misses 12:05, is rolled back at 12:07, and goes on trial at 12:08. */
  async function onTrial(changes?: object, otherJob?: object) {
    const ledger = await withChat(open());
    await defineRewards(ledger, { startsAt: at('12:05'), ...changes });
    if (otherJob) await defineRewards(ledger, { name: 'mail', startsAt: at('12:10'), ...otherJob });
    await actionsAt(ledger, '12:07:30');
    expect(await signalOf(ledger)).toBe('ROLLBACK');
    await ledger.advanceTo('12:08');
    expect((await startTrial(ledger)).count).toBe(1);
    return ledger;
  }

  it('keeps the signal, while the work runs in place of the fallback', async () => {
    const ledger = await onTrial();
    expect(await startStatus(ledger, '12:10')).toBe('STARTED');
    expect(await ledger.run(idOf('12:10'))).toMatchObject({ health: 'PENDING', excuse: null });
    expect(await ledger.gate('loot', 'a')).toEqual({
      signal: 'ROLLBACK',
      reason: expect.stringMatching(/^On trial/),
    });
    expect((await startTrial(ledger)).count).toBe(0);
  });

  it('is passed after `advanceAfter` on-time runs, which resolves the incident', async () => {
    const ledger = await onTrial({ advanceAfter: 2 });
    await succeedAt(ledger, '12:10');
    expect(await activeHolds(ledger)).toMatchObject([
      { trial: true, trialProgress: [{ job: 'rewards', onTime: 1, needed: 2 }] },
    ]);

    await succeedAt(ledger, '12:15');
    expect(await signalOf(ledger)).toBe('ADVANCE');
    expect((await messageTypes(ledger)).slice(-3)).toEqual([
      'experiment.resumed',
      'experiment.resumed',
      'incident.resolved',
    ]);
    const events = await ledger.events({ types: ['TRIAL_STARTED', 'COHORT_RESUMED'] });
    expect(events).toMatchObject([
      { type: 'TRIAL_STARTED' },
      { type: 'COHORT_RESUMED', actor: null },
    ]);
  });

  it('gets one message when the last of its cohorts has passed', async () => {
    const ledger = await withChat(open());
    await defineRewards(ledger, { cohorts: ['a', 'b'], startsAt: at('12:05') });
    for (const cohort of ['a', 'b']) await ledger.rollBack('loot', cohort);
    await startTrial(ledger);
    await succeedAt(ledger, '12:05');
    expect(await messageTypes(ledger)).toHaveLength(1);

    await succeedAt(ledger, '12:05', 'b');
    const { deliveries } = await ledger.gql(`{ deliveries { edges { node {
      notification { resume { cohorts trial actor } } } } } }`);
    expect(nodes(deliveries).map(({ notification }) => notification.resume)).toEqual([
      { cohorts: ['a', 'b'], trial: false, actor: null },
      { cohorts: ['a', 'b'], trial: true, actor: 'admin' },
    ]);
  });

  it('does not count a run that was faster than `minDuration`', async () => {
    const ledger = await onTrial({ minDuration: '10s' });
    for (const [window, end, signal] of [
      ['12:10', '12:10:01', 'ROLLBACK'],
      ['12:15', '12:15:10', 'ADVANCE'],
    ] as const) {
      await ledger.advanceTo(end);
      await ledger.complete(keyOf(window), { times: { sentAt: at(end), startedAt: at(window) } });
      expect(await signalOf(ledger)).toBe(signal);
    }
  });

  it('tells a listener to serve the window that failed it, although that only alerts', async () => {
    const ledger = await onTrial();
    await defineRewards(ledger, { tolerance: 3, reason: 'Changed.' });
    const after = await latestCursor(ledger);
    await actionsAt(ledger, '12:12');
    const feed = follow(
      sseClient(ledger.url, ledger.key),
      `subscription { overdueRuns(after: "${after}") { halted decision { action explanation } } }`,
    );
    expect(await feed.take(1)).toEqual([
      {
        halted: true,
        decision: {
          action: 'ALERT',
          explanation: expect.stringContaining("failed the cohort's trial"),
        },
      },
    ]);
  });

  it('counts neither an earlier window nor another revision', async () => {
    const ledger = await onTrial({ revision: 'v2' });
    await ledger.complete(keyOf('12:05'), { revision: 'v2' });
    await ledger.advanceTo('12:10');
    await ledger.complete(keyOf('12:10'), { revision: 'v1' });
    expect(await signalOf(ledger)).toBe('ROLLBACK');

    await ledger.advanceTo('12:15');
    await ledger.complete(keyOf('12:15'), { revision: 'v2' });
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });

  it.each([
    ['ROLLBACK', {}],
    ['ALERT', { tolerance: 3 }],
    ['FREEZE', { onBreach: 'FREEZE' }],
  ])('is failed by a breach whose action is %s, and people are told', async (action, changes) => {
    const ledger = await onTrial();
    await defineRewards(ledger, { ...changes, reason: 'Changed.' });
    const before = (await messageTypes(ledger)).length;
    expect(await actionsAt(ledger, '12:12')).toEqual([action]);

    expect((await activeHolds(ledger))[0]).toMatchObject({
      trial: false,
      trialFailedAt: at('12:12'),
    });
    expect((await messageTypes(ledger)).slice(before)).toEqual(['incident.updated']);
    expect(await startStatus(ledger, '12:15')).toBe('FALLBACK');
    expect(await actionsAt(ledger, '12:18')).toEqual([]);
  });

  it('can be tried again after it has failed', async () => {
    const ledger = await onTrial();
    await actionsAt(ledger, '12:12');
    await ledger.advanceTo('12:16');
    await startTrial(ledger);
    expect(await actionsAt(ledger, '12:18')).toEqual([]);
    await succeedAt(ledger, '12:20');
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });

  it('is ended by a resume, after which its windows place no hold and are still owed', async () => {
    const ledger = await onTrial();
    await ledger.advanceTo('12:10:30');
    await resumeCohorts(ledger, { all: true });
    expect(await actionsAt(ledger, '12:12')).toEqual(['ALERT']);
    expect(await activeHolds(ledger)).toEqual([]);
    expect(await actionsAt(ledger, '12:17')).toEqual(['ROLLBACK']);
  });

  it('is not failed by a window that opened before it', async () => {
    const ledger = await withChat(open());
    await defineRewards(ledger, { startsAt: at('12:05') });
    await ledger.advanceTo('12:08');
    await ledger.rollBack('loot', 'a');
    await startTrial(ledger);
    expect(await actionsAt(ledger, '12:09')).toEqual(['ALERT']);
    expect(await activeHolds(ledger)).toMatchObject([{ trial: true }]);
  });

  it("is failed by an operator's rollback, and outlasted by an operator's freeze", async () => {
    const ledger = await onTrial();
    await ledger.rollBack('loot', 'a');
    expect(await startStatus(ledger, '12:10')).toBe('FALLBACK');

    await ledger.advanceTo('12:13');
    await startTrial(ledger);
    await ledger.freeze('loot', 'a');
    await succeedAt(ledger, '12:15');
    expect(await signalOf(ledger)).toBe('FREEZE');
  });

  it('waits only for the job that breached, and a later miss of another job still rolls back', async () => {
    const ledger = await onTrial({}, {});
    await succeedAt(ledger, '12:11');
    expect(await activeHolds(ledger)).toEqual([]);
    expect(await actionsAt(ledger, '12:12')).toEqual(['ROLLBACK']);
  });

  it('is not passed while another job is failing', async () => {
    const ledger = await onTrial({}, {});
    await ledger.advanceTo('12:10');
    await ledger.fail(keyOf('12:10', 'a', 'mail'));
    await succeedAt(ledger, '12:11');
    expect(await signalOf(ledger)).toBe('ROLLBACK');

    await succeedAt(ledger, '12:11:30', 'a', 'mail');
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });

  it("waits for every job if the hold is an operator's", async () => {
    const ledger = await open();
    for (const name of ['mail', 'rewards'])
      await defineRewards(ledger, { name, startsAt: at('12:05') });
    await ledger.rollBack('loot', 'a');
    await startTrial(ledger);
    await succeedAt(ledger, '12:05');
    expect(await signalOf(ledger)).toBe('ROLLBACK');
    await succeedAt(ledger, '12:06', 'a', 'mail');
    expect(await signalOf(ledger)).toBe('ADVANCE');
  });

  it('ends with its hold if the decision behind that is withdrawn', async () => {
    const ledger = await onTrial();
    await ledger.complete(keyOf('12:05'), {
      times: { sentAt: at('12:08'), finishedAt: at('12:06') },
    });
    expect(await activeHolds(ledger)).toEqual([]);
  });

  it('opens an incident for a failure of its work', async () => {
    const ledger = await open();
    await defineRewards(ledger, { startsAt: at('12:05') });
    await ledger.rollBack('loot', 'a');
    await startTrial(ledger);
    await ledger.advanceTo('12:05');
    await ledger.fail(keyOf('12:05'));
    expect(await incidents(ledger)).toMatchObject([{ failingCount: 1 }]);
  });

  it('gives a `within` job a whole period, and fails if that passes', async () => {
    const ledger = await open();
    await defineRewards(ledger, { schedule: { within: '5m' } });
    expect(await actionsAt(ledger, '12:06')).toEqual(['ROLLBACK']);
    await ledger.advanceTo('12:12');
    await startTrial(ledger);
    expect(await actionsAt(ledger, '12:18')).toEqual([]);
    expect(await actionsAt(ledger, '12:19')).toEqual(['ROLLBACK']);

    await ledger.advanceTo('12:20');
    await startTrial(ledger);
    await succeedAt(ledger, '12:21');
    await succeedAt(ledger, '12:22');
    expect(await activeHolds(ledger)).toEqual([]);
  });
});
