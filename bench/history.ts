import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { print } from 'graphql';
import Sqlite from 'libsql';
import { JobListDocument, OverviewDocument } from '../packages/dashboard/src/generated/graphql.ts';
import { median, timed } from './harness/figures.ts';
import { numbered } from './harness/jobs.ts';
import { queryPostgres } from './harness/postgres.ts';
import { completeRun, send } from './harness/runs.ts';
import type { Figure, Scenario } from './harness/scenario.ts';
import { type Database, type Server, startServer } from './harness/server.ts';
import type { Stage } from './harness/stage.ts';
import { historySql } from './history-sql.ts';

const [MINUTE, DAY] = [60_000, 86_400_000];
const JOB = 'rent-reminder';
const COHORTS = numbered('cohort', 100);
const [WARM_UP, SAMPLES] = [20, 60];

async function sql(database: Database, statement: string): Promise<Record<string, unknown>[]> {
  if ('url' in database) return queryPostgres(database.url, statement);
  const sqlite = new Sqlite(database.file);
  try {
    sqlite.exec('pragma cache_size = -1000000');
    if (statement.startsWith('select')) return sqlite.prepare(statement).all() as [];
    sqlite.exec(statement);
    return [];
  } finally {
    sqlite.close();
  }
}

const numberOf = async (database: Database, value: string): Promise<number> =>
  Number((await sql(database, `select ${value} as value`))[0]?.value);

/** Stops the server, adds the windows since `first`, and waits for a new one to roll them up. */
async function addPast(
  stage: Stage,
  server: Server,
  first: number,
  every: number,
): Promise<Server> {
  const { database } = server;
  await server.stop();
  const windows = Math.floor((Date.now() - MINUTE - first) / every) + 1;
  for (const statement of historySql(stage.database, { job: JOB, first, every, windows })) {
    await sql(database, statement);
  }
  await sql(database, `update head set tallied_to = ${first}, next_to_tally = null`);

  const restarted = await startServer(stage, { database });
  const waiting = `(select count(*) from (select 1 from runs where window_at < ${Date.now() - 11 * MINUTE}
    and window_at >= (select tallied_to from head) limit 1) one)`;
  while ((await numberOf(database, waiting)) > 0) await setTimeout(500, null, stage);
  return restarted;
}

/** So many runs within the last 30 days. */
async function ledgerWith(stage: Stage, runs: number): Promise<() => Promise<Server>> {
  const empty = await startServer(stage);
  await empty.admin.defineJob({ name: JOB, grace: '1m', experiment: JOB, cohorts: COHORTS });
  const every = Math.round((30 * DAY * COHORTS.length) / runs);
  const filled = await addPast(stage, empty, Date.now() - 30 * DAY, every);

  // Filling takes minutes. A ledger in use has runs in those too, which are not rolled up yet.
  return async () => {
    const next = (await numberOf(filled.database, '(select max(window_at) from runs)')) + every;
    return next < Date.now() - MINUTE ? addPast(stage, filled, next, every) : filled;
  };
}

async function verifySlo({ admin, database }: Server): Promise<void> {
  const { slo } = await admin.request<{ slo: { from: string; total: Record<string, number> } }>(
    `{ slo(job: "${JOB}") { from total { onTime missed } } }`,
  );
  const counted = (which: string): Promise<number> =>
    numberOf(
      database,
      `(select count(*) from runs where window_at >= ${Date.parse(slo.from)} and ${which})`,
    );
  assert.deepEqual(
    { ...slo.total },
    { onTime: await counted(`state = 'SUCCEEDED'`), missed: await counted('decided') },
  );
}

type Work = (server: Server, sample: number) => Promise<unknown>;

const asking =
  (query: string, variables: Record<string, unknown> = {}): Work =>
  ({ admin }) =>
    admin.request(query, variables);

const work = (window: string): Record<string, Work> => ({
  dueRuns: asking('{ dueRuns { nextDeadline runs { id } } }'),
  'the gate': asking(`{ gate(experiment: "${JOB}", cohort: "cohort-7") { signal } }`),
  'the overview': asking(print(OverviewDocument), { from: new Date(Date.now() - 7 * DAY) }),
  'the list of jobs': asking(print(JobListDocument), { filter: {} }),
  '/metrics': async ({ url, workerKey }) => {
    const response = await fetch(`${url}/metrics`, {
      headers: { authorization: `Bearer ${workerKey}` },
    });
    assert.match(await response.text(), new RegExp(JOB));
  },
  'a 30-day SLO': asking(`{ slo(job: "${JOB}") { total { ratio } } }`),
  'one cohort of it': asking(`{ slo(job: "${JOB}", cohort: "cohort-7") { total { ratio } } }`),
  'all of its cohorts': asking(`{ slo(job: "${JOB}") { byCohort { edges { node { ratio } } } } }`),
  'a report': (server, sample) =>
    send(server, completeRun({ job: JOB, cohort: `cohort-${sample}`, window })),
});

/** Reports one after the other, while a shorter retention takes the oldest days away. */
async function whilePruning(stage: Stage, before: Server): Promise<Figure[]> {
  const { database } = before;
  const allTime = `{ slo(job: "${JOB}", from: "2000-01-01T00:00:00Z", to: "${new Date().toISOString()}") { total { onTime missed } } }`;
  const totals = await before.admin.request(allTime);
  await before.stop();
  // The job was defined before its past was filled in.
  await sql(
    database,
    `update events set at = 0 where seq < (select min(seq) from events where type = 'RUN_SUCCEEDED')`,
  );

  const horizon = Math.floor(Date.now() / DAY - 28) * DAY;
  const old = `(select count(*) from runs where window_at < ${horizon})`;
  const pruned = (await numberOf(database, old)) - COHORTS.length;
  const server = await startServer(stage, { database, settings: { RUNLEDGER_RETENTION: '28d' } });
  const waits: number[] = [];
  const took = await timed(async () => {
    // Each cohort keeps its newest run before the horizon, and its last on time if that is another.
    while (waits.length % 50 > 0 || (await numberOf(database, old)) > 2 * COHORTS.length) {
      const run = { job: JOB, cohort: 'cohort-0', window: new Date().toISOString() };
      waits.push(await timed(() => send(server, completeRun(run))));
      await setTimeout(10);
    }
  });
  assert.deepEqual(await server.admin.request(allTime), totals);
  return [
    { name: 'runs pruned', value: (1000 * pruned) / took, unit: '/s' },
    { name: 'a report meanwhile', value: median(waits), unit: 'ms' },
    { name: 'the slowest report meanwhile', value: Math.max(...waits), unit: 'ms' },
  ];
}

const WITH_A_TARGET = ['a report', 'dueRuns', 'the gate', 'the overview', 'a 30-day SLO'];

/** Two ledgers, one with ten times the runs in the same 30 days, are asked in turn. */
export const history: Scenario = {
  name: 'history',
  rounds: 1,
  minutes: 60,
  onRequest: true,
  async measure(stage) {
    const sizes = [stage.sized(200_000), stage.sized(2_000_000)] as const;
    const [small, large] = [await ledgerWith(stage, sizes[0]), await ledgerWith(stage, sizes[1])];
    const servers = [await small(), await large()] as const;
    for (const server of servers) await verifySlo(server);

    const figures: Figure[] = [];
    for (const [name, once] of Object.entries(work(new Date().toISOString()))) {
      const times = servers.map((): number[] => []);
      for (let sample = 0; sample < WARM_UP + SAMPLES; sample++) {
        for (const [at, server] of servers.entries()) {
          times[at]?.push(await timed(() => once(server, sample)));
        }
      }
      const [few = NaN, many = NaN] = times.map((each) => median(each.slice(WARM_UP)));
      const target = WITH_A_TARGET.includes(name) ? { atMost: 1.5 } : undefined;
      figures.push(
        { name: `${name}, ${sizes[0]} runs`, value: few, unit: 'ms' },
        { name: `${name}, ${sizes[1]} runs`, value: many, unit: 'ms' },
        { name: `${name}, slower by`, value: many / few, unit: '×', target },
      );
    }
    await servers[0].stop();
    return [...figures, ...(await whilePruning(stage, servers[1]))];
  },
};
