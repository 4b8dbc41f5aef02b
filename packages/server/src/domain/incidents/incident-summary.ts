import type { Action } from '@runledger/rules';
import type { Instant } from '../shared/instant.ts';
import type { AffectedCohort } from './affected-cohort.ts';
import type { JobBehind } from './incident.ts';
import type { SteadyOffset } from './steady-offset.ts';

/** An incident, as a notification describes it. */
export interface IncidentSummary {
  readonly id: number;
  readonly job: string;
  readonly experiment: string | null;
  readonly openedAt: Instant;
  readonly resolvedAt: Instant | null;
  readonly action: Action;
  readonly cohortCount: number;
  readonly failingCount: number;
  readonly breachCount: number;
  /** The most recently updated cohorts come first. */
  readonly cohorts: readonly AffectedCohort[];
  readonly steadyOffset: SteadyOffset | null;
  /** Missing from a notification that an earlier release stored. */
  readonly jobsBehind?: readonly JobBehind[];
}
