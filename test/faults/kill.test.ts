import { randomInt } from 'node:crypto';
import { describeOnBothDatabases } from '@runledger/test-support/databases';
import { settingsFor, startServer } from '@runledger/test-support/runledger';
import { until } from '@runledger/test-support/until';
import { readAll, startLoad } from './load.ts';
import { TEST_TIMEOUT_MS, rounds, printSummary } from './rounds.ts';

describeOnBothDatabases('a server under load', (empty) => {
  it(
    'loses no acknowledged report to kill -9, and records each restart as an outage',
    async () => {
      const settings = await settingsFor(empty);
      let server = await startServer(settings);
      const load = await startLoad(server);
      const kills: number[] = [];

      while (kills.length < rounds(1, 100)) {
        await load.untilMoreAcknowledged(randomInt(1, 150));
        load.urls.clear();
        await server.kill('SIGKILL');
        kills.push(Date.now());
        server = await startServer(settings);
        load.urls.add(server.url);
      }

      await load.expectAllStoredIn(server.admin);
      // A server that was killed at another address counts as gone only after two seconds.
      await until(async () => {
        const outages = await readAll(server.admin, 'outages', 'startedAt endedAt');
        return kills.every((time) =>
          outages.some((it) => Date.parse(it.startedAt) <= time && time <= Date.parse(it.endedAt)),
        );
      });
      printSummary({
        kills: kills.length,
        stored: load.acknowledged.length,
        cutOff: load.failures.length,
      });
    },
    TEST_TIMEOUT_MS,
  );
});
