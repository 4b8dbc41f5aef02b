// What notifications say about holds.

/** How a hold ended. */
export type HoldEnding = 'RESUMED' | 'TRIAL_PASSED' | 'CLEARED' | 'WITHDRAWN';

/** The first release stored none of the optional fields. */
export interface CohortChange {
  readonly experiment: string;
  readonly cohort: string;
  readonly reason: string;
  readonly actor: string | null;
  /** Set if the change is the end of a hold. */
  readonly ending?: HoldEnding | null;
  /** The run whose breach placed the hold. */
  readonly runId?: string | null;
  /** The incident of that run's job, if it was open. */
  readonly incidentId?: number | null;
}

/** One call that resumed several cohorts, or put them on trial. */
export interface ResumeSummary {
  readonly experiment: string;
  readonly cohortCount: number;
  readonly cohorts: readonly string[];
  readonly trial: boolean;
  readonly reason: string;
  readonly actor: string;
}
