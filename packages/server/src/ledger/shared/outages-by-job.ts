import { covers } from '../../domain/access/access.ts';
import { type Interval, union } from '../../domain/outages/outage.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { outages } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

/** A job's outages, oldest first. They do not overlap. One that is going on may end after now. */
export type OutagesByJob = (job: string) => readonly Interval[];

/** Reads the outages that ended at or after `since`. */
export async function outagesByJob(db: Reader, since: Instant): Promise<OutagesByJob> {
  const order = { orderBy: { startedAt: 'asc' } } as const;
  const found = await db.find(outages, { endedAt: { $gte: since } }, order);
  const byJob = new Map<string, Interval[]>();
  return (job) => {
    const intervals = byJob.get(job) ?? union(found.filter(({ jobs }) => covers(jobs, job)));
    byJob.set(job, intervals);
    return intervals;
  };
}
