import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { timed } from './harness/figures.ts';
import { defineJobs, numbered } from './harness/jobs.ts';
import type { Figure, Scenario } from './harness/scenario.ts';
import { type Server, startServer } from './harness/server.ts';

const CAP = 512;
const FLOODERS = 32;

const DEFINE = 'mutation ($input: JobInput!) { defineJob(input: $input) { name } }';
const REPORT =
  'mutation ($reports: [ReportInput!]!) { reportRuns(reports: $reports) { lease { held } } }';

const run = { job: 'job', window: new Date(0) };
const bodyOf = (query: string, variables?: object): string => JSON.stringify({ query, variables });
const definition = (fields: object): string =>
  bodyOf(DEFINE, { input: { name: 'other', grace: '1h', ...fields } });
const renewals = (count: number): string =>
  bodyOf(REPORT, { reports: Array(count).fill({ renew: { run, attemptKey: 'attempt-1' } }) });

/** The limits that take work to find. Each request goes as far past its own as a body allows. */
const pastLimits = (): Record<string, string> => ({
  name: definition({ name: '\u0301\u0323'.repeat(250_000) }),
  reason: definition({ reason: 'x'.repeat(1e6) }),
  cohorts: definition({ cohorts: numbered('c', 100_000) }),
  batch: renewals(9000),
  body: definition({ reason: 'x'.repeat(20e6) }),
  depth: bodyOf(`${'{ a '.repeat(9000)}${'}'.repeat(9000)}`),
  cost: bodyOf(
    '{ jobs(first: 1000) { edges { node { windows(first: 1000) { edges { cursor } } } } } }',
  ),
  aliases: bodyOf(`{ ${numbered('a', 9000).join(': now ').replaceAll('-', '_')}: now }`),
  tokens: bodyOf(`{ ${'now '.repeat(250_000)} }`),
  answer: bodyOf('{ runs(first: 1000) { edges { node { job { cohorts } } } } }'),
});

interface Answer {
  readonly code: string | undefined;
  readonly took: number;
}

async function send({ url, workerKey }: Server, body: string): Promise<Answer> {
  const headers = { authorization: `Bearer ${workerKey}`, 'content-type': 'application/json' };
  let code: string | undefined;
  const took = await timed(async () => {
    const response = await fetch(`${url}/graphql`, { method: 'POST', headers, body });
    const { errors } = (await response.json()) as { errors?: [{ extensions: { code: string } }] };
    code = errors?.[0].extensions.code;
  });
  return { code, took };
}

const withinASecond = (name: string, value: number): Figure => ({
  name,
  value,
  unit: 'ms',
  target: { under: 1000 },
});

/** How soon a server with little memory says no: past each limit, and to a flood of full batches. */
export const refusals: Scenario = {
  name: 'refusals',
  async measure(stage) {
    // Node sizes its heap like this in a container with that cap.
    const server = await startServer(stage, { nodeOptions: [`--max-old-space-size=${CAP / 2}`] });
    const cohorts = numbered('x'.repeat(120), 7000);
    await defineJobs(server, [
      { name: 'job', grace: '1h' },
      { name: 'wide', grace: '1h', cohorts },
    ]);
    await server.admin.request(
      'mutation ($at: DateTime!) { expectWindow(input: { job: "wide", window: $at }) { at } }',
      { at: new Date() },
    );

    const figures: Figure[] = [];
    for (const [limit, body] of Object.entries(pastLimits())) {
      const { code, took } = await send(server, body);
      assert.equal(code, 'BAD_USER_INPUT', `The limit on ${limit} was not kept.`);
      figures.push(withinASecond(limit, took));
    }

    const batch = renewals(1000);
    const refusedIn: number[] = [];
    const end = performance.now() + stage.sized(10_000);
    async function flood(): Promise<void> {
      while (performance.now() < end) {
        const { code, took } = await send(server, batch);
        if (code === undefined) continue;
        assert.equal(code, 'UNAVAILABLE');
        refusedIn.push(took);
        await setTimeout(1000);
      }
    }
    const flooding = Promise.all(Array.from({ length: FLOODERS }, flood));
    let peak = 0;
    while (!(await Promise.race([flooding, setTimeout(20)]))) {
      peak = Math.max(peak, await server.ask('megabytes'));
    }
    assert(refusedIn.length > 0, 'The flood was not turned away.');

    return [
      ...figures,
      withinASecond('overload, the slowest', Math.max(...refusedIn)),
      { name: 'resident at the peak of that', value: peak, unit: 'MB', target: { under: CAP } },
    ];
  },
};
