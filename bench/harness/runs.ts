import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { chunks, numbered } from './jobs.ts';
import type { Server } from './server.ts';
import type { Request } from './wrk.ts';

export interface RunKey {
  readonly job: string;
  readonly cohort: string;
  readonly window: string;
}

/** Defines a job, and stores at least that many runs of it as expected, 1,000 to a window. */
export async function expectRuns(server: Server, job: string, count: number): Promise<RunKey[]> {
  const cohorts = numbered('cohort', Math.min(count, 1000));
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
  const answer = await admin.request<{
    job: { windows: { edges: { node: { health: { onTime: number } } }[] } };
  }>(
    'query ($job: String!) { job(name: $job) { windows(first: 1000) { edges { node { health { onTime } } } } } }',
    { job },
  );
  const onTime = answer.job.windows.edges.reduce((sum, { node }) => sum + node.health.onTime, 0);
  assert.equal(onTime, count, `${onTime} runs of ${job} are on time, and ${count} should be.`);
}

const completionOf = (run: RunKey): object => ({
  run,
  attemptKey: randomUUID(),
  counts: { treated: 412 },
});

export const completeRun = (run: RunKey): Request => ({
  query: 'mutation ($input: CompleteRunInput!) { completeRun(input: $input) { id state } }',
  variables: { input: completionOf(run) },
});

export const completeInBatches = (runs: readonly RunKey[], size: number): Request[] =>
  chunks(runs, size).map((batch) => ({
    query:
      'mutation ($reports: [ReportInput!]!) { reportRuns(reports: $reports) { run { id state } } }',
    variables: { reports: batch.map((run) => ({ complete: completionOf(run) })) },
  }));

export const send = ({ worker }: Server, { query, variables }: Request): Promise<unknown> =>
  worker.request(query, { ...variables });
