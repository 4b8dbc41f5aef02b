import { measurePgbenchRate } from './harness/pgbench.ts';
import { buildBatchLoad, expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';
import { measureThroughput } from './harness/throughput.ts';

/** Measures the throughput of `reportRuns`. Each report is the first success of a different run. */
export const batches: Scenario = {
  name: 'batches',
  async measure(round) {
    const server = await startServer(round);
    const runs = await expectRuns(server, 'burst', 1000 * round.scaled(40));

    const load = buildBatchLoad(runs);
    const { rate, measurements } = await measureThroughput(round, 'batches', [server], load);
    await verifyOnTime(server, 'burst', runs.length);
    await server.stop();

    const pgbench = await measurePgbenchRate(round);
    const atLeast = { sqlite: 3.5, postgres: 2.2 }[round.database];
    return [
      ...measurements,
      { name: 'pgbench', value: pgbench, unit: '/s' },
      { name: 'against pgbench', value: rate / pgbench, unit: '×', target: { atLeast } },
    ];
  },
};
