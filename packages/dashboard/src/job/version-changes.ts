import type { VersionFragment } from '../generated/graphql.ts';
import { counts, number, percent, plural } from '../text/numbers.ts';

const FIELDS: Record<string, (version: VersionFragment) => string | null | undefined> = {
  Schedule: ({ schedule }) => schedule?.description,
  Scheduler: ({ schedule }) => schedule?.scheduler,
  Grace: ({ grace }) => grace,
  Experiment: ({ experiment }) => experiment,
  Revision: ({ revision }) => revision,
  Lease: ({ lease }) => lease,
  Mode: ({ mode }) => mode.toLowerCase(),
  'On a breach': ({ onBreach }) => onBreach.toLowerCase(),
  Tolerance: ({ tolerance }) => number(tolerance),
  'At least': ({ atLeast }) => atLeast && counts(atLeast),
  Start: ({ startsAt }) => startsAt,
  'SLO target': ({ sloTarget }) => percent(sloTarget, 4),
};

const NAMED = 3;

function difference(verb: string, some: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  const names = some.filter((name) => !known.has(name));
  if (names.length === 0) return [];
  return [`${verb} ${names.length > NAMED ? plural(names.length, 'cohort') : names.join(', ')}`];
}

/** What a version changed, a line for each field. */
export function changesOf(version: VersionFragment, before: VersionFragment | undefined): string[] {
  if (!before)
    return [
      `Defined with ${plural(version.cohorts.length, 'cohort')} and ${version.grace} of grace`,
    ];
  return [
    ...Object.entries(FIELDS)
      .filter(([, read]) => (read(before) ?? null) !== (read(version) ?? null))
      .map(([name, read]) => `${name}: ${read(before) ?? 'none'} → ${read(version) ?? 'none'}`),
    ...difference('Added', version.cohorts, before.cohorts),
    ...difference('Removed', before.cohorts, version.cohorts),
  ];
}
