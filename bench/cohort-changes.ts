import assert from 'node:assert/strict';
import { readDatabaseSize } from './harness/database.ts';
import { numberedNames } from './harness/jobs.ts';
import { measureMs, median } from './harness/measurements.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

/** Enough for the growth of the database to be many pages. */
const CHANGES = 200;

/** Adds and removes one cohort at a time, in a job that is close to the limit. */
export const cohortChanges: Scenario = {
  name: 'cohort-changes',
  rounds: 1,
  async measure(round) {
    const { admin, worker, database } = await startServer(round);
    const name = 'rent-reminder';
    const cohorts = numberedNames('tenant-of-a-large-job', round.scaled(10_000 - CHANGES));
    const newcomers = numberedNames('newcomer', CHANGES);
    const defineMs = await measureMs(() =>
      admin.defineJob({ name, schedule: { every: '1d' }, grace: '1h', experiment: name, cohorts }),
    );

    async function measureEach(
      title: string,
      change: (cohort: string) => Promise<unknown>,
    ): Promise<Measurement[]> {
      const before = await readDatabaseSize(database);
      const times: number[] = [];
      for (const cohort of newcomers) times.push(await measureMs(() => change(cohort)));
      const bytes = ((await readDatabaseSize(database)) - before) / CHANGES;
      return [
        { name: `${title}: time`, value: median(times), unit: 'ms' },
        { name: `${title}: stored`, value: bytes, unit: 'bytes', target: { under: 3000 } },
      ];
    }
    const measurements = [
      { name: `define ${cohorts.length} cohorts`, value: defineMs, unit: 'ms' },
      ...(await measureEach('add one', (cohort) => worker.addCohorts(name, [cohort]))),
      ...(await measureEach('remove one', (cohort) => worker.removeCohorts(name, [cohort]))),
      ...(await measureEach('replace one in the whole list', (cohort) =>
        worker.defineJob({ name, cohorts: [...cohorts, cohort] }),
      )),
    ];

    const job = await admin.job(name);
    assert.equal(job?.version, 1 + 3 * CHANGES);
    assert.deepEqual(job.cohorts, [...cohorts, newcomers.at(-1)]);
    return measurements;
  },
};
