import { setTimeout } from 'node:timers/promises';
import { median, timed } from './harness/figures.ts';
import { expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

/** `report` around work that takes no time, one call at a time, with a rest between them. */
export const overhead: Scenario = {
  name: 'overhead',
  async measure(stage) {
    const server = await startServer(stage);
    const runs = await expectRuns(server, 'export', stage.sized(150));

    const times: number[] = [];
    for (const run of runs) {
      await setTimeout(5);
      times.push(await timed(() => server.worker.report(run, () => undefined)));
    }
    await verifyOnTime(server, 'export', runs.length);

    return [{ name: 'what report adds', value: median(times), unit: 'ms', target: { under: 10 } }];
  },
};
