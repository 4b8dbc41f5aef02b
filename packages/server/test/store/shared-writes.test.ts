// Two servers on one PostgreSQL. Each test stops a report between its reads and its commit, lets the
// other server write, and then checks that the result is that of one write after the other.
import { codeOf } from '@runledger/test-support/api-helpers';
import { afterTest, describeOnPostgres, queryPostgres } from '@runledger/test-support/databases';
import { migratedPostgres } from '@runledger/test-support/migrated-databases';
import { defineRewards, idOf, keyOf, signalOf } from '@runledger/test-support/rollout';
import { enqueue, stallWrites, statementsDuring } from '@runledger/test-support/store-probes';
import { at, openTestLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { until } from '@runledger/test-support/until';
import pg from 'pg';
import { deleteCohortWrites } from '../../src/store/queries/retention/cohort-writes.ts';

async function twoServers(changes: object = {}) {
  const database = await migratedPostgres();
  const one = await openTestLedger(database);
  const two = await openTestLedger(database, one.clock);
  await defineRewards(one, { cohorts: ['a', 'b'], ...changes });
  await one.advanceTo('12:00');
  await two.internals().heartbeat();
  return { one, two, url: database.url };
}

/** Resolves once the report has done its reads. `commit` lets it go on. */
async function pauseBeforeCommit(ledger: TestLedger, report: () => Promise<any>) {
  const startGroup = await stallWrites(ledger);
  const { answer } = await enqueue(ledger, report);
  let resume!: () => void;
  const resumed = new Promise<void>((resolve) => (resume = resolve));
  afterTest(resume);
  await new Promise<void>((paused) => {
    const pause = () => (paused(), resumed);
    ledger
      .internals()
      .write(pause, undefined, null)
      .catch(() => undefined);
    void startGroup();
  });
  return async () => {
    const statements = await statementsDuring(ledger, () => (resume(), codeOf(answer)));
    const wasRetried = statements.some(({ sql }) => sql.includes('pg_advisory_xact_lock('));
    return { answer: await answer.catch((error: unknown) => (error as any).code), wasRetried };
  };
}

const eventsOf = async (ledger: TestLedger) =>
  (await ledger.events()).flatMap(({ type, cohort }) => (cohort ? `${type} ${cohort}` : []));

describeOnPostgres('reports on two servers', () => {
  test('for different cohorts overlap, and their events are in the order of the commits', async () => {
    const { one, two, url } = await twoServers();
    const commit = await pauseBeforeCommit(one, () => one.complete(keyOf('12:00', 'a')));
    await two.complete(keyOf('12:00', 'b'));

    expect(await commit()).toMatchObject({ answer: { state: 'SUCCEEDED' }, wasRetried: false });
    expect(await eventsOf(two)).toEqual(['RUN_SUCCEEDED b', 'RUN_SUCCEEDED a']);
    const [{ missing }] = await queryPostgres(
      url,
      'select (last_event - (select count(*) from events))::int as missing from head',
    );
    expect(missing).toBe(0);
  });

  test('overlap for a window that was announced some time ago', async () => {
    const { one } = await twoServers({ schedule: null });
    await one.expect(keyOf('12:00'));
    await one.advanceTo('12:01');
    const commit = await pauseBeforeCommit(one, () => one.complete(keyOf('12:00')));
    expect(await commit()).toMatchObject({ answer: { state: 'SUCCEEDED' }, wasRetried: false });
  });

  test('have both written their runs before either waits to number its events', async () => {
    const { one, two, url } = await twoServers();
    const blocker = new pg.Client(url);
    await blocker.connect();
    afterTest(() => blocker.end());
    await blocker.query('begin; select 1 from head for update');

    const reports = [one.complete(keyOf('12:00', 'a')), two.complete(keyOf('12:00', 'b'))];
    const waiting = `select pid from pg_stat_activity join pg_locks using (pid)
      where datname = current_database() and wait_event_type = 'Lock' and query ~ '^\\s*update head'
        and relation = 'attempts'::regclass and mode = 'RowExclusiveLock' and granted`;
    await until(async () => (await queryPostgres(url, waiting)).length === 2);
    await blocker.query('rollback');
    expect((await Promise.all(reports)).map(({ state }) => state)).toEqual([
      'SUCCEEDED',
      'SUCCEEDED',
    ]);
  });

  test.each([
    ['a fixed schedule', { every: '5m' }],
    ['a within schedule', { within: '1h' }],
  ])('start the work of %s only once', async (_, schedule) => {
    const { one, two } = await twoServers({ schedule });
    const run = { job: 'rewards', cohort: 'a' };
    const commit = await pauseBeforeCommit(one, () => one.start(run));
    await two.moveClockTo('12:00:00.500').then(() => two.start(run));

    expect(await commit()).toMatchObject({ answer: { status: 'HELD' }, wasRetried: true });
    expect((await eventsOf(one)).filter((each) => each === 'RUN_STARTED a')).toHaveLength(1);
  });

  test('store a repeated report once', async () => {
    const { one, two } = await twoServers();
    const fields = { attemptKey: 'the-same-attempt' };
    const commit = await pauseBeforeCommit(one, () => one.complete(keyOf('12:00'), fields));
    await two.complete(keyOf('12:00'), fields);

    expect((await commit()).answer).toMatchObject({
      attempts: [{ number: 1 }],
      appliedTwice: false,
    });
    expect(await eventsOf(one)).toEqual(['RUN_SUCCEEDED a']);
  });

  test('cannot give one attempt key to two cohorts', async () => {
    const { one, two } = await twoServers();
    const fields = { attemptKey: 'the-same-attempt' };
    const commit = await pauseBeforeCommit(one, () => one.complete(keyOf('12:00', 'a'), fields));
    await two.complete(keyOf('12:00', 'b'), fields);
    expect(await commit()).toEqual({ answer: 'CONFLICT', wasRetried: true });
  });

  test('each see what the other has written since their own last write', async () => {
    const { one, two } = await twoServers();
    const fields = { attemptKey: 'the-first-attempt' };
    await one.start(keyOf('12:00'), fields);
    await two.complete(keyOf('12:00'), fields);
    expect((await one.start(keyOf('12:00'))).status).toBe('ALREADY_SUCCEEDED');
  });
});

describeOnPostgres('a report that has not committed yet', () => {
  test('does not start work in a cohort that has been rolled back meanwhile', async () => {
    const { one, two } = await twoServers();
    const commit = await pauseBeforeCommit(one, () => one.start(keyOf('12:00')));
    await two.rollBack('loot', 'a');
    expect(await commit()).toMatchObject({ answer: { status: 'HALTED' }, wasRetried: true });
  });

  test('withdraws a decision that overtook it, if it arrived before the deadline', async () => {
    const { one, two } = await twoServers();
    await two.complete(keyOf('12:00', 'b'));
    const commit = await pauseBeforeCommit(one, () => one.complete(keyOf('12:00', 'a')));
    await two.advanceTo('12:03');
    expect(await two.decide()).toEqual([`${idOf('12:00')} NOT_STARTED ROLLBACK`]);

    expect(await commit()).toMatchObject({ answer: { health: 'ON_TIME' }, wasRetried: true });
    expect(await signalOf(two)).not.toBe('ROLLBACK');
  });

  test('makes a decision stale, if it commits first', async () => {
    const { one, two } = await twoServers();
    await two.advanceTo('12:03');
    const { id, version } = await two.run(idOf('12:00'));
    await one.internals().heartbeat();
    await (
      await pauseBeforeCommit(one, () => one.complete(keyOf('12:00')))
    )();

    const decision = { runId: id, runVersion: version, finding: 'NOT_STARTED', action: 'ROLLBACK' };
    expect(await two.record(decision)).toEqual(['STALE']);
  });

  test('is refused if its cohort has been removed meanwhile', async () => {
    const { one, two } = await twoServers();
    const commit = await pauseBeforeCommit(one, () => one.start(keyOf('12:00', 'b')));
    await defineRewards(two, { cohorts: ['a'] });
    expect(await commit()).toEqual({ answer: 'NOT_FOUND', wasRetried: true });
  });

  test('keeps the excuse that an operator gave its run meanwhile', async () => {
    const { one, two } = await twoServers();
    const commit = await pauseBeforeCommit(one, () => one.start(keyOf('12:00')));
    await two.skip(keyOf('12:00'), { attemptKey: undefined });

    expect((await commit()).wasRetried).toBe(true);
    expect(await two.run(idOf('12:00'))).toMatchObject({ health: 'EXCUSED', window: at('12:00') });
  });

  test('still notices another start after pruning', async () => {
    const { one, two, url } = await twoServers();
    const commit = await pauseBeforeCommit(one, () => one.start(keyOf('12:00')));
    await two.start(keyOf('12:00'));
    await two.internals().write(deleteCohortWrites);

    expect(await queryPostgres(url, 'select 1 from cohort_writes')).toEqual([]);
    expect((await commit()).answer).toMatchObject({ status: 'HELD' });
  });

  test('takes the exclusive lock if it opens an incident', async () => {
    const { one } = await twoServers();
    const statements = await statementsDuring(one, () => one.fail(keyOf('12:00')));
    expect(statements.filter(({ sql }) => sql.includes('_lock_shared('))).toEqual([]);
    expect(await eventsOf(one)).toContain('RUN_FAILED a');
  });
});

describeOnPostgres('a lone report', () => {
  test.each([
    ['a fixed schedule', { every: '5m' }],
    ['a within schedule', { within: '1h' }],
  ])('on %s takes at most four round trips, even if no row is cached', async (_, schedule) => {
    const { one, two } = await twoServers({ schedule });
    const { secret } = await one.createKey({ name: 'cron', role: 'PING' });
    const ping = () => fetch(`${one.url()}/ping/${secret}/rewards?cohort=b`);
    await ping();

    for (const time of ['12:05', '12:10']) {
      const input = `{ run: { job: "rewards", cohort: "a" }, attemptKey: "attempt-at-${time}" }`;
      const start = () => one.gql(`mutation { startRun(input: ${input}) { run { state } } }`);
      const complete = () => one.gql(`mutation { completeRun(input: ${input}) { state } }`);
      await one.advanceTo(time);
      for (const report of [start, complete, ping]) {
        // A direct statement empties the cache.
        await one.internals().write((tx) => tx.update('update head set id = id', []));
        const trips: unknown[] = [];
        one.statements.on('roundTrip', (sent) => trips.push(sent));
        await report();
        expect(trips.length).toBeLessThanOrEqual(4);
      }
      // The second round is that of a single server.
      await two.stop();
    }
    expect((await eventsOf(one)).filter((each) => each.startsWith('RUN_SUCC'))).toHaveLength(5);
  });
});
