import type { Interval } from '../../domain/outages/outage.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { outages } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

/** A job's outages, oldest first. They do not overlap. */
export type OutagesByJob = (job: string) => readonly Interval[];

/** Reads the outages that ended at or after `since`. */
export async function outagesByJob(db: Reader, since: Instant): Promise<OutagesByJob> {
  const order = { orderBy: { startedAt: 'asc' } } as const;
  const found = await db.find(outages, { endedAt: { $gte: since } }, order);
  return () => found;
}
