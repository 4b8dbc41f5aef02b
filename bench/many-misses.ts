import { setTimeout } from 'node:timers/promises';
import type { JobInput } from '@runledger/sdk';
import { awaitRollbacks, latestCursor } from './harness/feed.ts';
import { chunk, dailyScheduleAt, defineJobs, numberedNames } from './harness/jobs.ts';
import { measureMs } from './harness/measurements.ts';
import { buildCompleteRequest, expectRuns, send, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { type Server, startServer, startWatchdog } from './harness/server.ts';

const GRACE_MS = 3000;
const REPORT_INTERVAL_MS = 20;

/**
 * Gives all jobs the same window, and resolves to its time. A timed trial batch estimates how long
 * defining them takes, so that the window opens after that.
 */
async function scheduleTogether(server: Server, jobs: JobInput[]): Promise<number> {
  const [trial = [], ...rest] = chunk(jobs, 500);
  const trialMs = await measureMs(() => defineJobs(server, trial));
  const window = Math.ceil((Date.now() + 1000 + 1.5 * trialMs * (rest.length + 1)) / 1000) * 1000;
  await defineJobs(
    server,
    jobs.map((job) => ({ ...job, schedule: dailyScheduleAt(window) })),
  );
  if (Date.now() >= window) throw new Error('The window opened before its jobs were defined.');
  return window;
}

/**
 * Creates a scenario in which many deadlines pass at the same instant, while another job keeps
 * reporting.
 */
const createMissScenario = (name: string, buildJobs: (count: number) => JobInput[]): Scenario => ({
  name,
  async measure(round) {
    const server = await startServer(round);
    await startWatchdog(round, server);
    const count = round.scaled(10_000);
    const healthy = await expectRuns(server, 'healthy', 2000);
    const policy = { grace: `${GRACE_MS}ms`, onWidespread: 'ROLLBACK' } as const;
    const jobs = buildJobs(count).map((job) => ({ ...job, ...policy }));
    const deadline = (await scheduleTogether(server, jobs)) + GRACE_MS;
    const after = await latestCursor(server);

    const decided = new AbortController();
    const latencies: number[] = [];
    async function keepReporting(): Promise<void> {
      await setTimeout(Math.max(0, deadline - Date.now()));
      for (const run of healthy) {
        latencies.push(await measureMs(() => send(server, buildCompleteRequest(run))));
        if (decided.signal.aborted) return;
        await setTimeout(REPORT_INTERVAL_MS);
      }
    }
    const [delays] = await Promise.all([
      awaitRollbacks(round, server, { after, count }).finally(() => decided.abort()),
      keepReporting(),
    ]);
    await verifyOnTime(server, 'healthy', latencies.length);

    const seconds = Math.max(...delays) / 1000;
    const target = { atMost: { sqlite: 1.5, postgres: 2.5 }[round.database] };
    return [
      { name: `${count} on the feed`, value: seconds, unit: 's', target },
      { name: 'slowest report meanwhile', value: Math.max(...latencies), unit: 'ms' },
    ];
  },
});

export const missedCohorts = createMissScenario('missed-cohorts', (count) => [
  { name: 'dead', experiment: 'dead', cohorts: numberedNames('cohort', count) },
]);

export const missedJobs = createMissScenario('missed-jobs', (count) =>
  numberedNames('dead', count).map((name) => ({ name, experiment: name })),
);
