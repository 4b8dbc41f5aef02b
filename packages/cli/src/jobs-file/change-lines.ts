import type {
  FileScheduleFragment,
  FileVersionFragment as Version,
  JobChangeFragment as Change,
} from '../generated/graphql.ts';
import { windowLine } from '../output/window.ts';
import { withoutDefaults } from './without-defaults.ts';

type Field = Exclude<keyof Version, 'version'>;

const MARKS = { CREATED: '+', CHANGED: '~', UNCHANGED: '=', REMOVED: '-' } as const;
const NAMES_SHOWN = 10;

function scheduleInWords({
  cron,
  timezone,
  scheduler,
  every,
  offset,
  within,
}: FileScheduleFragment): string {
  if (within) return `within ${within} of each success`;
  if (every) return offset === '0s' ? `every ${every}` : `every ${every}, offset ${String(offset)}`;
  return `"${String(cron)}" in ${String(timezone)}${scheduler ? ` for ${scheduler}` : ''}`;
}

function listed(names: readonly string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function shown(version: Version, field: Field): string {
  if (field === 'schedule') return version.schedule ? scheduleInWords(version.schedule) : 'none';
  if (field === 'cohorts') return listed(version.cohorts);
  if (field === 'atLeast') return version.atLeast ? JSON.stringify(version.atLeast) : 'none';
  return String(version[field] ?? 'none');
}

function difference(before: Version, after: Version, field: Field): string {
  if (field !== 'cohorts') return `${shown(before, field)} -> ${shown(after, field)}`;
  const onlyIn = (one: Version, other: Version, verb: string): string[] => {
    const others = new Set(other.cohorts);
    const names = one.cohorts.filter((name) => !others.has(name));
    return names.length > 0 ? [`${verb} ${listed(names)}`] : [];
  };
  return [...onlyIn(after, before, 'adds'), ...onlyIn(before, after, 'removes')].join('; ');
}

function fieldLines({ before, after, fields }: Change): string[] {
  if (!after) return [];
  if (before)
    return (fields as Field[]).map((field) => `${field}: ${difference(before, after, field)}`);
  const { version, ...definition } = after;
  return (Object.keys(withoutDefaults(definition)) as Field[]).map(
    (field) => `${field}: ${shown(after, field)}`,
  );
}

function windowLines({ after, nextWindows }: Change): string[] {
  if (!after) return [];
  if (nextWindows.length === 0) return ['next: none, so no run is expected'];
  const zone = after.schedule?.timezone ?? 'UTC';
  return nextWindows.map(
    (at, index) => `${index === 0 ? 'next:' : '     '} ${windowLine(Date.parse(at), zone)}`,
  );
}

/** Each job with what differs and its next windows, and then the sums. */
export function changeLines(changes: readonly Change[], applied: boolean): string[] {
  const sums = Object.keys(MARKS)
    .map(
      (kind) => `${changes.filter((change) => change.kind === kind).length} ${kind.toLowerCase()}`,
    )
    .join(', ');
  return [
    ...changes.flatMap((change) => [
      `${MARKS[change.kind]} ${change.name} (${change.kind.toLowerCase()})`,
      ...[...fieldLines(change), ...windowLines(change)].map((line) => `    ${line}`),
    ]),
    applied ? `Applied: ${sums}.` : `Dry run, nothing was written: ${sums}.`,
  ];
}
