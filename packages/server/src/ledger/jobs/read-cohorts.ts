// These also read a version that a batch proposes, which after a dry run is not stored.
import type { JobVersion } from '../../domain/jobs/job.ts';
import type { ProposedVersion } from '../../domain/jobs/job-change.ts';
import { type MembershipChange, withChange } from '../../domain/jobs/membership.ts';
import type { CallerContext } from '../ledger.ts';
import { cohortsOf, membershipChangeOf } from '../shared/job-cohorts.ts';

export async function readCohorts(
  { ledger: { db } }: CallerContext,
  jobVersion: JobVersion | ProposedVersion,
): Promise<readonly string[]> {
  if (!('membershipChange' in jobVersion)) return cohortsOf(db, jobVersion);
  const { job, version, membershipChange } = jobVersion;
  const before = version > 1 ? await cohortsOf(db, await db.jobVersion(job, version - 1)) : [];
  return withChange(before, membershipChange);
}

export const readMembershipChange = async (
  { ledger }: CallerContext,
  jobVersion: JobVersion | ProposedVersion,
): Promise<MembershipChange> =>
  'membershipChange' in jobVersion
    ? jobVersion.membershipChange
    : membershipChangeOf(ledger.db, jobVersion);
