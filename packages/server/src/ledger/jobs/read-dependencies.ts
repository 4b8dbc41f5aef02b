// A key that is limited to some jobs sees no other job among these.
import { covers } from '../../domain/access/access.ts';
import type { UpstreamRun } from '../../domain/decisions/upstream.ts';
import type { Job } from '../../domain/jobs/job.ts';
import type { Run } from '../../domain/runs/run.ts';
import { currentDependencies } from '../../store/queries/jobs/dependencies.ts';
import { jobs } from '../../store/tables/index.ts';
import { groupBy } from '../../store/unit-of-work/reader.ts';
import { loadUpstreamRuns } from '../circumstances/upstream.ts';
import type { CallerContext } from '../ledger.ts';

export interface UpstreamJob {
  readonly name: string;
  readonly status: 'ACTIVE' | 'REMOVED' | 'UNKNOWN';
}

export const visibleNames = ({ caller }: CallerContext, names: readonly string[]): string[] =>
  names.filter((name) => covers(caller.jobs, name));

export const visibleByJob = <Item extends { readonly job: string }>(
  { caller }: CallerContext,
  items: readonly Item[],
): Item[] => items.filter(({ job }) => covers(caller.jobs, job));

export async function readUpstreamJobs(context: CallerContext, job: Job): Promise<UpstreamJob[]> {
  const { db } = context.ledger;
  const { after } = await db.jobVersion(job.name, job.version);
  return Promise.all(
    visibleNames(context, after).map(async (name) => {
      const upstream = await db.get(jobs, { name });
      if (!upstream) return { name, status: 'UNKNOWN' };
      return { name, status: upstream.removedAt === null ? 'ACTIVE' : 'REMOVED' };
    }),
  );
}

/** For each job, the names of the jobs that run directly after it. */
export async function readDownstreamJobs(
  context: CallerContext,
  ofJobs: readonly Job[],
): Promise<string[][]> {
  const edges = [...(await currentDependencies(context.ledger.db))].flatMap(([job, after]) =>
    after.map((upstream) => ({ job, upstream })),
  );
  const byUpstream = groupBy(visibleByJob(context, edges), ({ upstream }) => upstream);
  return ofJobs.map(({ name }) => (byUpstream.get(name) ?? []).map(({ job }) => job).sort());
}

export const readUpstreamRuns = async (
  context: CallerContext,
  ofRuns: readonly Run[],
): Promise<UpstreamRun[][]> =>
  (await loadUpstreamRuns(context.ledger.db, ofRuns)).map((each) => visibleByJob(context, each));
