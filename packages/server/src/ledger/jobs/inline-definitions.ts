// Several workers, of different releases, may each send a definition of one job with their reports.
import { sameDefinition } from '../../domain/jobs/definition.ts';
import type { Job, JobVersion } from '../../domain/jobs/job.ts';
import { cancelOut } from '../../domain/jobs/membership.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { CallerContext } from '../ledger.ts';
import { membershipChangeOf } from '../shared/job-cohorts.ts';

const VERSIONS_TO_COMPARE = 6;
const CONTESTED_FOR_MS = 60_000;

/** Whether the first of these consecutive versions is the same as one before its predecessor. */
async function restoresEarlier(db: Reader, newestFirst: readonly JobVersion[]): Promise<boolean> {
  const [newest] = newestFirst as [JobVersion];
  for (const [index, earlier] of newestFirst.entries()) {
    if (index < 2 || earlier.cohortCount !== newest.cohortCount || !sameDefinition(earlier, newest))
      continue;
    const since = newestFirst.slice(0, index).map((version) => membershipChangeOf(db, version));
    if (cancelOut(await Promise.all(since))) return true;
  }
  return false;
}

/**
 * Whether the job has just been changed, and its last two versions each restored a recent one. A
 * single edit that is undone is not enough.
 */
export async function isContested({ ledger }: CallerContext, job: Job): Promise<boolean> {
  const { db } = ledger;
  const { createdAt } = await db.jobVersion(job.name, job.version);
  if (ledger.now() - createdAt > CONTESTED_FOR_MS) return false;

  const newestFirst = await Promise.all(
    Array.from({ length: Math.min(VERSIONS_TO_COMPARE, job.version) }, (_, back) =>
      db.jobVersion(job.name, job.version - back),
    ),
  );
  return (await restoresEarlier(db, newestFirst)) && restoresEarlier(db, newestFirst.slice(1));
}
