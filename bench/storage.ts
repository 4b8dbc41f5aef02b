import { readDatabaseSize } from './harness/database.ts';
import { numberedNames } from './harness/jobs.ts';
import { verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

const WINDOWS = 10;

/**
 * Measures the storage used by a run that is expected, started and completed, including its attempt
 * and events.
 */
export const storage: Scenario = {
  name: 'storage',
  rounds: 1,
  async measure(round) {
    const server = await startServer(round);
    const job = 'rent-reminder';
    const cohorts = numberedNames('cohort', round.scaled(1000));
    await server.admin.defineJob({ name: job, grace: '1h', experiment: job, cohorts });

    const before = await readDatabaseSize(server.database);
    for (let done = 0; done < WINDOWS; done++) {
      const options = { job, window: new Date(), revision: '4f2a9c1', concurrency: 64 };
      await server.worker.reportCohorts(options, (run) => run.count({ treated: 412 }));
    }
    const runs = WINDOWS * cohorts.length;
    await verifyOnTime(server, job, runs);

    const value = ((await readDatabaseSize(server.database)) - before) / runs;
    const target = { atMost: round.database === 'sqlite' ? 500 : 1500 };
    return [{ name: 'stored for each run', value, unit: 'bytes', target }];
  },
};
