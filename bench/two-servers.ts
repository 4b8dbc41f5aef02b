import { createDistantDatabase } from './harness/network.ts';
import type { Round } from './harness/round.ts';
import { buildBatchLoad, buildSingleLoad, expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';
import { createEmptyDatabase, type Database, type Server, startServer } from './harness/server.ts';
import { measureThroughput, type Throughput } from './harness/throughput.ts';
import { splitWarmUp } from './harness/wrk.ts';

const WORKLOADS = [
  { name: 'completeRun', thousands: 6, buildLoad: buildSingleLoad },
  { name: 'batches', thousands: 12, buildLoad: buildBatchLoad },
];

/**
 * Compares two servers on one PostgreSQL with one. Each server gets the same number of connections
 * and reports as the single server does, for a job of its own.
 */
const compareServers = (
  scenario: string,
  createDatabase: (round: Round) => Promise<Database>,
): Scenario => ({
  name: scenario,
  rounds: 1,
  databases: ['postgres'],
  async measure(round) {
    const database = await createDatabase(round);
    const first = await startServer(round, { database });
    const second = await startServer(round, { database });
    const measurements: Measurement[] = [];

    for (const { name, thousands, buildLoad } of WORKLOADS) {
      async function measureOn(label: string, servers: readonly Server[]): Promise<Throughput> {
        const count = 1000 * round.scaled(thousands);
        const jobs = servers.map((_, index) => `${name}-${label.replace(' ', '-')}-${index}`);
        const runsByJob = await Promise.all(jobs.map((job) => expectRuns(first, job, count)));
        // The warm-up and the timed part are each split among the servers, in order.
        const parts = runsByJob.map((runs) => splitWarmUp(buildLoad(runs).requests));
        const requests = [0, 1].flatMap((part) => parts.flatMap((each) => each[part] ?? []));
        const load = { ...buildLoad([]), requests };
        const result = await measureThroughput(round, `${name}, ${label}`, servers, load);
        for (const job of jobs) await verifyOnTime(first, job, count);
        return result;
      }
      // Without this, whichever is measured first would also pay for V8's compiling.
      await measureOn('warm-up', [first, second]);
      const two = await measureOn('two servers', [first, second]);
      const one = await measureOn('one server', [first]);
      measurements.push(...two.measurements, ...one.measurements, {
        name: `${name}, two against one`,
        value: two.rate / one.rate,
        unit: '×',
      });
    }
    return measurements;
  },
});

export const twoServers = compareServers('two-servers', createEmptyDatabase);
export const twoServersWithDelay = compareServers('network-delay', createDistantDatabase);
