import { afterTest, describeOnPostgres } from '@runledger/test-support/databases';
import { migratedPostgres } from '@runledger/test-support/migrated-databases';
import { actionsAt, defineRewards, idOf, keyOf, signalOf } from '@runledger/test-support/rollout';
import { statementsDuring } from '@runledger/test-support/store-probes';
import { at, openTestLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { startLedger } from '../../src/ledger/start-ledger.ts';
import { outages } from '../../src/store/tables/index.ts';

const outage = (from: string, to: string) => ({
  startedAt: at(from),
  endedAt: at(to),
  cause: 'NO_HEARTBEAT',
});

async function openOne(time: string) {
  const ledger = await openTestLedger(await migratedPostgres());
  await defineRewards(ledger);
  await ledger.advanceTo(time);
  return ledger;
}

/** Starts another server on the same database, which does not accept requests yet. */
async function connectTo({ database, clock }: TestLedger) {
  const server = await startLedger({
    database,
    clock: () => clock.now,
    onWarning: () => undefined,
  });
  afterTest(() => server.close());
  return server;
}

/** Adds a server that writes nothing more, as if it had stalled or been killed. */
async function addSilentServer(ledger: TestLedger, address = 'silent') {
  const server = await connectTo(ledger);
  await server.availability.join(address);
  return server;
}

/** Lets time pass while only this server writes its heartbeat. */
async function serveAloneUntil(ledger: TestLedger, time: string) {
  for (const end = Date.parse(at(time)); ledger.clock.now < end;) {
    ledger.clock.now = Math.min(end, ledger.clock.now + 2000);
    await ledger.internals().heartbeat();
  }
  await ledger.runLoopsOnce();
}

describeOnPostgres('servers that start and stop', () => {
  test('a second server that starts, and a first that then restarts, cause no outage', async () => {
    const one = await openOne('12:01');
    one.clock.now += 1000;
    const two = await openTestLedger(one.database, one.clock);
    await one.restartAt('12:01:02');

    expect(await two.outages()).toEqual([]);
    expect(await actionsAt(two, '12:02')).toEqual(['ROLLBACK']);
  });

  test('servers that all restart together cause an outage, however quick they are', async () => {
    const old = await openOne('12:01');
    await old.stop();

    old.clock.now += 500;
    const connectedFirst = await connectTo(old);
    old.clock.now += 500;
    const readyFirst = await openTestLedger(old.database, old.clock);
    old.clock.now += 500;
    await connectedFirst.availability.join('first');

    expect(await readyFirst.outages()).toEqual([outage('12:01', '12:01:01')]);
  });

  test('there is an outage if the only other server stops while a server is starting', async () => {
    const old = await openOne('12:01');
    const starting = await connectTo(old);
    await old.stop();

    old.clock.now += 500;
    await starting.availability.join('new');
    expect(await starting.db.find(outages, {})).toHaveLength(1);
  });
});

describeOnPostgres('one of two servers that stops writing', () => {
  test('is an outage while it lasts, so the other server does not roll back', async () => {
    const serving = await openOne('12:01:50');
    await addSilentServer(serving);
    await serveAloneUntil(serving, '12:01:52');
    expect(await serving.outages()).toEqual([]);

    await serveAloneUntil(serving, '12:02');
    expect(await serving.outages()).toEqual([outage('12:01:50', '12:02:01')]);
    expect(await serving.decide()).toEqual([`${idOf('12:00')} NOT_STARTED FREEZE`]);
  });

  test.each([
    ['writes again', 'ROLLBACK'],
    ['is an outage', 'FREEZE'],
  ])('just before a deadline holds up the decision until it %s', async (_, action) => {
    const serving = await openOne('12:01:59');
    const silent = await addSilentServer(serving);
    await serveAloneUntil(serving, '12:02:01');
    expect(await serving.due()).toMatchObject({ runs: [], nextDeadline: at('12:02:01.200') });

    if (action === 'ROLLBACK') await silent.heartbeat();
    await serveAloneUntil(serving, '12:02:01.001');
    expect(await serving.decide()).toEqual([`${idOf('12:00')} NOT_STARTED ${action}`]);
  });

  test('keeps leases from lapsing, because their renewals may be waiting there', async () => {
    const serving = await openOne('12:00');
    await serving.start(keyOf('12:00'));
    await addSilentServer(serving);
    await serveAloneUntil(serving, '12:00:50');
    expect((await serving.start(keyOf('12:00'))).status).toBe('HELD');
  });

  test('costs the other server extra statements only once a second', async () => {
    const serving = await openOne('12:00');
    const heartbeat = () => statementsDuring(serving, () => serving.internals().heartbeat());
    await addSilentServer(serving);
    // The first heartbeat learns of the other server, and writes are shared from then on.
    await heartbeat();
    const usual = await heartbeat();
    await serveAloneUntil(serving, '12:00:04');
    serving.clock.now += 999;
    expect(await heartbeat()).toHaveLength(usual.length);
  });

  test('is given up on after a minute, and records the whole gap if it ever wakes', async () => {
    const serving = await openOne('11:59');
    const silent = await addSilentServer(serving);
    await serveAloneUntil(serving, '12:00:10');
    expect(await actionsAt(serving, '12:07')).toEqual(['FREEZE', 'ROLLBACK']);
    expect(await serving.outages()).toEqual([outage('11:59', '12:00:01')]);

    await silent.heartbeat();
    expect(await serving.outages()).toEqual([outage('11:59', '12:07')]);
    expect(await signalOf(serving)).toBe('FREEZE');
    await serveAloneUntil(serving, '12:07:04');
    expect(await serving.outages()).toEqual([outage('11:59', '12:07:05')]);
  });

  test.each([
    ['12:00:02', []],
    ['12:00:06', [outage('12:00', '12:00:07')]],
  ])('is known to be gone once another takes its address, at %s', async (time, expected) => {
    const serving = await openOne('12:00');
    await addSilentServer(serving, 'port 1');
    await serveAloneUntil(serving, time);
    await (await addSilentServer(serving, 'port 1')).close();
    await serveAloneUntil(serving, '12:00:20');
    expect(await serving.outages()).toEqual(expected);
  });
});

describeOnPostgres('the only server, when it is killed', () => {
  test.each([
    ['at its address, however quickly', 'port 1', '12:00:00.500'],
    ['at another address', 'port 2', '12:00:03'],
  ])('is an outage until it is replaced %s', async (_, address, time) => {
    const old = await openOne('12:00');
    await addSilentServer(old, 'port 1');
    await old.stop();

    old.clock.now = Date.parse(at(time));
    const replacement = await addSilentServer(old, address);
    for (let count = 0; count < 3; count++) {
      old.clock.now += 2000;
      await replacement.heartbeat();
    }
    expect(await replacement.db.find(outages, {})).toMatchObject([
      { startedAt: Date.parse(at('12:00')), endedAt: Date.parse(at(time)) },
    ]);
  });
});
