import { awaitRollbacks, latestCursor } from './harness/feed.ts';
import { dailyScheduleAt, defineJobs, numberedNames } from './harness/jobs.ts';
import { median } from './harness/measurements.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer, startWatchdog } from './harness/server.ts';

/**
 * Long enough for each miss to be handled separately, and chosen not to line up with the interval
 * of any server loop.
 */
const DEADLINE_SPACING_MS = 230;

/** Measures the time from a deadline until a subscriber receives the decision. */
export const oneMiss: Scenario = {
  name: 'one-miss',
  rounds: 1,
  async measure(round) {
    const server = await startServer(round);
    await startWatchdog(round, server);
    const after = await latestCursor(server);

    const schedule = dailyScheduleAt(Date.now() + 1000);
    const jobs = numberedNames('job', round.scaled(11)).map((name, index) => ({
      name,
      schedule,
      experiment: name,
      onWidespread: 'ROLLBACK' as const,
      grace: `${1000 + index * DEADLINE_SPACING_MS}ms`,
    }));
    await defineJobs(server, jobs);
    const delays = await awaitRollbacks(round, server, { after, count: jobs.length });

    return [
      { name: 'deadline to subscriber', value: median(delays), unit: 'ms', target: { under: 100 } },
    ];
  },
};
