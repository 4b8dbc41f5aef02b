import assert from 'node:assert/strict';
import { defineJobs, numberedNames } from './jobs.ts';
import type { Server } from './server.ts';

const JOBS = 1000;

const RUNS_QUERY = `query ($after: String) {
  runs(first: 100, after: $after) {
    edges { node { attempts { state } } }
    pageInfo { hasNextPage endCursor }
  }
}`;

interface RunsPage {
  readonly edges: { node: { attempts: { state: string }[] } }[];
  readonly pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** Defines 1,000 jobs, and returns `count` ping paths that report a success of each in turn. */
export async function preparePings(
  server: Server,
  kind: 'every' | 'within',
  count: number,
): Promise<string[]> {
  const jobs = numberedNames(kind, Math.min(JOBS, count));
  await defineJobs(
    server,
    jobs.map((name) => ({ name, schedule: { [kind]: '1h' }, grace: '1h' })),
  );
  const key = await server.createKey('PING');
  return Array.from({ length: count }, (_, index) => `/ping/${key}/${jobs[index % jobs.length]}`);
}

/** Asserts that the ledger holds one successful attempt for each ping. */
export async function verifyPings({ admin }: Server, count: number): Promise<void> {
  let stored = 0;
  let page: RunsPage | undefined;
  do {
    const after = page?.pageInfo.endCursor;
    page = (await admin.request<{ runs: RunsPage }>(RUNS_QUERY, { after })).runs;
    const attempts = page.edges.flatMap(({ node }) => node.attempts);
    stored += attempts.filter(({ state }) => state === 'SUCCEEDED').length;
  } while (page.pageInfo.hasNextPage);
  assert.equal(stored, count, `The ledger holds ${stored} of ${count} pings.`);
}
