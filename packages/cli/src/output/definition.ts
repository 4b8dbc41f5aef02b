import type { DefinitionFragment as Job } from '../generated/graphql.ts';
import { asTyped } from '../input/values.ts';
import { countsInWords, percent } from './amounts.ts';
import { pauseInWords } from './pause.ts';
import { indented } from './table.ts';
import { inUtc, inZone } from './time.ts';

const COHORTS_SHOWN = 10;

function scheduleInWords({ schedule }: Job): string | null {
  if (!schedule) return null;
  const { cron, timezone, scheduler, every, offset, within } = schedule;
  if (within) return `within ${within} of the last success`;
  if (every)
    return offset && offset !== '0s' ? `every ${every}, offset ${offset}` : `every ${every}`;
  return [cron, timezone && `in ${timezone}`, scheduler && `for ${asTyped(scheduler)}`]
    .filter(Boolean)
    .join(' ');
}

function cohortsInWords({ cohorts }: Job): string {
  const more = cohorts.length - COHORTS_SHOWN;
  return cohorts.slice(0, COHORTS_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

const FIELDS: Record<string, (job: Job) => string | null> = {
  schedule: scheduleInWords,
  grace: ({ grace }) => grace,
  cohorts: cohortsInWords,
  experiment: ({ experiment }) => experiment,
  revision: ({ revision }) => revision,
  lease: ({ lease }) => lease,
  mode: ({ mode }) => asTyped(mode),
  'on-breach': ({ onBreach }) => asTyped(onBreach),
  tolerance: ({ tolerance }) => String(tolerance),
  'at-least': ({ atLeast }) => countsInWords(atLeast),
  'starts-at': ({ startsAt }) => inUtc(startsAt),
  'slo-target': ({ sloTarget }) => percent(sloTarget, 7),
};

function windowInWords(window: string, zone: string | null | undefined): string {
  if (!zone || zone === 'UTC') return inUtc(window);
  try {
    return `${inUtc(window)}  ${inZone(new Date(window), zone)} in ${zone}`;
  } catch {
    // The ledger brings its own list of zones, which may be newer than this Node's.
    return inUtc(window);
  }
}

function nextWindows({ nextWindows, schedule, scheduleError }: Job): string[] {
  if (scheduleError) return [`The schedule no longer evaluates: ${scheduleError}`];
  if (nextWindows.length === 0) return ['No window is to come: only reported runs will exist.'];
  return [
    'Next windows:',
    ...nextWindows.map((at) => `  ${windowInWords(at, schedule?.timezone)}`),
  ];
}

/** Every field, with its earlier value where that differs, and the windows to come. */
export function definitionLines(job: Job, before: Job | null): string[] {
  const fields = Object.entries(FIELDS).map(([name, read]) => {
    const value = read(job) ?? 'none';
    const was = read(before ?? job) ?? 'none';
    return [name, was === value ? value : `${value} (was ${was})`];
  });
  return [
    `${job.name}, version ${job.version}${job.version === before?.version ? ' (unchanged)' : ''}`,
    ...indented(fields),
    '',
    ...nextWindows(job),
    ...(job.pause ? ['', pauseInWords(job.pause)] : []),
  ];
}
