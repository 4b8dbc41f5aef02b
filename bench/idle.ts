import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { timed } from './harness/figures.ts';
import { dailyFrom, defineJobs, numbered } from './harness/jobs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer, startWatchdog } from './harness/server.ts';

const STATE = '{ jobCount status { watchdogAlive } runs(first: 1) { edges { cursor } } }';

/** The CPU that a server and a watchdog use together, with many jobs and nothing due. */
export const idle: Scenario = {
  name: 'idle',
  rounds: 1,
  async measure(stage) {
    const server = await startServer(stage);
    const watchdog = await startWatchdog(stage, server);
    const jobCount = stage.sized(10_000);
    const schedule = dailyFrom(Date.now() + 3_600_000);
    await defineJobs(
      server,
      numbered('job', jobCount).map((name) => ({ name, schedule, grace: '5m' })),
    );
    await setTimeout(stage.sized(30_000)); // V8 is still collecting what the definitions left.

    const cpuSeconds = async (): Promise<number> =>
      (await server.ask('cpuSeconds')) + (await watchdog.ask('cpuSeconds'));
    const before = await cpuSeconds();
    const seconds = (await timed(() => setTimeout(stage.sized(15_000)))) / 1000;
    const value = (100 * ((await cpuSeconds()) - before)) / seconds;

    const expected = { jobCount, status: { watchdogAlive: true }, runs: { edges: [] } };
    assert.deepEqual(await server.admin.request(STATE), expected);
    return [{ name: `${jobCount} jobs`, value, unit: '% of a core', target: { under: 2 } }];
  },
};
