import { setTimeout } from 'node:timers/promises';
import { completeInBatches, completeRun, expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer, startWatchdog } from './harness/server.ts';
import { sendAll } from './harness/wrk.ts';

/** The most that the server ever holds, while single reports and batches arrive together. */
export const memory: Scenario = {
  name: 'memory',
  rounds: 1,
  async measure(stage) {
    const server = await startServer(stage);
    await startWatchdog(stage, server);
    const atRest = await server.ask('megabytes');
    const count = stage.sized(20_000);
    const single = await expectRuns(server, 'single', count);
    const batched = await expectRuns(server, 'batched', count);

    const load = Promise.all([
      sendAll(stage, server, single.map(completeRun)),
      sendAll(stage, server, completeInBatches(batched, 250), 4),
    ]);
    // The system's own high-water mark will not do: a process inherits that of its parent.
    let peak = atRest;
    while (!(await Promise.race([load, setTimeout(20)]))) {
      peak = Math.max(peak, await server.ask('megabytes'));
    }
    for (const job of ['single', 'batched']) await verifyOnTime(server, job, count);

    return [
      { name: 'resident at rest', value: atRest, unit: 'MB' },
      { name: 'peak under load', value: peak, unit: 'MB', target: { under: 200 } },
    ];
  },
};
