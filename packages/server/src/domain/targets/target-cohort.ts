import type { Instant } from '../shared/instant.ts';
import type { Target } from './target.ts';

/** A cohort that must be off in a target, or that may still be off there after its resume. */
export interface TargetCohort {
  readonly target: string;
  readonly experiment: string;
  readonly cohort: string;
  /** False for a resume. Its row is deleted when the target confirms it. */
  readonly rolledBack: boolean;
  readonly confirmed: boolean;
  /** When it was confirmed, or since when it has been waiting for that. */
  readonly since: Instant;
  /** The target's version when the row changed. Only a later version can confirm it. */
  readonly afterVersion: number;
}

/** A cohort with an active rollback, and when the oldest such hold began. */
export interface Rollback {
  readonly experiment: string;
  readonly cohort: string;
  readonly startedAt: Instant;
}

const keyOf = ({ experiment, cohort }: Rollback | TargetCohort): string =>
  `${experiment}/${cohort}`;

/**
 * Returns the rows that must be added or replaced for the stored ones to match the rollbacks. A stored
 * rollback stays until its hold ends, even if the target no longer lists its experiment, because
 * that may be a mistake in the configuration.
 */
export function changedCohorts(
  target: Target,
  stored: readonly TargetCohort[],
  rollbacks: readonly Rollback[],
  now: Instant,
): TargetCohort[] {
  const off = stored.filter(({ rolledBack }) => rolledBack);
  const [known, wanted] = [new Set(off.map(keyOf)), new Set(rollbacks.map(keyOf))];
  const change = (
    { experiment, cohort }: Rollback | TargetCohort,
    rolledBack: boolean,
    since: Instant,
  ): TargetCohort => ({
    target: target.name,
    experiment,
    cohort,
    rolledBack,
    confirmed: false,
    since,
    afterVersion: target.version,
  });
  return [
    ...rollbacks
      .filter((each) => !known.has(keyOf(each)) && target.experiments.includes(each.experiment))
      .map((each) => change(each, true, Math.max(each.startedAt, target.registeredAt))),
    ...off.filter((each) => !wanted.has(keyOf(each))).map((each) => change(each, false, now)),
  ];
}

export const withChanges = (
  stored: readonly TargetCohort[],
  changes: readonly TargetCohort[],
): TargetCohort[] => [...new Map([...stored, ...changes].map((row) => [keyOf(row), row])).values()];
