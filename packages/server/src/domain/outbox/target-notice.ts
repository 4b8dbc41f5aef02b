import type { Instant } from '../shared/instant.ts';

/** The content of a `target.*` notification: a target's unconfirmed changes in one experiment. */
export interface TargetNotice {
  readonly name: string;
  readonly experiment: string;
  readonly since: Instant;
  readonly pendingRollbacks: number;
  readonly pendingResumes: number;
  readonly cohorts: readonly string[];
  readonly lastError: string | null;
  readonly alive: boolean;
  /** Whether the wait ended because the target was removed. */
  readonly removed: boolean;
}
