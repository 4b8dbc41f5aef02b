import { pgbenchRate } from './harness/pgbench.ts';
import { completeRun, expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Figure, Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';
import { rateOf, type Request } from './harness/wrk.ts';

/** First successes on distinct runs, one request each, over 64 connections. */
export const singleReports: Scenario = {
  name: 'complete-run',
  async measure(stage) {
    const server = await startServer(stage);
    const count = stage.sized(15_000);
    const runs = await expectRuns(server, 'burst', count);

    const empty = await rateOf(
      stage,
      server,
      Array<Request>(count).fill({ query: '{__typename}' }),
    );
    const rate = await rateOf(stage, server, runs.map(completeRun));
    await verifyOnTime(server, 'burst', count);
    await server.stop();

    const figures: Figure[] = [
      { name: 'completeRun', value: rate, unit: '/s' },
      { name: '{__typename}', value: empty, unit: '/s' },
      { name: 'against {__typename}', value: rate / empty, unit: '×', target: { atLeast: 0.5 } },
    ];
    if (stage.database === 'sqlite') return figures;
    const pgbench = await pgbenchRate(stage);
    return [
      ...figures,
      { name: 'pgbench', value: pgbench, unit: '/s' },
      { name: 'against pgbench', value: rate / pgbench, unit: '×', target: { atLeast: 0.4 } },
    ];
  },
};
