import { setTimeout } from 'node:timers/promises';
import type { JobInput } from '@runledger/sdk';
import { defineJobs, numberedNames } from '../harness/jobs.ts';
import type { Round } from '../harness/round.ts';
import { buildBatchRequests, type RunKey } from '../harness/runs.ts';
import { type Server, startWatchdog } from '../harness/server.ts';
import { sendAll } from '../harness/wrk.ts';
import { prepareLedger } from '../history.ts';

export interface Size {
  /** The runs of `JOB` in the last 30 days. */
  readonly history: number;
  /** The cohorts of `WIDE_JOB`. A tenth as many are rolled back in `FAILED_JOB`. */
  readonly cohorts: number;
  /** Jobs with one cohort and an experiment of their own. A tenth of them have an open incident. */
  readonly jobs: number;
}

export const WIDE_JOB = 'rewards';
export const FAILED_JOB = 'invoices';

async function decideAll(round: Round, server: Server): Promise<void> {
  const watchdog = await startWatchdog(round, server);
  const query = '{ dueRuns(first: 1) { runs { id } } }';
  do await setTimeout(1000, null, round);
  while (
    (await server.admin.request<{ dueRuns: { runs: unknown[] } }>(query)).dueRuns.runs.length > 0
  );
  await watchdog.stop();
}

/** Starts a server whose ledger has a long history, a wide experiment, many jobs and incidents. */
export async function fillLedger(round: Round, size: Size): Promise<Server> {
  const server = await (await prepareLedger(round, size.history))();
  const cohorts = numberedNames('cohort', size.cohorts);
  const names = numberedNames('job', size.jobs);
  const healthy = names.filter((_, index) => index % 10 > 0);
  const failed = [FAILED_JOB, ...names.filter((_, index) => index % 10 === 0)];
  const cohortsOf: Record<string, string[]> = {
    [WIDE_JOB]: cohorts,
    [FAILED_JOB]: cohorts.filter((_, index) => index % 10 === 0),
  };
  const define = (name: string): JobInput => ({
    name,
    experiment: name,
    cohorts: cohortsOf[name],
    grace: failed.includes(name) ? '1s' : '1d',
  });
  await defineJobs(server, [define(WIDE_JOB)]);
  await defineJobs(server, [FAILED_JOB, ...names].map(define));
  await server.admin.request('mutation { registerChannels(channels: [{ name: "ops" }]) { name } }');

  const now = Date.now();
  const runsOf = (job: string, windows: number): RunKey[] =>
    Array.from({ length: windows }, (_, index) =>
      new Date(now - windows + index).toISOString(),
    ).flatMap((window) =>
      (cohortsOf[job] ?? ['default']).map((cohort) => ({ job, cohort, window })),
    );
  const runs = [...runsOf(WIDE_JOB, 2), ...healthy.flatMap((job) => runsOf(job, 10))];
  await sendAll(round, server, buildBatchRequests(runs, 250), 1);
  for (const job of failed) await server.worker.expectWindow({ job, window: new Date() });
  await decideAll(round, server);
  return server;
}
