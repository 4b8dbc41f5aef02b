import assert from 'node:assert/strict';
import { timed } from './harness/figures.ts';
import { numbered } from './harness/jobs.ts';
import { verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';

const LAPSES = '{ events(filter: { types: [RUN_UNCERTAIN] }, first: 1) { edges { cursor } } }';

/** One call of `reportCohorts` with its defaults: a start and a completion for each cohort. */
export const cohorts: Scenario = {
  name: 'cohorts',
  async measure(stage) {
    const server = await startServer(stage);
    const [job, count] = ['reminders', stage.sized(10_000)];
    const cohorts = numbered('cohort', count);
    await server.admin.defineJob({ name: job, grace: '1h', experiment: job, cohorts });

    const took = await timed(() =>
      server.worker.reportCohorts({ job, window: new Date() }, () => undefined),
    );
    await verifyOnTime(server, job, count);
    const { events } = await server.admin.request<{ events: { edges: unknown[] } }>(LAPSES);
    assert.equal(events.edges.length, 0, 'A lease lapsed.');

    return [{ name: `${count} cohorts`, value: took / 1000, unit: 's', target: { under: 5 } }];
  },
};
