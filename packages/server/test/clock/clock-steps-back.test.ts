import { at, describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { nodes } from '../helpers/alerts.ts';
import { defineSync, FIRST, refusal, syncAt, syncId, withSync } from '../helpers/sample-jobs.ts';
import { ledgerTime, setAhead, summary, tick } from '../helpers/wrong-clock.ts';

const setClock = (ledger: TestLedger, time: string) => (ledger.clock.now = Date.parse(at(time)));

const outages = async (ledger: TestLedger) =>
  nodes((await ledger.gql('{ outages { edges { node { startedAt endedAt } } } }')).outages);

const signal = async (ledger: TestLedger) =>
  (await ledger.gql('{ gate(experiment: "loot") { signal reason } }')).gate;

describeLedger("a ledger's clock that steps back", (open) => {
  test.each(['keeps running', 'restarts'])(
    'lets no edit move an open deadline, if the server %s',
    async (behaviour) => {
      const ledger = await withSync(open());
      if (behaviour === 'restarts') await ledger.restartAt('11:59:30');
      else setClock(ledger, '11:59:30');

      await defineSync(ledger, { grace: '1m' });
      expect(await ledger.run(syncId('12:00'))).toMatchObject({ deadline: at('12:07') });
      expect(await ledger.gql('{ now }')).toEqual({ now: at('12:00') });
    },
  );

  test('records no outage in the past, if a server starts meanwhile', async () => {
    const ledger = await withSync(open());
    await ledger.restartAt('09:00');

    const recorded = await outages(ledger);
    expect(recorded.map(({ startedAt }: any) => startedAt)).toEqual([at('12:00')]);
  });

  test('still takes reports for open windows, and shortens no lease', async () => {
    const ledger = await withSync(open());
    setClock(ledger, '11:00');
    expect(await ledger.start('sync', FIRST)).toMatchObject({ run: { id: syncId('12:00') } });
    expect(await ledger.renew('sync', FIRST)).toMatchObject({ expiresAt: at('12:00:30') });
    expect(await ledger.complete('sync', FIRST)).toMatchObject({ health: 'ON_TIME' });
  });

  test('refuses a guarded start that names no window, rather than answer ALREADY_SUCCEEDED', async () => {
    const ledger = await withSync(open());
    await ledger.complete('sync');
    setClock(ledger, '11:00');

    await expect(ledger.start('sync')).rejects.toMatchObject(
      refusal('UNAVAILABLE', 'clock', 'restore a backup'),
    );
    expect(await ledger.start(syncAt('12:00'))).toMatchObject({ status: 'ALREADY_SUCCEEDED' });
    expect(await ledger.start('sync', { plain: true })).toMatchObject({ status: 'STARTED' });
  });

  test('causes no outage if the step is small', async () => {
    const ledger = await withSync(open());
    setClock(ledger, '11:59:58');
    await ledger.start('sync');
    expect(await ledger.decide()).toEqual([]);
    expect(await outages(ledger)).toEqual([]);
  });

  test('is in the status while it lasts, and in the log once', async () => {
    const ledger = await withSync(open());
    const standstill = async () =>
      (await ledger.gql('{ status { standstill } }')).status.standstill;
    expect(await standstill()).toBeNull();

    for (const time of ['11:00', '11:30']) {
      setClock(ledger, time);
      await ledger.internals().heartbeat();
    }
    expect(await standstill()).toContain('30m behind');
    expect(ledger.logged).toMatchObject([{ msg: expect.stringContaining('1h behind') }]);

    await ledger.advanceTo('12:00');
    expect(await standstill()).toBeNull();
  });

  test('stops the watchdog and the gate if the step is large, and rolls back no open window', async () => {
    const ledger = await withSync(open(), { experiment: 'loot' });
    await ledger.complete(syncAt('12:00'));
    await ledger.advanceTo('12:06');
    expect(await signal(ledger)).toMatchObject({ signal: 'ADVANCE' });

    setClock(ledger, '12:02');
    await ledger.internals().heartbeat();
    await expect(ledger.decide()).rejects.toMatchObject(refusal('UNAVAILABLE', 'clock', '4m'));
    expect(await signal(ledger)).toEqual({ signal: 'WAIT', reason: expect.stringContaining('4m') });
    expect(await outages(ledger)).toEqual([{ startedAt: at('12:06'), endedAt: at('12:06') }]);

    await ledger.advanceTo('12:12');
    expect(await ledger.decide()).toEqual([`${syncId('12:05')} NOT_STARTED FREEZE`]);
  });

  test('voids nothing, however long it stays behind, if no jump explains it', async () => {
    const ledger = await withSync(open());
    await ledger.restartAt('12:05');
    await ledger.complete('sync');
    setClock(ledger, '11:00');
    await tick(20, ledger);

    expect(await ledgerTime(ledger)).toBe(at('12:05'));
    expect(await summary(ledger)).toEqual(['12:00 PENDING', '12:05 ON_TIME']);
  });

  test('voids nothing if it returns to a real outage for only a few seconds', async () => {
    const ledger = await withSync(open());
    const clock = await setAhead(ledger, '10m');
    await ledger.complete('sync');
    clock.stepBack();
    await tick(9, ledger);
    setClock(ledger, '12:10:10');
    await tick(20, ledger);

    expect((await ledger.run(syncId('12:10'))).finishedAt).toBe(at('12:10'));
    expect(await ledger.events({ types: ['CLOCK_CORRECTED'] })).toEqual([]);
  });

  test("voids nothing in a real outage until a worker's clock has stepped back too", async () => {
    const ledger = await withSync(open());
    await ledger.restartAt('14:00');
    await ledger.complete('sync', { times: { sentAt: at('14:00') } });
    setClock(ledger, '13:00');
    await tick(20, ledger);
    await ledger.start('sync', { plain: true, times: { sentAt: at('14:00:20') } });
    await tick(1, ledger);
    expect((await ledger.run(syncId('14:00'))).health).toBe('ON_TIME');

    await ledger.start('sync', { plain: true, times: { sentAt: at('13:00:21') } });
    await tick(1, ledger);
    expect(await ledgerTime(ledger)).toBe(at('13:00:22'));
    expect((await ledger.run(syncId('13:00'))).health).toBe('ON_TIME');
  });
});
