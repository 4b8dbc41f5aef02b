import { awaitRollbacks, latestCursor } from './harness/feed.ts';
import { median } from './harness/figures.ts';
import { dailyFrom, defineJobs, numbered } from './harness/jobs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer, startWatchdog } from './harness/server.ts';

/** Far enough apart for each miss to be alone, and in step with no loop of the server. */
const APART = 230;

/** From a deadline until a subscriber has its decision. */
export const oneMiss: Scenario = {
  name: 'one-miss',
  async measure(stage) {
    const server = await startServer(stage);
    await startWatchdog(stage, server);
    const after = await latestCursor(server);

    const schedule = dailyFrom(Date.now() + 1000);
    const jobs = numbered('job', stage.sized(11)).map((name, index) => ({
      name,
      schedule,
      experiment: name,
      grace: `${1000 + index * APART}ms`,
    }));
    await defineJobs(server, jobs);
    const delays = await awaitRollbacks(stage, server, { after, count: jobs.length });

    return [
      { name: 'deadline to subscriber', value: median(delays), unit: 'ms', target: { under: 100 } },
    ];
  },
};
