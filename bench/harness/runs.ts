import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { chunk, numberedNames } from './jobs.ts';
import type { Server } from './server.ts';
import type { Load } from './throughput.ts';
import type { Request } from './wrk.ts';

export interface RunKey {
  readonly job: string;
  readonly cohort: string;
  readonly window: string;
}

/**
 * Defines a job, and stores at least `count` expected runs of it, with up to 1,000 in each window.
 */
export async function expectRuns(server: Server, job: string, count: number): Promise<RunKey[]> {
  const cohorts = numberedNames('cohort', Math.min(count, 1000));
  await server.admin.defineJob({ name: job, grace: '1h', experiment: job, cohorts });
  const runs: RunKey[] = [];
  for (let at = Date.now(); runs.length < count; at--) {
    const window = new Date(at).toISOString();
    await server.worker.expectWindow({ job, window });
    runs.push(...cohorts.map((cohort) => ({ job, cohort, window })));
  }
  await verifyOnTime(server, job, 0);
  return runs.slice(0, count);
}

export async function verifyOnTime({ admin }: Server, job: string, count: number): Promise<void> {
  const response = await admin.request<{
    job: { windows: { edges: { node: { health: { onTime: number } } }[] } };
  }>(
    'query ($job: String!) { job(name: $job) { windows(first: 1000) { edges { node { health { onTime } } } } } }',
    { job },
  );
  const onTime = response.job.windows.edges.reduce((sum, { node }) => sum + node.health.onTime, 0);
  assert.equal(onTime, count, `${onTime} runs of ${job} are on time, and ${count} should be.`);
}

const buildCompletion = (run: RunKey): object => ({
  run,
  attemptKey: randomUUID(),
  counts: { treated: 412 },
});

export const buildCompleteRequest = (run: RunKey): Request => ({
  query: 'mutation ($input: CompleteRunInput!) { completeRun(input: $input) { id state } }',
  variables: { input: buildCompletion(run) },
});

export const buildBatchRequests = (runs: readonly RunKey[], size: number): Request[] =>
  chunk(runs, size).map((batch) => ({
    query:
      'mutation ($reports: [ReportInput!]!) { reportRuns(reports: $reports) { run { id state } } }',
    variables: { reports: batch.map((run) => ({ complete: buildCompletion(run) })) },
  }));

export const buildSingleLoad = (runs: readonly RunKey[]): Load => ({
  requests: runs.map(buildCompleteRequest),
});

/** Batches of 250 over four connections. The number of runs must be a multiple of 250. */
export const buildBatchLoad = (runs: readonly RunKey[]): Load => ({
  requests: buildBatchRequests(runs, 250),
  reportsPerRequest: 250,
  connections: 4,
});

export const send = ({ worker }: Server, { query, variables }: Request): Promise<unknown> =>
  worker.request(query, { ...variables });
