import { once } from 'node:events';
import { connect } from 'node:net';
import { jest } from '@jest/globals';
import { codeOf, numbered, openOnSqlite } from '@runledger/test-support/api-helpers';
import { afterTest } from '@runledger/test-support/databases';
import { enqueue, stallWrites } from '@runledger/test-support/store-probes';
import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import type { Caller } from '../../src/domain/access/access.ts';
import { MAX_WAITING_WRITES } from '../../src/domain/shared/limits.ts';

const BATCH =
  'mutation ($reports: [ReportInput!]!) { reportRuns(reports: $reports) { run { health } } }';
const completion = (cohort: string, times?: object) => ({
  complete: {
    run: { job: 'rewards', cohort, window: at('12:00') },
    attemptKey: `key-of-${cohort}`,
    times,
  },
});
const rollbackOf = (cohort: string) => ({
  runId: `rewards/${cohort}/${at('12:00')}`,
  runVersion: 1,
  finding: 'NOT_STARTED',
  action: 'ROLLBACK',
});

async function nearDeadline(ledger: TestLedger, time = '12:00:59.500') {
  const job = { name: 'rewards', experiment: 'loot', cohorts: ['a', 'b'] };
  await ledger.define({ ...job, schedule: { every: '5m' }, grace: '1m' });
  await ledger.advanceTo(time);
  const [worker, watchdog] = [await ledger.withKey('WORKER'), await ledger.withKey('WATCHDOG')];
  // On SQLite the first look-up of a key would wait for a stalled transaction.
  for (const holder of [worker, watchdog]) await holder.gql('{ now }');
  return { ledger, worker, watchdog };
}

/** Fills the write queue until only `spare` places are left. */
function fillQueue(ledger: TestLedger, spare: number) {
  const inside = ledger.internals();
  const length = MAX_WAITING_WRITES - inside.waitingWrites - spare;
  return Promise.all(Array.from({ length }, () => inside.heartbeat()));
}

/** Uses up the memory budgets of some keys. Returns a function that releases the permits. */
function fillBudgets(ledger: TestLedger, ...keys: Caller[]) {
  const permits: { release(): unknown }[] = [];
  for (const key of keys) {
    expect(() => {
      for (;;) permits.push(ledger.internals().admission.admit(key));
    }).toThrow('too many requests');
  }
  return () => permits.forEach((permit) => permit.release());
}

/** Uses up the budget that all the keys of a role share. */
const fillBudget = (ledger: TestLedger, role: Caller['role']) =>
  fillBudgets(ledger, ...numbered(3).map((name) => ({ name, role, jobs: null })));

const statusOf = async (answer: Promise<Response>) => {
  const { status, headers } = await answer;
  return [status, headers.get('retry-after')];
};

describeLedger('an overloaded ledger', (open) => {
  test.each([
    ['before', '12:00:59.900'],
    ['just after', '12:01:00.200'],
  ])(
    'does not roll back a cohort whose report it refused %s the deadline',
    async (_, refusedAt) => {
      const { ledger, worker, watchdog } = await nearDeadline(await open());
      const release = await stallWrites(ledger);
      const queued = await enqueue(ledger, () => worker.gql(BATCH, { reports: [completion('a')] }));
      const backlog = fillQueue(ledger, 1);

      ledger.clock.now = Date.parse(at(refusedAt));
      const reports = [completion('b'), completion('b')];
      expect(await statusOf(worker.post(BATCH, { reports }))).toEqual([503, '1']);

      ledger.clock.now = Date.parse(at('12:01:00.300'));
      const decided = await enqueue(ledger, () =>
        watchdog.record(rollbackOf('a'), rollbackOf('b')),
      );
      await Promise.all([release(), backlog, queued.answer]);
      expect(await decided.answer).toEqual(['NOT_DUE', 'RECORDED']);
      expect((await ledger.run(rollbackOf('b').runId)).decision.action).toBe('FREEZE');
      expect(await ledger.outages()).toMatchObject([{ cause: 'OVERLOADED' }]);

      const times = { sentAt: at('12:01:00.300'), finishedAt: at('12:00:59.800') };
      await worker.gql(BATCH, { reports: [completion('b', times)] });
      expect(await ledger.gate('loot')).toMatchObject({ signal: 'ADVANCE' });
    },
  );
});

describe('an overloaded ledger', () => {
  test('handles a check-in ahead of the queued writes', async () => {
    const ledger = await openOnSqlite();
    const release = await stallWrites(ledger);
    const backlog = fillQueue(ledger, 0);
    const last = ledger.internals().write((tx) => Promise.resolve(tx.head.watchdogSeenAt));
    const checkedIn = ledger.gql('mutation { checkIn }');
    while (ledger.internals().waitingWrites < MAX_WAITING_WRITES + 2)
      await ledger.gql('{ __typename }');

    await Promise.all([release(), backlog, checkedIn]);
    expect(await last).toBe(ledger.clock.now);
  });

  test('records a long wait in its queue as an outage, though it never stopped writing', async () => {
    const { ledger } = await nearDeadline(await openOnSqlite());
    const moved = ledger.moveClockTo('12:01:02');
    const backlog = fillQueue(ledger, 5000);
    await Promise.all([moved, backlog]);
    expect(await ledger.outages()).toEqual([
      { startedAt: at('12:00:59.500'), endedAt: at('12:01:03'), cause: 'OVERLOADED' },
    ]);
  });

  test("lets other writes overtake a limited key's backlog, which is an outage only for its jobs", async () => {
    const { ledger, watchdog } = await nearDeadline(await openOnSqlite());
    const cohorts = numbered(20);
    await ledger.define({ name: 'noisy', grace: '1h', cohorts });
    const noisy = await ledger.withKey('WORKER', ['noisy']);
    await noisy.gql('{ now }');
    const reports = cohorts.map((cohort) => ({
      complete: { run: { job: 'noisy', cohort, window: at('12:00') }, attemptKey: `key-${cohort}` },
    }));

    const release = await stallWrites(ledger);
    const batch = await enqueue(ledger, () => noisy.gql(BATCH, { reports }));
    ledger.clock.now += 1000;
    const decision = await enqueue(ledger, () => watchdog.record(rollbackOf('a')));
    await release();
    await Promise.all([batch.answer, decision.answer]);

    const events = await ledger.events({ types: ['DECISION_RECORDED', 'RUN_SUCCEEDED'] });
    expect(events.map(({ job }) => job)).toEqual(['rewards', ...cohorts.map(() => 'noisy')]);
    const { outages } = await ledger.gql('{ outages { edges { node { cause jobs } } } }');
    expect(outages.edges).toEqual([{ node: { cause: 'OVERLOADED', jobs: ['noisy'] } }]);
  });

  test('records a lasting backlog of connections as an outage, but not connections that come one at a time', async () => {
    const ledger = await openOnSqlite();
    const port = Number(new URL(ledger.url()).port);
    const connectAll = (length: number) =>
      Promise.all(
        Array.from({ length }, () => once(connect(port, '127.0.0.1').end().resume(), 'close')),
      );
    // Each read of the clock adds half a second, as on a server with a slow event loop.
    let now = performance.now();
    const slow = jest.spyOn(performance, 'now').mockImplementation(() => (now += 500));
    afterTest(() => slow.mockRestore());

    for (const [together, outages] of [
      [1, []],
      [50, [{ cause: 'OVERLOADED' }]],
    ] as const) {
      for (let count = 0; count < 50; count += together) await connectAll(together);
      await ledger.internals().heartbeat();
      expect(await ledger.outages()).toMatchObject(outages);
    }
  });

  test('still records the outage for a refused request if the next transaction fails', async () => {
    const ledger = await openOnSqlite();
    fillBudget(ledger, 'WORKER')();
    await expect(ledger.internals().write((tx) => tx.sql('select nonsense'))).rejects.toThrow(
      /no such column: nonsense/,
    );
    await ledger.internals().heartbeat();
    expect(await ledger.outages()).toMatchObject([{ cause: 'OVERLOADED' }]);
  });

  test('has a separate budget for each role, so too many readers do not excuse a miss', async () => {
    const { ledger, worker, watchdog } = await nearDeadline(await openOnSqlite());
    const [reader, pinger] = [await ledger.withKey('READER'), await ledger.withKey('PING')];
    const get = (path: string) =>
      fetch(ledger.url() + path, { headers: { authorization: `Bearer ${reader.key}` } });

    const releaseReaders = fillBudget(ledger, 'READER');
    expect(await statusOf(reader.post('{ now }'))).toEqual([503, '1']);
    expect(await statusOf(get('/metrics'))).toEqual([503, '1']);
    expect(await (await get('/gate/loot')).json()).toMatchObject({ signal: 'FREEZE' });
    await worker.complete({ job: 'rewards', cohort: 'a' });
    await ledger.advanceTo('12:01');
    expect(await ledger.decide()).toEqual([`rewards/b/${at('12:00')} NOT_STARTED ROLLBACK`]);

    releaseReaders();
    for (const role of ['WORKER', 'PING']) fillBudget(ledger, role);
    expect(await statusOf(worker.post('{ now }'))).toEqual([503, '1']);
    expect(await statusOf(get(`/ping/${pinger.key}/rewards?cohort=a`))).toEqual([503, '1']);
    expect(await codeOf(watchdog.gql('mutation { checkIn }'))).toBe('OK');
    expect(await (await get('/metrics')).text()).toContain('runledger_overload_refusals_total 14');
  });

  test('releases every permit, however a request ends', async () => {
    const ledger = await openOnSqlite();
    for (const query of [
      '{',
      '{ nothing }',
      '{ runs(first: 1000) { edges { node { id cohort } } } }',
      'subscription { events(after: "nonsense") { type } }',
      `{ ${numbered(200).join(': now ')}: now }`,
      ' '.repeat(2 ** 20),
    ]) {
      await (await ledger.post(query)).text();
    }
    expect(ledger.internals().admission.usage).toEqual({ permits: 0, bytes: 0 });
  });
});
