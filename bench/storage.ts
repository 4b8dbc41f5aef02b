import Sqlite from 'libsql';
import { numbered } from './harness/jobs.ts';
import { queryPostgres } from './harness/postgres.ts';
import { verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { type Database, startServer } from './harness/server.ts';

const WINDOWS = 10;

/** Tables and indexes, with the dead rows that updates leave, and without the write-ahead log. */
async function bytesIn(database: Database): Promise<number> {
  if ('url' in database) {
    const size = 'select pg_database_size(current_database()) as bytes';
    const [row] = await queryPostgres<{ bytes: string }>(database.url, size);
    return Number(row?.bytes);
  }
  const sqlite = new Sqlite(database.file);
  const size = 'select page_count * page_size as bytes from pragma_page_count, pragma_page_size';
  const [row] = sqlite.prepare(size).all() as { bytes: number }[];
  sqlite.close();
  return Number(row?.bytes);
}

/** What a run that is expected, started and completed adds, with its attempt and its events. */
export const storage: Scenario = {
  name: 'storage',
  rounds: 1,
  async measure(stage) {
    const server = await startServer(stage);
    const job = 'rent-reminder';
    const cohorts = numbered('cohort', stage.sized(1000));
    await server.admin.defineJob({ name: job, grace: '1h', experiment: job, cohorts });

    const before = await bytesIn(server.database);
    for (let done = 0; done < WINDOWS; done++) {
      const options = { job, window: new Date(), revision: '4f2a9c1', concurrency: 64 };
      await server.worker.reportCohorts(options, (run) => run.count({ treated: 412 }));
    }
    const runs = WINDOWS * cohorts.length;
    await verifyOnTime(server, job, runs);

    const value = ((await bytesIn(server.database)) - before) / runs;
    return [{ name: 'stored for each run', value, unit: 'bytes' }];
  },
};
