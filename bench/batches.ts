import { pgbenchRate } from './harness/pgbench.ts';
import { completeInBatches, expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';
import { rateOf } from './harness/wrk.ts';

const BATCH = 250;
const CONNECTIONS = 4;

/** First successes on distinct runs, through `reportRuns`. */
export const batches: Scenario = {
  name: 'batches',
  async measure(stage) {
    const server = await startServer(stage);
    const runs = await expectRuns(server, 'burst', BATCH * Math.max(2, stage.sized(120)));

    const rate = BATCH * (await rateOf(stage, server, completeInBatches(runs, BATCH), CONNECTIONS));
    await verifyOnTime(server, 'burst', runs.length);
    await server.stop();

    const pgbench = await pgbenchRate(stage);
    return [
      { name: `reports, ${BATCH} to a request`, value: rate, unit: '/s' },
      { name: 'pgbench', value: pgbench, unit: '/s' },
      { name: 'against pgbench', value: rate / pgbench, unit: '×', target: { atLeast: 2 } },
    ];
  },
};
