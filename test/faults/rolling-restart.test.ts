import { createLedger } from '@runledger/sdk';
import { describeOnPostgres, emptyPostgres } from '@runledger/test-support/databases';
import { freePort } from '@runledger/test-support/free-port';
import { startProxy } from '@runledger/test-support/proxy';
import { ADMIN_KEY, settingsFor, startServer } from '@runledger/test-support/runledger';
import { until } from '@runledger/test-support/until';
import { OUTAGE_THRESHOLD_MS } from '../../packages/server/src/domain/outages/outage.ts';
import { readAll, startLoad } from './load.ts';
import { TEST_TIMEOUT_MS, rounds, printSummary } from './rounds.ts';
import { startSubscriber } from './subscriber.ts';

describeOnPostgres('two servers under load', () => {
  it(
    'are killed and restarted in turn, with no report lost, no gap in a feed and no outage from a clean stop',
    async () => {
      const settings = await settingsFor(emptyPostgres);
      const startOn = (port: number | string) =>
        startServer({ ...settings, RUNLEDGER_PORT: String(port) });
      let [older, newer] = await Promise.all([
        startOn(await freePort()),
        startOn(await freePort()),
      ]);
      const balancer = await startProxy(older.url);
      const ledger = createLedger({
        url: balancer.url,
        key: ADMIN_KEY,
        onWarning: () => undefined,
      });
      const subscriber = await startSubscriber(ledger, older.admin);
      const load = await startLoad(older, newer);

      const restarts = rounds(2, 60);
      for (let round = 0; round < restarts; round++) {
        const received = subscriber.received.length;
        await load.untilMoreAcknowledged(50);
        await until(() => subscriber.received.length > received);

        balancer.forwardTo(newer.url);
        load.urls.delete(older.url);
        if (round % 3 === 0) await older.kill('SIGKILL');
        else expect(await older.kill('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
        await load.untilMoreAcknowledged(50);

        // The load pauses, so that only the survivor's own heartbeat prevents an outage.
        load.urls.clear();
        [older, newer] = [newer, await startOn(new URL(older.url).port)];
        load.urls.add(older.url).add(newer.url);
      }

      await load.expectAllStoredIn(newer.admin);
      await subscriber.expectNoGap(newer.admin);
      // A stall of the machine, or a killed server that is slow to return, is a real outage, which is
      // longer than the threshold. One that a restart caused would be shorter.
      const lengths = (await readAll(newer.admin, 'outages', 'startedAt endedAt')).map(
        ({ startedAt, endedAt }) => Date.parse(endedAt) - Date.parse(startedAt),
      );
      expect(lengths.filter((length) => length <= OUTAGE_THRESHOLD_MS)).toEqual([]);
      printSummary({ restarts, stored: load.acknowledged.length, outages: lengths });
    },
    TEST_TIMEOUT_MS,
  );
});
