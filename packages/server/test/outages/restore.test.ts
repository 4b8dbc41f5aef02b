import { dirname } from 'node:path';
import { newAttemptKey } from '@runledger/test-support/api-client';
import {
  codeOf,
  EVENTS,
  follow,
  latestCursor,
  sseClient,
} from '@runledger/test-support/api-helpers';
import {
  describeOnPostgres,
  emptyPostgres,
  emptySqlite,
  queryPostgres,
} from '@runledger/test-support/databases';
import { dumpPostgres } from '@runledger/test-support/postgres-programs';
import {
  actionsAt,
  defineRewards,
  idOf,
  keyOf,
  signalOf,
  succeedAt,
  withRewards,
} from '@runledger/test-support/rollout';
import {
  at,
  describeLedger,
  openTestLedger,
  type TestLedger,
} from '@runledger/test-support/test-ledger';
import { backUp } from '../../src/backup.ts';
import { breakJob, deliveries, withChat } from '../helpers/alerts.ts';

/** Backs up a live ledger. Resolves to a function that stops it and starts one on the backup. */
async function takeBackup(ledger: TestLedger) {
  let copy: TestLedger['database'];
  if ('file' in ledger.database) {
    copy = await emptySqlite();
    await backUp({ RUNLEDGER_DATA_DIR: dirname(ledger.database.file) }, copy.file);
  } else {
    copy = await emptyPostgres();
    await queryPostgres(copy.url, dumpPostgres(ledger.database.url));
  }
  return async (time: string) => {
    await ledger.stop();
    return openTestLedger(copy, { now: Date.parse(at(time)) });
  };
}

describeLedger('a ledger that is restored from a backup', (open) => {
  const openRewards = withRewards(open);

  test('counts the lost time as an outage, and rolls back only for silence after it', async () => {
    const ledger = await openRewards();
    await succeedAt(ledger, '12:00');
    await ledger.advanceTo('12:04');
    const restoreAt = await takeBackup(ledger);
    for (const window of ['12:05', '12:10']) await succeedAt(ledger, window);

    const restored = await restoreAt('12:13');
    expect(await restored.outages()).toMatchObject([
      { startedAt: at('12:04'), endedAt: at('12:13'), cause: 'RESTORED' },
    ]);
    expect(await actionsAt(restored, '12:13')).toEqual(['FREEZE', 'FREEZE']);
    await succeedAt(restored, '12:15');
    expect(await signalOf(restored)).toBe('ADVANCE');
    expect(await actionsAt(restored, '12:22')).toEqual(['ROLLBACK']);
  });

  test('marks a failed run UNCERTAIN if a lost retry may have succeeded, unless its deadline had passed', async () => {
    const ledger = await openRewards({ cohorts: ['a', 'b'] });
    await succeedAt(ledger, '12:00', 'a');
    await ledger.fail(keyOf('12:00', 'b'));
    await succeedAt(ledger, '12:05', 'b');
    const attemptKey = newAttemptKey();
    await ledger.start(keyOf('12:05'), { attemptKey });
    await ledger.fail(keyOf('12:05'), { attemptKey, willRetry: true });
    const restoreAt = await takeBackup(ledger);
    await ledger.complete(keyOf('12:05'));

    const restored = await restoreAt('12:08');
    expect(await restored.decide()).toEqual([
      `${idOf('12:00', 'b')} FAILED ROLLBACK`,
      `${idOf('12:05')} UNFINISHED FREEZE`,
    ]);
    expect(await restored.start(keyOf('12:05'))).toMatchObject({
      status: 'UNCERTAIN',
      run: {
        attempts: [{ state: 'FAILED' }, { state: 'UNCERTAIN', errorCode: 'LOST_IN_RESTORE' }],
      },
    });

    // The next start is an ordinary one, after which a failure stands.
    await restored.advanceTo('12:10');
    await restored.fail(keyOf('12:10'));
    await restored.restartAt('12:11');
    expect((await restored.run(idOf('12:10'))).state).toBe('FAILED');
  });

  test('protects a run whose worker had reported a timeout, but adds nothing to a silent one', async () => {
    const ledger = await openRewards({ cohorts: ['lapsed', 'timed-out'] });
    await ledger.advanceTo('12:00');
    await ledger.start(keyOf('12:00', 'lapsed'));
    await ledger.timeOut(keyOf('12:00', 'timed-out'));
    await ledger.advanceTo('12:01');

    const once = await (await takeBackup(ledger))('12:01:30');
    const twice = await (await takeBackup(once))('12:03');
    expect(await twice.run(idOf('12:00', 'timed-out'))).toMatchObject({
      attempts: [{ errorCode: 'TIMEOUT' }, { errorCode: 'LOST_IN_RESTORE' }],
    });
    expect((await twice.run(idOf('12:00', 'lapsed'))).attempts).toHaveLength(1);
    expect(await actionsAt(twice, '12:03')).toEqual(['FREEZE', 'FREEZE']);
  });

  test('accepts cursors from before the backup, and refuses lost ones even after new events pass them', async () => {
    const ledger = await openRewards();
    const kept = await latestCursor(ledger);
    const restoreAt = await takeBackup(ledger);
    await succeedAt(ledger, '12:00');
    await succeedAt(ledger, '12:05');
    const lost = (await ledger.events()).slice(1).map(({ cursor }) => cursor);
    expect(lost).toHaveLength(2);

    const restored = await restoreAt('12:06');
    const client = sseClient(restored.url, restored.key);
    const next = (after: string) => follow(client, EVENTS, { after }).take(1);
    for (const window of ['12:10', '12:15', '12:20']) {
      for (const cursor of lost) expect(await codeOf(next(cursor))).toBe('CURSOR_EXPIRED');
      await succeedAt(restored, window);
    }
    expect(await next(kept)).toMatchObject([{ type: 'OUTAGE_RECORDED' }]);
  });

  test('sends a pending message under its old id, and does not reuse the id of a lost message', async () => {
    const ledger = await withChat(open());
    const idsAfterBreaking = async (one: TestLedger, job: string) => {
      await breakJob(one, job);
      await one.advanceBy('5s');
      return (await deliveries(one)).map(({ id, notification }) => [id, notification.id]);
    };
    await idsAfterBreaking(ledger, 'waiting');
    const restoreAt = await takeBackup(ledger);
    const [waiting, lost] = await idsAfterBreaking(ledger, 'lost');

    const ids = await idsAfterBreaking(await restoreAt('12:00'), 'new');
    expect(ids).toEqual([waiting, expect.any(Array)]);
    for (const id of lost!) expect(ids.flat()).not.toContain(id);
  });
});

describeOnPostgres('a server whose database goes back in time, as in a failover', () => {
  test('records an outage, forgets what was lost, and lets no subscriber skip an event', async () => {
    const database = await emptyPostgres();
    const ledger = await withRewards(() => openTestLedger(database))();
    const replica = dumpPostgres(database.url);
    const feed = follow(sseClient(ledger.url, ledger.key), EVENTS, {
      after: await latestCursor(ledger),
    });
    await ledger.advanceBy('1s');
    await defineRewards(ledger, { grace: '1s' });
    await succeedAt(ledger, '11:59:02');
    const [, lost] = await feed.take(2);

    await queryPostgres(
      database.url,
      `drop schema public cascade; create schema public; ${replica}`,
    );
    ledger.clock.now += 100;
    await ledger.internals().heartbeat();
    expect(await codeOf(feed.take(1))).toBe('UNAVAILABLE');
    expect(await ledger.outages()).toMatchObject([{ startedAt: at('11:59') }]);

    const again = follow(sseClient(ledger.url, ledger.key), EVENTS, {
      after: await latestCursor(ledger),
    });
    expect(await defineRewards(ledger, { grace: '3m' })).toMatchObject({ version: 2 });
    expect(await again.take(1)).toMatchObject([{ type: 'JOB_DEFINED' }]);
    expect(await succeedAt(ledger, '12:00')).toMatchObject({ deadline: at('12:03') });
    expect(
      await codeOf(
        ledger.gql('query ($after: String) { events(after: $after) { __typename } }', {
          after: lost.cursor,
        }),
      ),
    ).toBe('CURSOR_EXPIRED');
  });
});
