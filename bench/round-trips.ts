import { setTimeout } from 'node:timers/promises';
import { measureMs, median } from './harness/measurements.ts';
import { createDistantDatabase, DELAY_MS, measureRoundTripMs } from './harness/network.ts';
import { preparePings, verifyPings } from './harness/pings.ts';
import { buildCompleteRequest, expectRuns, send, verifyOnTime } from './harness/runs.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

/**
 * Counts the round trips to PostgreSQL on the wire, for one report at a time. Heartbeats and
 * background loops overlap only a few of the reports, so the median leaves them out.
 */
export const roundTrips: Scenario = {
  name: 'round-trips',
  rounds: 1,
  databases: ['postgres'],
  async measure(round) {
    const database = await createDistantDatabase(round);
    const server = await startServer(round, { database });
    const count = round.scaled(40);

    async function measureEach<Item>(
      name: string,
      items: readonly Item[],
      report: (item: Item) => Promise<unknown>,
    ): Promise<Measurement[]> {
      const trips: number[] = [];
      const times: number[] = [];
      for (const item of items) {
        const before = database.countRoundTrips();
        times.push(await measureMs(() => report(item)));
        // Statements that follow the response count too.
        await setTimeout(3 * DELAY_MS);
        trips.push(database.countRoundTrips() - before);
      }
      return [
        { name, value: median(trips), unit: 'round trips', target: { atMost: 4 } },
        { name: `${name}, with ${DELAY_MS} ms of delay`, value: median(times), unit: 'ms' },
      ];
    }

    const measurements: Measurement[] = [];
    const ping = async (path: string): Promise<string> => (await fetch(server.url + path)).text();
    for (const [index, kind] of (['every', 'within'] as const).entries()) {
      const paths = await preparePings(server, kind, count);
      // The first report of a job also reads its version, which the server then keeps.
      for (const which of ['first', 'second'])
        measurements.push(...(await measureEach(`a job's ${which} ping on ${kind}`, paths, ping)));
      await verifyPings(server, 2 * count * (index + 1));
    }

    const requests = (await expectRuns(server, 'export', count)).map(buildCompleteRequest);
    measurements.push(...(await measureEach('completeRun', requests, (it) => send(server, it))));
    await verifyOnTime(server, 'export', count);

    const roundTripMs = await measureRoundTripMs(database.url);
    return [...measurements, { name: 'select 1, with the delay', value: roundTripMs, unit: 'ms' }];
  },
};
