import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { defineJobs, numberedNames } from './harness/jobs.ts';
import { measureMs } from './harness/measurements.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';
import { type Server, startServer } from './harness/server.ts';

const MEMORY_CAP_MB = 512;
const FLOOD_CONNECTIONS = 32;

const DEFINE = 'mutation ($input: JobInput!) { defineJob(input: $input) { name } }';
const REPORT =
  'mutation ($reports: [ReportInput!]!) { reportRuns(reports: $reports) { lease { held } } }';

const run = { job: 'job', window: new Date(0) };
const buildBody = (query: string, variables?: object): string =>
  JSON.stringify({ query, variables });
const buildDefineBody = (fields: object): string =>
  buildBody(DEFINE, { input: { name: 'other', grace: '1h', ...fields } });
const buildRenewalsBody = (count: number): string =>
  buildBody(REPORT, { reports: Array(count).fill({ renew: { run, attemptKey: 'attempt-1' } }) });

/**
 * One request body for each limit that is costly to check. Each exceeds its limit by as much as the
 * maximum body size allows.
 */
const buildOverLimitBodies = (): Record<string, string> => ({
  name: buildDefineBody({ name: '\u0301\u0323'.repeat(250_000) }),
  reason: buildDefineBody({ reason: 'x'.repeat(1e6) }),
  cohorts: buildDefineBody({ cohorts: numberedNames('c', 100_000) }),
  batch: buildRenewalsBody(9000),
  body: buildDefineBody({ reason: 'x'.repeat(20e6) }),
  depth: buildBody(`${'{ a '.repeat(9000)}${'}'.repeat(9000)}`),
  cost: buildBody(
    '{ jobs(first: 1000) { edges { node { windows(first: 1000) { edges { cursor } } } } } }',
  ),
  aliases: buildBody(`{ ${numberedNames('a', 9000).join(': now ').replaceAll('-', '_')}: now }`),
  tokens: buildBody(`{ ${'now '.repeat(250_000)} }`),
  answer: buildBody('{ runs(first: 1000) { edges { node { job { cohorts } } } } }'),
});

interface TimedResponse {
  readonly code: string | undefined;
  readonly elapsedMs: number;
}

async function send({ url, workerKey }: Server, body: string): Promise<TimedResponse> {
  const headers = { authorization: `Bearer ${workerKey}`, 'content-type': 'application/json' };
  let code: string | undefined;
  const elapsedMs = await measureMs(async () => {
    const response = await fetch(`${url}/graphql`, { method: 'POST', headers, body });
    const { errors } = (await response.json()) as { errors?: [{ extensions: { code: string } }] };
    code = errors?.[0].extensions.code;
  });
  return { code, elapsedMs };
}

const withOneSecondTarget = (name: string, value: number): Measurement => ({
  name,
  value,
  unit: 'ms',
  target: { under: 1000 },
});

/**
 * Measures how quickly a server with little memory refuses requests: those over each limit, and a
 * flood of full batches.
 */
export const refusals: Scenario = {
  name: 'refusals',
  rounds: 1,
  async measure(round) {
    // This is the heap size that Node chooses in a container with that memory cap.
    const server = await startServer(round, {
      nodeOptions: [`--max-old-space-size=${MEMORY_CAP_MB / 2}`],
    });
    const cohorts = numberedNames('x'.repeat(120), 7000);
    await defineJobs(server, [
      { name: 'job', grace: '1h' },
      { name: 'wide', grace: '1h', cohorts },
    ]);
    await server.admin.request(
      'mutation ($at: DateTime!) { expectWindow(input: { job: "wide", window: $at }) { at } }',
      { at: new Date() },
    );

    const measurements: Measurement[] = [];
    for (const [limit, body] of Object.entries(buildOverLimitBodies())) {
      const { code, elapsedMs } = await send(server, body);
      assert.equal(code, 'BAD_USER_INPUT', `The limit on ${limit} was not enforced.`);
      measurements.push(withOneSecondTarget(limit, elapsedMs));
    }

    const batch = buildRenewalsBody(1000);
    const refusalTimes: number[] = [];
    const end = performance.now() + round.scaled(10_000);
    async function flood(): Promise<void> {
      while (performance.now() < end) {
        const { code, elapsedMs } = await send(server, batch);
        if (code === undefined) continue;
        assert.equal(code, 'UNAVAILABLE');
        refusalTimes.push(elapsedMs);
        await setTimeout(1000);
      }
    }
    const flooding = Promise.all(Array.from({ length: FLOOD_CONNECTIONS }, flood));
    let peak = 0;
    while (!(await Promise.race([flooding, setTimeout(20)]))) {
      peak = Math.max(peak, await server.readMetric('residentMegabytes'));
    }
    assert(refusalTimes.length > 0, 'The server refused none of the flood of requests.');

    return [
      ...measurements,
      withOneSecondTarget('overload, the slowest', Math.max(...refusalTimes)),
      {
        name: 'resident at the peak of that',
        value: peak,
        unit: 'MB',
        target: { under: MEMORY_CAP_MB },
      },
    ];
  },
};
