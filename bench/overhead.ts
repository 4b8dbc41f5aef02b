import { setTimeout } from 'node:timers/promises';
import { median, measureMs } from './harness/measurements.ts';
import { expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

/**
 * Times `report` around an empty function, one call at a time, with a short pause between calls.
 */
export const overhead: Scenario = {
  name: 'overhead',
  rounds: 1,
  async measure(round) {
    const server = await startServer(round);
    const runs = await expectRuns(server, 'export', round.scaled(150));

    const times: number[] = [];
    for (const run of runs) {
      await setTimeout(5);
      times.push(await measureMs(() => server.worker.report(run, () => undefined)));
    }
    await verifyOnTime(server, 'export', runs.length);

    const target = { atMost: { sqlite: 5, postgres: 8 }[round.database] };
    return [{ name: 'what report adds', value: median(times), unit: 'ms', target }];
  },
};
