import type { Excuse, Finding } from '../generated/graphql.ts';
import { number, plural } from './numbers.ts';

export const FINDINGS: Record<Finding, string> = {
  NOT_STARTED: 'Not started',
  UNFINISHED: 'Unfinished',
  FAILED: 'Failed',
  FINISHED_LATE: 'Finished late',
};

export const EXCUSES: Record<Excuse, string> = {
  SKIPPED: 'It was skipped.',
  PAUSED: 'Its job was paused.',
  OPTIONAL_WINDOW: 'A clock change leaves it open whether the scheduler runs this window.',
  ROLLED_BACK: 'Its cohort stood rolled back.',
  REMOVED: 'Its job or cohort was removed before the deadline.',
  SUPERSEDED: 'Another run of its cohort succeeded before its deadline.',
  RESCHEDULED: 'The schedule changed, and no longer has this window.',
  PREDATES_JOB: 'Its deadline had passed when its job, schedule or cohort was defined.',
};

export const describeSchedule = (schedule: { description: string } | null): string =>
  schedule?.description ?? 'No schedule';

export function describeReach(incident: { cohortCount: number; failingCount: number }): string {
  const { cohortCount, failingCount } = incident;
  const cohorts = plural(cohortCount, 'cohort');
  if (failingCount === cohortCount) return `${cohorts} failing`;
  return failingCount === 0
    ? `${cohorts} affected`
    : `${number(failingCount)} of ${cohorts} still failing`;
}

/** The names that hold the text, whatever its case. An exact match comes first. */
export function search(names: readonly string[], text: string): string[] {
  const wanted = text.trim().normalize();
  const lower = wanted.toLowerCase();
  return [
    ...names.filter((name) => name === wanted),
    ...names.filter((name) => name !== wanted && name.toLowerCase().includes(lower)),
  ];
}
