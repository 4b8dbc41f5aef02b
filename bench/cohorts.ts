import assert from 'node:assert/strict';
import { numberedNames } from './harness/jobs.ts';
import { measureMs } from './harness/measurements.ts';
import { verifyOnTime } from './harness/runs.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

const LAPSED_LEASES_QUERY =
  '{ events(filter: { types: [RUN_UNCERTAIN] }, first: 1) { edges { cursor } } }';

/** Times one call of `reportCohorts`, which sends a start and a completion for each cohort. */
export const cohorts: Scenario = {
  name: 'cohorts',
  async measure(round) {
    const server = await startServer(round);
    const count = round.scaled(10_000);
    const cohorts = numberedNames('cohort', count);
    const target = { atMost: { sqlite: 5, postgres: 8 }[round.database] };

    async function measureAt(concurrency?: number): Promise<Measurement> {
      const job = `reminders-${concurrency ?? 'default'}`;
      await server.admin.defineJob({ name: job, grace: '1h', experiment: job, cohorts });
      const elapsedMs = await measureMs(() =>
        server.worker.reportCohorts({ job, window: new Date(), concurrency }, () => undefined),
      );
      await verifyOnTime(server, job, count);
      const name = `${count} cohorts, ${concurrency ? `${concurrency} at a time` : 'default settings'}`;
      return { name, value: elapsedMs / 1000, unit: 's', target };
    }
    const measurements = [await measureAt(500), await measureAt()];

    const { events } = await server.admin.request<{ events: { edges: unknown[] } }>(
      LAPSED_LEASES_QUERY,
    );
    assert.equal(events.edges.length, 0, 'A lease lapsed.');
    return measurements;
  },
};
