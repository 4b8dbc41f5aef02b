import { sameSchedule } from '../../domain/jobs/definition.ts';
import type { PendingDefinition } from '../../domain/jobs/job-change.ts';
import { memberFrom } from '../../domain/planning/due-times.ts';
import { members, memberships } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { cohortsOf } from '../shared/job-cohorts.ts';

export async function saveMemberships(
  tx: Transaction,
  { jobVersion: { job, version }, membershipChange: { added, removed } }: PendingDefinition,
  listed: boolean,
): Promise<void> {
  const ofRemoved = await Promise.all(
    removed.map((cohort) => tx.all(memberships, { job, cohort })),
  );
  for (const membership of ofRemoved.flat()) {
    if (membership.endVersion === null) tx.put(memberships, { ...membership, endVersion: version });
  }
  for (const [position, cohort] of added.entries()) {
    tx.put(memberships, { job, cohort, firstVersion: version, endVersion: null, position, listed });
  }
}

/** Adds the new cohorts. If the schedule is new, it applies to every cohort from now on. */
export async function saveMembers(
  tx: Transaction,
  { before, active, jobVersion, membershipChange }: PendingDefinition,
): Promise<void> {
  const { job, schedule } = jobVersion;
  const onlyAdded = !before || (active && sameSchedule(active.schedule, schedule));
  const cohorts = onlyAdded ? membershipChange.added : await cohortsOf(tx, jobVersion);
  await Promise.all(
    cohorts.map(async (cohort) => {
      const existing = before && (await tx.get(members, { job, cohort }));
      tx.put(members, memberFrom(jobVersion, cohort, existing));
    }),
  );
}
