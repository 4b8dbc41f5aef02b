import type { VersionFragment } from '../generated/graphql.ts';
import { formatCounts, formatNumber, formatPercent, pluralise } from '../text/numbers.ts';

const FIELD_FORMATTERS: Record<string, (version: VersionFragment) => string | null | undefined> = {
  Schedule: ({ schedule }) => schedule?.description,
  Scheduler: ({ schedule }) => schedule?.scheduler,
  Grace: ({ grace }) => grace,
  Experiment: ({ experiment }) => experiment,
  Control: ({ control }) => control,
  Revision: ({ revision }) => revision,
  Lease: ({ lease }) => lease,
  Mode: ({ mode }) => mode.toLowerCase(),
  'On a breach': ({ onBreach }) => onBreach.toLowerCase(),
  'If widespread': ({ onWidespread }) => onWidespread.toLowerCase(),
  Tolerance: ({ tolerance }) => formatNumber(tolerance),
  'At least': ({ atLeast }) => atLeast && formatCounts(atLeast),
  Start: ({ startsAt }) => startsAt,
  'Advance after': ({ advanceAfter }) => formatNumber(advanceAfter),
  'Runs after': ({ after }) => after.join(', ') || null,
  'Start within': ({ startWithin }) => startWithin,
  'Min. duration': ({ minDuration }) => minDuration,
  'SLO target': ({ sloTarget }) => formatPercent(sloTarget, 4),
};

const MAX_NAMED_COHORTS = 3;

function describeCohorts(verb: string, names: readonly string[]): string[] {
  if (names.length === 0) return [];
  return [
    `${verb} ${names.length > MAX_NAMED_COHORTS ? pluralise(names.length, 'cohort') : names.join(', ')}`,
  ];
}

/** Describes what a version changed, with one line for each field. */
export function describeChanges(
  version: VersionFragment,
  previous: VersionFragment | undefined,
): string[] {
  if (!previous)
    return [
      `Defined with ${pluralise(version.cohortCount, 'cohort')} and ${version.grace} of grace`,
    ];
  return [
    ...Object.entries(FIELD_FORMATTERS)
      .filter(([, format]) => (format(previous) ?? null) !== (format(version) ?? null))
      .map(
        ([name, format]) => `${name}: ${format(previous) ?? 'none'} → ${format(version) ?? 'none'}`,
      ),
    ...describeCohorts('Added', version.addedCohorts),
    ...describeCohorts('Removed', version.removedCohorts),
  ];
}
