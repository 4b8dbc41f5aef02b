import { preparePings, verifyPings } from './harness/pings.ts';
import type { Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';
import { measureThroughput } from './harness/throughput.ts';
import { measureHealthzRate } from './harness/wrk.ts';

/**
 * Measures the throughput of ping URLs over 64 connections. Each of 1,000 jobs is pinged twelve
 * times, and each ping stores an attempt.
 */
const pingsOn = (kind: 'every' | 'within'): Scenario => ({
  name: `pings-${kind}`,
  async measure(round) {
    const server = await startServer(round);
    const requests = await preparePings(server, kind, round.scaled(12_000));

    const { rate, measurements } = await measureThroughput(round, 'pings', [server], { requests });
    const healthz = await measureHealthzRate(round, server);
    await verifyPings(server, requests.length);

    const atLeast = { sqlite: 0.25, postgres: 0.2 }[round.database];
    return [
      ...measurements,
      { name: '/healthz', value: healthz, unit: '/s' },
      { name: 'against /healthz', value: rate / healthz, unit: '×', target: { atLeast } },
    ];
  },
});

export const everyPings = pingsOn('every');
export const withinPings = pingsOn('within');
