// The ways in which a request can change a job's cohorts.
import type { JobVersion } from '../../domain/jobs/job.ts';
import {
  changeBetween,
  DEFAULT_COHORT,
  type MembershipChange,
  NO_CHANGE,
} from '../../domain/jobs/membership.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import { cohortsAmong, cohortsOf, openMemberships } from '../shared/job-cohorts.ts';

/** Works out a change to the cohorts of a job's newest version. */
export type CohortEdit = (
  db: Reader,
  newest: JobVersion,
  cohorts: readonly string[],
) => Promise<MembershipChange>;

export const orDefault = (cohorts: readonly string[]): readonly string[] =>
  cohorts.length > 0 ? cohorts : [DEFAULT_COHORT];

export const adding: CohortEdit = async (db, newest, cohorts) => ({
  ...NO_CHANGE,
  added: changeBetween(await cohortsAmong(db, newest, cohorts), cohorts).added,
});

export const removing: CohortEdit = async (db, newest, cohorts) => ({
  ...NO_CHANGE,
  removed: await cohortsAmong(db, newest, cohorts),
});

const replacingAll: CohortEdit = async (db, newest, cohorts) =>
  changeBetween(await cohortsOf(db, newest), orDefault(cohorts));

/**
 * Keeps the cohorts that came from `addCohorts`. If there are any, an empty list does not bring the
 * default cohort back, because no worker would run it.
 */
const replacingListed: CohortEdit = async (db, newest, cohorts) => {
  const open = await openMemberships(db, newest.job);
  const unlisted = open.flatMap(({ cohort, listed }) => (listed ? [] : cohort));
  const wanted =
    cohorts.length === 0 && unlisted.length > 0
      ? await cohortsAmong(db, newest, [DEFAULT_COHORT])
      : orDefault(cohorts);
  return changeBetween(await cohortsOf(db, newest), [...wanted, ...unlisted]);
};

export const replacing = (options: { readonly keepAddedCohorts?: boolean | null }): CohortEdit =>
  options.keepAddedCohorts ? replacingListed : replacingAll;
