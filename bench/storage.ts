import Sqlite from 'libsql';
import { numberedNames } from './harness/jobs.ts';
import { queryPostgres } from './harness/postgres.ts';
import { verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { type Database, startServer } from './harness/server.ts';

const WINDOWS = 10;

/**
 * Returns the size of the tables and indexes in bytes, including dead rows left by updates but not
 * the write-ahead log.
 */
export async function readDatabaseSize(database: Database): Promise<number> {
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
    return [{ name: 'stored for each run', value, unit: 'bytes' }];
  },
};
