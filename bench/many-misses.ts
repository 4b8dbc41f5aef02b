import { setTimeout } from 'node:timers/promises';
import type { JobInput } from '@runledger/sdk';
import { awaitRollbacks, latestCursor } from './harness/feed.ts';
import { timed } from './harness/figures.ts';
import { chunks, dailyFrom, defineJobs, numbered } from './harness/jobs.ts';
import { completeRun, expectRuns, send, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { type Server, startServer, startWatchdog } from './harness/server.ts';

const GRACE = 3000;
const REPORT_EVERY = 20;

/** Resolves to their window, which is put as far ahead as a trial says that defining them takes. */
async function scheduleTogether(server: Server, jobs: JobInput[]): Promise<number> {
  const [trial = [], ...rest] = chunks(jobs, 500);
  const took = await timed(() => defineJobs(server, trial));
  const window = Math.ceil((Date.now() + 1000 + 1.5 * took * (rest.length + 1)) / 1000) * 1000;
  await defineJobs(
    server,
    jobs.map((job) => ({ ...job, schedule: dailyFrom(window) })),
  );
  if (Date.now() >= window) throw new Error('The window opened before its jobs were defined.');
  return window;
}

/** Deadlines that pass at one instant, while another job goes on reporting. */
const missesOf = (name: string, jobsOf: (count: number) => JobInput[]): Scenario => ({
  name,
  async measure(stage) {
    const server = await startServer(stage);
    await startWatchdog(stage, server);
    const count = stage.sized(10_000);
    const healthy = await expectRuns(server, 'healthy', 2000);
    const jobs = jobsOf(count).map((job) => ({ ...job, grace: `${GRACE}ms` }));
    const deadline = (await scheduleTogether(server, jobs)) + GRACE;
    const after = await latestCursor(server);

    const decided = new AbortController();
    const waits: number[] = [];
    async function keepReporting(): Promise<void> {
      await setTimeout(Math.max(0, deadline - Date.now()));
      for (const run of healthy) {
        waits.push(await timed(() => send(server, completeRun(run))));
        if (decided.signal.aborted) return;
        await setTimeout(REPORT_EVERY);
      }
    }
    const [delays] = await Promise.all([
      awaitRollbacks(stage, server, { after, count }).finally(() => decided.abort()),
      keepReporting(),
    ]);
    await verifyOnTime(server, 'healthy', waits.length);

    const seconds = Math.max(...delays) / 1000;
    return [
      { name: `${count} on the feed`, value: seconds, unit: 's', target: { atMost: 3 } },
      { name: 'slowest report meanwhile', value: Math.max(...waits), unit: 'ms' },
    ];
  },
});

export const missedCohorts = missesOf('missed-cohorts', (count) => [
  { name: 'dead', experiment: 'dead', cohorts: numbered('cohort', count) },
]);

export const missedJobs = missesOf('missed-jobs', (count) =>
  numbered('dead', count).map((name) => ({ name, experiment: name })),
);
