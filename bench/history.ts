import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { print } from 'graphql';
import { JobListDocument, OverviewDocument } from '../packages/dashboard/src/generated/graphql.ts';
import { EVENT, STATE } from '../packages/server/src/store/tables/codes.ts';
import { runSql, selectNumber } from './harness/database.ts';
import { numberedNames } from './harness/jobs.ts';
import { median, measureMs } from './harness/measurements.ts';
import type { Round } from './harness/round.ts';
import { buildCompleteRequest, send } from './harness/runs.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';
import { type Server, startServer } from './harness/server.ts';
import { historySql } from './history-sql.ts';

const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];
export const JOB = 'rent-reminder';
const COHORTS = numberedNames('cohort', 100);
const [WARM_UP_SAMPLES, SAMPLES] = [20, 60];

/**
 * Stops the server, inserts the windows since `first`, then starts a new server and waits for it to
 * roll them up.
 */
async function addHistory(
  round: Round,
  server: Server,
  first: number,
  every: number,
): Promise<Server> {
  const { database } = server;
  await server.stop();
  const windows = Math.floor((Date.now() - MINUTE_MS - first) / every) + 1;
  for (const statement of historySql(round.database, { job: JOB, first, every, windows })) {
    await runSql(database, statement);
  }
  await runSql(database, `update head set tallied_to = ${first}, next_to_tally = null`);

  const restarted = await startServer(round, { database });
  const notRolledUp = `(select count(*) from (select 1 from runs where window_at < ${Date.now() - 11 * MINUTE_MS}
    and window_at >= (select tallied_to from head) limit 1) one)`;
  while ((await selectNumber(database, notRolledUp)) > 0) await setTimeout(500, null, round);
  return restarted;
}

/**
 * Fills a ledger with that number of runs, spread over the last 30 days. Resolves to a function
 * that adds the windows that have opened since then, and returns the server.
 */
export async function prepareLedger(round: Round, runs: number): Promise<() => Promise<Server>> {
  const empty = await startServer(round);
  await empty.admin.defineJob({ name: JOB, grace: '1m', experiment: JOB, cohorts: COHORTS });
  const every = Math.round((30 * DAY_MS * COHORTS.length) / runs);
  const filled = await addHistory(round, empty, Date.now() - 30 * DAY_MS, every);

  // Filling takes minutes. A ledger in real use would also have runs from those minutes, not yet
  // rolled up.
  return async () => {
    const next = (await selectNumber(filled.database, '(select max(window_at) from runs)')) + every;
    return next < Date.now() - MINUTE_MS ? addHistory(round, filled, next, every) : filled;
  };
}

async function verifySlo({ admin, database }: Server): Promise<void> {
  const { slo } = await admin.request<{ slo: { from: string; total: Record<string, number> } }>(
    `{ slo(job: "${JOB}") { from total { onTime missed } } }`,
  );
  const countRuns = (condition: string): Promise<number> =>
    selectNumber(
      database,
      `(select count(*) from runs where window_at >= ${Date.parse(slo.from)} and ${condition})`,
    );
  assert.deepEqual(
    { ...slo.total },
    { onTime: await countRuns(`state = ${STATE.SUCCEEDED}`), missed: await countRuns('decided') },
  );
}

type Operation = (server: Server, sample: number) => Promise<unknown>;

const queryOperation =
  (query: string, variables: Record<string, unknown> = {}): Operation =>
  ({ admin }) =>
    admin.request(query, variables);

const buildOperations = (window: string): Record<string, Operation> => ({
  dueRuns: queryOperation('{ dueRuns { nextDeadline runs { id } } }'),
  'the gate': queryOperation(`{ gate(experiment: "${JOB}", cohort: "cohort-7") { signal } }`),
  'the overview': queryOperation(print(OverviewDocument), {
    from: new Date(Date.now() - 7 * DAY_MS),
  }),
  'the list of jobs': queryOperation(print(JobListDocument), { filter: {} }),
  '/metrics': async ({ url, workerKey }) => {
    const response = await fetch(`${url}/metrics`, {
      headers: { authorization: `Bearer ${workerKey}` },
    });
    assert.match(await response.text(), new RegExp(JOB));
  },
  'a 30-day SLO': queryOperation(`{ slo(job: "${JOB}") { total { ratio } } }`),
  'one cohort of it': queryOperation(
    `{ slo(job: "${JOB}", cohort: "cohort-7") { total { ratio } } }`,
  ),
  'all of its cohorts': queryOperation(
    `{ slo(job: "${JOB}") { byCohort { edges { node { ratio } } } } }`,
  ),
  'a report': (server, sample) =>
    send(server, buildCompleteRequest({ job: JOB, cohort: `cohort-${sample}`, window })),
});

/** Measures the latency of sequential reports while a shorter retention prunes the oldest days. */
async function measurePruning(round: Round, previousServer: Server): Promise<Measurement[]> {
  const { database } = previousServer;
  const allTime = `{ slo(job: "${JOB}", from: "2000-01-01T00:00:00Z", to: "${new Date().toISOString()}") { total { onTime missed } } }`;
  const totals = await previousServer.admin.request(allTime);
  await previousServer.stop();
  // Backdate the job's definition events, which precede the inserted history in sequence but not in
  // time.
  await runSql(
    database,
    `update events set at = 0 where seq < (select min(seq) from events where type = ${EVENT.RUN_SUCCEEDED})`,
  );

  const horizon = Math.floor(Date.now() / DAY_MS - 28) * DAY_MS;
  const oldRunCount = `(select count(*) from runs where window_at < ${horizon})`;
  const pruned = (await selectNumber(database, oldRunCount)) - COHORTS.length;
  const server = await startServer(round, { database, settings: { RUNLEDGER_RETENTION: '28d' } });
  const latencies: number[] = [];
  const elapsedMs = await measureMs(async () => {
    // Pruning keeps each cohort's newest run before the horizon, and also its last on-time run if
    // that is a different one.
    while (
      latencies.length % 50 > 0 ||
      (await selectNumber(database, oldRunCount)) > 2 * COHORTS.length
    ) {
      const run = { job: JOB, cohort: 'cohort-0', window: new Date().toISOString() };
      latencies.push(await measureMs(() => send(server, buildCompleteRequest(run))));
      await setTimeout(10);
    }
  });
  assert.deepEqual(await server.admin.request(allTime), totals);
  return [
    { name: 'runs pruned', value: (1000 * pruned) / elapsedMs, unit: '/s' },
    { name: 'a report meanwhile', value: median(latencies), unit: 'ms' },
    { name: 'the slowest report meanwhile', value: Math.max(...latencies), unit: 'ms' },
  ];
}

const OPERATIONS_WITH_TARGET = ['a report', 'dueRuns', 'the gate', 'the overview', 'a 30-day SLO'];

/**
 * Alternates requests between two ledgers, one of which has ten times as many runs in the same 30
 * days.
 */
export const history: Scenario = {
  name: 'history',
  rounds: 1,
  timeoutMinutes: 60,
  optIn: true,
  async measure(round) {
    const sizes = [round.scaled(200_000), round.scaled(2_000_000)] as const;
    const [catchUpSmall, catchUpLarge] = [
      await prepareLedger(round, sizes[0]),
      await prepareLedger(round, sizes[1]),
    ];
    const servers = [await catchUpSmall(), await catchUpLarge()] as const;
    for (const server of servers) await verifySlo(server);

    const measurements: Measurement[] = [];
    for (const [name, operation] of Object.entries(buildOperations(new Date().toISOString()))) {
      const times = servers.map((): number[] => []);
      for (let sample = 0; sample < WARM_UP_SAMPLES + SAMPLES; sample++) {
        for (const [index, server] of servers.entries()) {
          times[index]?.push(await measureMs(() => operation(server, sample)));
        }
      }
      const [smallMs = NaN, largeMs = NaN] = times.map((samples) =>
        median(samples.slice(WARM_UP_SAMPLES)),
      );
      const target = OPERATIONS_WITH_TARGET.includes(name) ? { atMost: 1.5 } : undefined;
      measurements.push(
        { name: `${name}, ${sizes[0]} runs`, value: smallMs, unit: 'ms' },
        { name: `${name}, ${sizes[1]} runs`, value: largeMs, unit: 'ms' },
        { name: `${name}, slower by`, value: largeMs / smallMs, unit: '×', target },
      );
    }
    await servers[0].stop();
    return [...measurements, ...(await measurePruning(round, servers[1]))];
  },
};
