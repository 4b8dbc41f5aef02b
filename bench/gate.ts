import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { numberedNames } from './harness/jobs.ts';
import { execute, fromRoot } from './harness/programs.ts';
import {
  buildBatchRequests,
  buildCompleteRequest,
  type RunKey,
  verifyOnTime,
} from './harness/runs.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';
import { startServer } from './harness/server.ts';
import { sendAll } from './harness/wrk.ts';

const COHORTS = numberedNames('cohort', 200);
const GATES = {
  'one cohort': ['/gate/loot/cohort-0'],
  '200 cohorts in turn': COHORTS.map((cohort) => `/gate/loot/${cohort}`),
  'an experiment of 200': ['/gate/loot'],
};

/**
 * Measures the gate URL over 64 connections: on an idle ledger, and while 16 more connections report
 * to the same experiment as fast as they can. Every answer must be ADVANCE, which is the most work.
 */
export const gate: Scenario = {
  name: 'gate',
  async measure(round) {
    const server = await startServer(round);
    const key = await server.createKey('READER');
    const job = 'rewards';
    await server.admin.defineJob({ name: job, grace: '1h', experiment: 'loot', cohorts: COHORTS });

    const start = Date.now() - 60_000;
    let windows = 0;
    const nextRuns = (windowCount: number): RunKey[] =>
      Array.from({ length: windowCount }, () => new Date(start + windows++).toISOString()).flatMap(
        (window) => COHORTS.map((cohort) => ({ job, cohort, window })),
      );
    const pause = (): Promise<void> => setTimeout(round.scaled(2000));
    async function report(): Promise<number> {
      const runs = nextRuns(round.scaled(20));
      return runs.length / (await sendAll(round, server, runs.map(buildCompleteRequest), 16));
    }

    /** Resolves to the requests per second while `work` runs. */
    async function rateDuring(
      work: () => Promise<unknown>,
      paths: readonly string[],
      expected = 'ADVANCE',
    ): Promise<number> {
      const args = [
        ...['--threads=1', '--connections=64', '--duration=1h', '--timeout=1m'],
        ...['-H', `Authorization: Bearer ${key}`, '--script', fromRoot('bench/harness/get.lua')],
        ...[server.url, '--', expected, ...paths],
      ];
      const wrk = execute('wrk', args, { signal: round.signal });
      const [{ stdout }] = await Promise.all([wrk, work().finally(() => wrk.child.kill('SIGINT'))]);
      const rate = Number(/Requests\/sec:\s*(\S+)/.exec(stdout)?.[1]);
      assert.ok(rate > 0, stdout);
      return rate;
    }

    await sendAll(round, server, buildBatchRequests(nextRuns(5), 200), 1);
    await rateDuring(report, Object.values(GATES).flat()); // Warms the server up.

    const measurements: Measurement[] = [
      { name: 'reports alone', value: await report(), unit: '/s' },
    ];
    for (const [name, paths] of Object.entries(GATES)) {
      const idle = await rateDuring(pause, paths);
      // The baseline is taken between the two figures that are compared with it.
      const healthz = await rateDuring(pause, ['/healthz'], 'ok');
      const reporting = report();
      const busy = await rateDuring(() => reporting, paths);
      const compare = (label: string, rate: number, atLeast: number): Measurement[] => [
        { name: label, value: rate, unit: '/s' },
        {
          name: `${label}, against /healthz`,
          value: rate / healthz,
          unit: '×',
          target: { atLeast },
        },
      ];
      measurements.push(
        ...compare(name, idle, 0.3),
        ...compare(`${name}, while reports flow`, busy, 0.1),
        { name: `reports beside ${name}`, value: await reporting, unit: '/s' },
      );
    }
    await verifyOnTime(server, job, windows * COHORTS.length);
    await server.stop();
    return measurements;
  },
};
