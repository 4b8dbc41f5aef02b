/** Selects one job, one cohort or both. Every field that is given must match. */
export interface Target {
  job?: string | undefined;
  cohort?: string | undefined;
}

export const matches = ({ job, cohort }: Target, subject: Target): boolean =>
  (job === undefined || job === subject.job) && (cohort === undefined || cohort === subject.cohort);
