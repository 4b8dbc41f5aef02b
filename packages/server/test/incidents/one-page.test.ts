import { defineRewards, idOf, keyOf } from '@runledger/test-support/rollout';
import { describeLedger } from '@runledger/test-support/test-ledger';
import {
  acknowledge,
  drain,
  incidents,
  lease,
  register,
  report,
  watchUntil,
  withChat,
} from '../helpers/alerts.ts';
import {
  defineSnapshot,
  headlines,
  notices,
  snapshotAt,
  withPipeline,
} from '../helpers/dependencies.ts';
import { activeHolds } from '../helpers/rules.ts';

const ONE_PAGE = ['opened snapshot', 'updated snapshot: rewards'];
const HOURLY = { schedule: { every: '1h' } };

describeLedger('the messages of jobs behind an upstream incident', (open) => {
  /** At 12:02:05 `chat` has had `ONE_PAGE`, and both jobs have failed their window of 12:00. */
  async function bothFailed(snapshot: object = {}, rewards: object = {}, chat: object = {}) {
    const ledger = await withPipeline(withChat(open(), chat), snapshot, rewards);
    await ledger.fail(snapshotAt('12:00'));
    await ledger.fail(keyOf('12:00'));
    for (const time of ['12:02', '12:02:05']) await watchUntil(ledger, time);
    expect(await headlines(ledger)).toEqual(ONE_PAGE);
    return ledger;
  }

  test('an upstream failure that fails every cohort of two jobs gives one page, and freezes', async () => {
    const ledger = await withChat(open());
    await defineSnapshot(ledger);
    const cohorts = ['a', 'b', 'c'];
    const jobs = ['mail', 'rewards'];
    for (const name of jobs) {
      await defineRewards(ledger, { name, experiment: name, cohorts, after: ['snapshot'] });
    }
    const everyRun = (time: string) =>
      jobs.flatMap((job) => cohorts.map((cohort) => keyOf(time, cohort, job)));
    await ledger.advanceTo('12:00');
    for (const run of [snapshotAt('12:00'), ...everyRun('12:00')]) await ledger.fail(run);
    for (const time of ['12:00:05', '12:02', '12:02:05']) await watchUntil(ledger, time);

    const onePage = ['opened snapshot', 'updated snapshot: mail rewards'];
    expect(await headlines(ledger)).toEqual(onePage);
    expect((await activeHolds(ledger)).map(({ signal, rule }) => `${signal} ${rule}`)).toEqual(
      Array(6).fill('FREEZE UPSTREAM'),
    );
    const { job } = await ledger.gql(
      '{ job(name: "mail") { incident { behind { job { name } jobsBehind { job } } } } }',
    );
    expect(job.incident.behind).toEqual([
      { job: { name: 'snapshot' }, jobsBehind: jobs.map((name) => ({ job: name })) },
    ]);

    await ledger.advanceTo('12:05');
    await ledger.complete(snapshotAt('12:05'));
    await ledger.advanceTo('12:05:30');
    for (const run of everyRun('12:05')) await ledger.complete(run);
    await watchUntil(ledger, '12:09');
    expect(await headlines(ledger)).toEqual([...onePage, 'resolved snapshot']);
    expect(await activeHolds(ledger)).toEqual([]);
    expect(await incidents(ledger, { open: true })).toEqual([]);
  });

  test('a chain that misses one deadline gives one page, whatever the order of its names', async () => {
    const ledger = await withChat(open());
    await defineSnapshot(ledger);
    await defineRewards(ledger, { after: ['snapshot'] });
    await defineSnapshot(ledger, { name: 'audit', after: ['rewards'] });
    for (const time of ['12:02', '12:02:05', '12:07', '12:07:05']) await watchUntil(ledger, time);
    expect(await headlines(ledger)).toEqual(['opened snapshot', 'updated snapshot: audit rewards']);

    // The middle job then has trouble of its own, and the last is behind that.
    await ledger.advanceTo('12:10');
    await ledger.complete(snapshotAt('12:10'));
    for (const time of ['12:12', '12:12:05', '12:14:30']) await watchUntil(ledger, time);
    expect((await headlines(ledger)).slice(2)).toEqual(['resolved snapshot', 'opened rewards']);
    expect((await notices(ledger)).at(-1).jobsBehind).toEqual([{ job: 'audit' }]);
  });

  test('a first message waits for the decision on an upstream run that is still running', async () => {
    const ledger = await withPipeline(withChat(open()), { lease: '1h' });
    await ledger.start(snapshotAt('12:00'));
    await watchUntil(ledger, '12:02');
    expect(await headlines(ledger)).toEqual([]);
    for (const time of ['12:02:15', '12:02:16', '12:02:21']) await watchUntil(ledger, time);
    expect(await headlines(ledger)).toEqual(ONE_PAGE);
  });

  test.each([
    ['is not due for a long time', { grace: '1h' }, '12:02'],
    ['is in shadow mode', { mode: 'SHADOW' }, '12:02'],
    ['is tolerated after a wait', { tolerance: 1, lease: '1h' }, '12:02:20'],
  ])('a job whose upstream %s gets its own page, which names that run', async (_, snapshot, by) => {
    const ledger = await withPipeline(withChat(open()), snapshot);
    if ('lease' in snapshot) await ledger.start(snapshotAt('12:00'));
    for (const time of ['12:02', by]) await watchUntil(ledger, time);
    expect(await notices(ledger)).toMatchObject([
      {
        job: 'rewards',
        cohorts: [{ upstream: [{ runId: idOf('12:00', 'default', 'snapshot') }] }],
      },
    ]);
  });

  test('a channel that was not told of the upstream, or takes no updates, gets its page', async () => {
    const ledger = await withPipeline(withChat(open()));
    await register(
      ledger,
      { name: 'team', routes: [{ jobs: ['rewards'] }] },
      { name: 'source', routes: [{ jobs: ['snapshot'] }] },
      { name: 'pager', routes: [{ types: ['incident.opened'] }] },
    );
    for (const time of ['12:02', '12:02:05']) await watchUntil(ledger, time);
    expect(await headlines(ledger)).toEqual(ONE_PAGE);
    expect(await headlines(ledger, 'team')).toEqual(['opened rewards']);
    expect(await headlines(ledger, 'source')).toEqual(['opened snapshot']);
    expect(await headlines(ledger, 'pager')).toEqual(['opened snapshot', 'opened rewards']);
  });

  test('a channel that rejected the update gets the page after all', async () => {
    const ledger = await bothFailed(HOURLY, HOURLY);
    await report(ledger, (await lease(ledger, 'chat'))[0], 'SENT');
    await report(ledger, (await lease(ledger, 'chat'))[0], 'REJECTED');
    await watchUntil(ledger, '12:04:05');
    expect(await headlines(ledger)).toEqual([...ONE_PAGE, 'opened rewards']);
  });

  test('a job that stays in trouble after its upstream recovers is announced, a grace later', async () => {
    const ledger = await bothFailed(HOURLY, HOURLY);
    await watchUntil(ledger, '12:30');
    await ledger.advanceTo('12:31');
    await ledger.complete(snapshotAt('12:00'));
    for (const time of ['12:32', '12:32:59']) await watchUntil(ledger, time);
    expect((await headlines(ledger)).slice(2)).toEqual(['resolved snapshot']);

    await ledger.restartAt('12:33');
    await ledger.runLoopsOnce();
    await ledger.complete(keyOf('12:00'));
    expect((await headlines(ledger)).slice(3)).toEqual(['opened rewards', 'resolved rewards']);
  });

  test('a cohort whose own upstream cohort has recovered is announced while another still fails', async () => {
    const both = { ...HOURLY, cohorts: ['a', 'b'] };
    const ledger = await withPipeline(withChat(open()), both, both);
    for (const time of ['12:02', '12:02:05']) await watchUntil(ledger, time);
    await ledger.complete(snapshotAt('12:00', 'a'));
    await watchUntil(ledger, '12:04:05');
    expect(await headlines(ledger)).toEqual([...ONE_PAGE, 'opened rewards']);
  });

  test('a new failure after the upstream has recovered is announced without that wait', async () => {
    const ledger = await bothFailed({}, { experiment: null });
    await ledger.advanceTo('12:05');
    await ledger.complete(snapshotAt('12:05'));
    await ledger.fail(keyOf('12:05'));
    await ledger.advanceTo('12:05:05');
    expect((await headlines(ledger)).slice(2)).toEqual(['resolved snapshot', 'opened rewards']);
  });

  test('a rollback is announced although the upstream is still failing', async () => {
    const ledger = await withPipeline(withChat(open()), {}, { cohorts: ['a', 'b'] });
    await ledger.fail(snapshotAt('12:00'));
    await ledger.fail(keyOf('12:00'));
    await ledger.advanceTo('12:00:05');
    await ledger.complete(keyOf('12:00', 'b'));
    await watchUntil(ledger, '12:02');
    expect(await headlines(ledger)).toEqual([...ONE_PAGE, 'opened rewards']);
    expect((await notices(ledger)).at(-1).cohorts).toMatchObject([
      { action: 'ROLLBACK', upstream: [] },
    ]);
  });

  test.each(['rollBack', 'freeze'])(
    'a trial after %s that a breach ends is announced although the upstream is failing',
    async (hold) => {
      const ledger = await withChat(open());
      await defineSnapshot(ledger);
      await defineRewards(ledger, { after: ['snapshot'] });
      await ledger[hold]('loot', 'a');
      await ledger.gql(`mutation { resumeCohorts(input: {
      experiment: "loot", all: true, trial: true, reason: "Fixed." }) { __typename } }`);
      await watchUntil(ledger, '12:02');
      expect((await headlines(ledger)).slice(-2)).toEqual(['opened snapshot', 'opened rewards']);
    },
  );

  test('a slow start behind a failed upstream needs no page either', async () => {
    const ledger = await withPipeline(withChat(open()), {}, { startWithin: '30s' });
    await ledger.fail(snapshotAt('12:00'));
    for (const time of ['12:00:30', '12:00:35']) await ledger.advanceTo(time);
    expect(await headlines(ledger)).toEqual(ONE_PAGE);
  });

  test('only the upstream incident has reminders, and the update leaves it acknowledged', async () => {
    const reminded = await bothFailed(HOURLY, HOURLY, { remindEvery: '10m' });
    await drain(reminded);
    await watchUntil(reminded, '12:20');
    expect((await headlines(reminded)).slice(2)).toEqual(['reminder snapshot']);

    const ledger = await withPipeline(withChat(open()));
    await ledger.fail(snapshotAt('12:00'));
    await acknowledge(ledger, (await incidents(ledger))[0].id);
    await ledger.fail(keyOf('12:00'));
    await ledger.advanceTo('12:00:05');
    expect(await headlines(ledger)).toEqual(ONE_PAGE);
    expect((await incidents(ledger))[0].acknowledgement).not.toBeNull();
  });

  test('a key sees only the jobs behind an incident that it covers', async () => {
    const ledger = await bothFailed();
    const reader = await ledger.withKey('READER', ['snapshot']);
    const { job } = await reader.gql(
      '{ job(name: "snapshot") { incident { jobsBehind { job } } } }',
    );
    expect(job.incident.jobsBehind).toEqual([]);
    expect(JSON.stringify(await notices(reader))).not.toContain('rewards');
  });
});
