import { setTimeout } from 'node:timers/promises';
import {
  buildBatchRequests,
  buildCompleteRequest,
  expectRuns,
  verifyOnTime,
} from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer, startWatchdog } from './harness/server.ts';
import { sendAll } from './harness/wrk.ts';

/** Measures the server's peak resident memory while single reports and batches arrive together. */
export const memory: Scenario = {
  name: 'memory',
  rounds: 1,
  async measure(round) {
    const server = await startServer(round);
    await startWatchdog(round, server);
    const atRest = await server.readMetric('residentMegabytes');
    const count = round.scaled(20_000);
    const single = await expectRuns(server, 'single', count);
    const batched = await expectRuns(server, 'batched', count);

    const load = Promise.all([
      sendAll(round, server, single.map(buildCompleteRequest)),
      sendAll(round, server, buildBatchRequests(batched, 250), 4),
    ]);
    // Poll for the peak. The operating system's peak figure is unusable, because a process inherits
    // its parent's.
    let peak = atRest;
    while (!(await Promise.race([load, setTimeout(20)]))) {
      peak = Math.max(peak, await server.readMetric('residentMegabytes'));
    }
    for (const job of ['single', 'batched']) await verifyOnTime(server, job, count);

    return [
      { name: 'resident at rest', value: atRest, unit: 'MB' },
      { name: 'peak under load', value: peak, unit: 'MB', target: { atMost: 186 } },
    ];
  },
};
