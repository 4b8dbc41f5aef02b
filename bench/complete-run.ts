import { buildSingleLoad, expectRuns, verifyOnTime } from './harness/runs.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';
import { measureThroughput } from './harness/throughput.ts';
import { measureRate, type Request } from './harness/wrk.ts';

/**
 * Measures the throughput of `completeRun` over 64 connections. Each request is the first success
 * of a different run.
 */
export const singleReports: Scenario = {
  name: 'complete-run',
  async measure(round) {
    const server = await startServer(round);
    const runs = await expectRuns(server, 'burst', round.scaled(20_000));

    const load = buildSingleLoad(runs);
    const { rate, measurements } = await measureThroughput(round, 'completeRun', [server], load);
    const rateOf = (query: string): Promise<number> =>
      measureRate(round, server, Array<Request>(runs.length).fill({ query }));
    const emptyRate = await rateOf('{__typename}');
    // A query goes through all of yoga. This takes the same, shorter path as a report.
    const emptyMutationRate = await rateOf('mutation {__typename}');
    await verifyOnTime(server, 'burst', runs.length);

    const atLeast = { sqlite: 0.7, postgres: 0.6 }[round.database];
    return [
      ...measurements,
      { name: '{__typename}', value: emptyRate, unit: '/s' },
      { name: 'against {__typename}', value: rate / emptyRate, unit: '×', target: { atLeast } },
      { name: 'mutation {__typename}', value: emptyMutationRate, unit: '/s' },
      { name: 'against mutation {__typename}', value: rate / emptyMutationRate, unit: '×' },
    ];
  },
};
