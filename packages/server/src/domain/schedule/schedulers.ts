import { valuesOf } from './expand-field.ts';
import { type FieldName, type Fields, sizeOf } from './fields.ts';

export const SCHEDULERS = [
  'DEBIAN',
  'KUBERNETES',
  'NODE_CRON',
  'CRON',
  'CRONER',
  'BULLMQ',
] as const;
export type Scheduler = (typeof SCHEDULERS)[number];

/** Whether a date must match both the day of month and the day of week, or either. */
export type DayRule = 'both' | 'either';

/** What a scheduler does with one expression, where schedulers differ. */
export interface Rules {
  /** For the times in a skipped 02:00–03:00. However many there are, they make at most one run. */
  skipped:
    | 'dropped'
    | 'caught-up' // at 03:00
    | 'caught-up-same-day' // at 03:00, but dropped where the jump lands on the next date
    | 'shifted' // perhaps 02:30 at 03:30
    | 'optional'; // perhaps at 03:00
  /** For the second pass through a repeated 01:00–02:00. Every scheduler runs the first. */
  repeated:
    | 'dropped'
    | 'run'
    | 'run-if-next-hour-is' // if 02:00–03:00 has a run too
    | 'optional';
  days: DayRule;
  /** It loses or moves runs at an unusual clock change, so the windows around one are optional. */
  erratic?: true;
}

const TABLE: Readonly<Record<Scheduler, (fields: Fields) => Rules>> = {
  DEBIAN: (fields) => ({
    skipped: isWildcard(fields) ? 'dropped' : 'caught-up',
    repeated: isWildcard(fields) ? 'run' : 'dropped',
    days: eitherUnless(fields, (text) => text.startsWith('*')),
  }),
  KUBERNETES: (fields) => ({
    skipped: 'dropped',
    repeated: 'run',
    days: eitherUnless(fields, (text) => /(^|,)\*(\/1)?(,|$)/.test(text)),
  }),
  NODE_CRON: () => ({ skipped: 'dropped', repeated: 'dropped', days: 'both' }),
  CRON: (fields) => ({
    skipped: 'caught-up',
    repeated: 'run-if-next-hour-is',
    days: eitherUnless(fields, selectsAll),
    erratic: true,
  }),
  CRONER: (fields) => ({
    skipped: isOneTimeOfDay(fields) ? 'caught-up-same-day' : 'dropped',
    repeated: isOneTimeOfDay(fields) ? 'dropped' : 'run',
    days: eitherUnless(fields, (text) => /^\*(,|$)/.test(text)),
  }),
  BULLMQ: (fields) => ({
    // BullMQ asks cron-parser for the next run and gets the shifted one. pg-boss asks for the
    // previous run, and never sees it.
    skipped: 'shifted',
    repeated: selectsAll(fields.hour, 'hour') ? 'run' : 'dropped',
    days: eitherUnless(fields, (text) => text === '*'),
    erratic: true,
  }),
};

/** With no scheduler named, an expression is accepted only if the day rule makes no difference. */
const unnamed = (fields: Fields): Rules => ({
  skipped: 'optional',
  repeated: isWildcard(fields) ? 'optional' : 'dropped',
  days: 'both',
});

export function rulesOf(scheduler: Scheduler | null, fields: Fields): Rules {
  if (scheduler === null) return unnamed(fields);
  if (!SCHEDULERS.includes(scheduler)) throw new Error(`"${scheduler}" is not a known scheduler.`);
  return TABLE[scheduler](fields);
}

/** Debian's test, which goes by the spelling: `0-23` is fixed though it selects every hour. */
function isWildcard({ minute, hour }: Fields): boolean {
  return minute.startsWith('*') || hour.startsWith('*');
}

function isOneTimeOfDay(fields: Fields): boolean {
  return (['second', 'minute', 'hour'] as const).every(
    (name) => !/[*/]/.test(fields[name]) && valuesOf(name, fields[name]).length === 1,
  );
}

function selectsAll(text: string, name: FieldName): boolean {
  return !/[LW#]/.test(text) && valuesOf(name, text).length === sizeOf(name);
}

/** Either day field is enough, unless the scheduler takes one of them to be unrestricted. */
function eitherUnless(
  { day, weekday }: Fields,
  isUnrestricted: (text: string, name: FieldName) => boolean,
): DayRule {
  return isUnrestricted(day, 'day') || isUnrestricted(weekday, 'weekday') ? 'both' : 'either';
}
