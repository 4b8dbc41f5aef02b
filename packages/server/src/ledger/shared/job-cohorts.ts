// Reads the cohorts of a job version. Everything here is a look-up, so it is batched and cached.
import { LRUCache } from 'lru-cache';
import type { Job, JobVersion } from '../../domain/jobs/job.ts';
import {
  isInVersion,
  type Membership,
  type MembershipChange,
  namesInJoiningOrder,
} from '../../domain/jobs/membership.ts';
import { jobs, memberships } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

/** The key is the object, so a version that was rolled back leaves nothing to its successor. */
const lists = new LRUCache<JobVersion, readonly string[]>({
  maxSize: 200_000,
  sizeCalculation: ({ length }) => 20 + length,
});

export async function hasCohort(
  db: Reader,
  { job, version, onlyCohort }: JobVersion,
  cohort: string,
): Promise<boolean> {
  if (onlyCohort !== null) return cohort === onlyCohort;
  return (await db.all(memberships, { job, cohort })).some((each) => isInVersion(each, version));
}

export const jobHasCohort = async (db: Reader, job: Job, cohort: string): Promise<boolean> =>
  hasCohort(db, await db.jobVersion(job.name, job.version), cohort);

/** Those of the cohorts that at least one of the jobs has. */
export async function cohortsInJobs(
  db: Reader,
  ofJobs: readonly Job[],
  cohorts: Iterable<string>,
): Promise<Set<string>> {
  const names = [...new Set(cohorts)];
  const found = await Promise.all(
    ofJobs.map(async ({ name, version }) =>
      cohortsAmong(db, await db.jobVersion(name, version), names),
    ),
  );
  return new Set(found.flat());
}

/** Those of the cohorts that the version has. */
export async function cohortsAmong(
  db: Reader,
  jobVersion: JobVersion,
  cohorts: readonly string[],
): Promise<string[]> {
  const isMember = await Promise.all(cohorts.map((cohort) => hasCohort(db, jobVersion, cohort)));
  return cohorts.filter((_, index) => isMember[index]);
}

/** The memberships of the job's newest version. */
export const openMemberships = (db: Reader, job: string): Promise<readonly Membership[]> =>
  db.all(memberships, { job, endVersion: null });

async function membershipsOf(db: Reader, { job, version }: JobVersion): Promise<Membership[]> {
  const open = await openMemberships(db, job);
  // Read second, because outside a transaction the job can change in between.
  const isNewest = (await db.require(jobs, { name: job })).version === version;
  const candidates = isNewest ? open : await db.all(memberships, { job });
  return candidates.filter((each) => isInVersion(each, version));
}

/** All of a stored version's cohorts, in the order in which they joined. */
export async function cohortsOf(db: Reader, jobVersion: JobVersion): Promise<readonly string[]> {
  if (jobVersion.onlyCohort !== null) return [jobVersion.onlyCohort];
  const list = lists.get(jobVersion) ?? namesInJoiningOrder(await membershipsOf(db, jobVersion));
  lists.set(jobVersion, list);
  return list;
}

export async function membershipChangeOf(
  db: Reader,
  { job, version }: JobVersion,
): Promise<MembershipChange> {
  const [started, ended] = await Promise.all([
    db.all(memberships, { job, firstVersion: version }),
    db.all(memberships, { job, endVersion: version }),
  ]);
  return { added: namesInJoiningOrder(started), removed: namesInJoiningOrder(ended) };
}
