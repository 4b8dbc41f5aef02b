import assert from 'node:assert/strict';
import { timed } from './harness/figures.ts';
import { numbered } from './harness/jobs.ts';
import { verifyOnTime } from './harness/runs.ts';
import type { Figure, Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

const LAPSES = '{ events(filter: { types: [RUN_UNCERTAIN] }, first: 1) { edges { cursor } } }';

/** One call of `reportCohorts`: a start and a completion for each cohort. */
export const cohorts: Scenario = {
  name: 'cohorts',
  async measure(stage) {
    const server = await startServer(stage);
    const count = stage.sized(10_000);
    const cohorts = numbered('cohort', count);

    async function figureAt(concurrency: number): Promise<Figure> {
      const job = `reminders-${concurrency}`;
      await server.admin.defineJob({ name: job, grace: '1h', experiment: job, cohorts });
      const took = await timed(() =>
        server.worker.reportCohorts({ job, window: new Date(), concurrency }, () => undefined),
      );
      await verifyOnTime(server, job, count);
      const name = `${count} cohorts, ${concurrency} at a time`;
      return { name, value: took / 1000, unit: 's', target: { under: 5 } };
    }
    const figures = [await figureAt(500), await figureAt(8)];

    const { events } = await server.admin.request<{ events: { edges: unknown[] } }>(LAPSES);
    assert.equal(events.edges.length, 0, 'A lease lapsed.');
    return figures;
  },
};
