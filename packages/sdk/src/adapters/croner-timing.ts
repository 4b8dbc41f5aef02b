import type { Cron } from 'croner';
import { cronTiming, untold, type Timing } from './timing.ts';

export function cronerTiming<Context>(job: Cron<Context>): Timing {
  const { options } = job;
  const pattern = job.getPattern();
  if (pattern === undefined) return untold('It runs once, at a date.');

  const fields = pattern.replaceAll('?', '*').trim().split(/\s+/);
  const year = fields.length === 7 ? fields.pop() : '*';
  const [day, , weekday = '*'] = fields.slice(-3);
  const needsBothDays = options.domAndDow === true || weekday.startsWith('+');

  const obstacles = {
    '`maxRuns` ends it.': Number.isFinite(options.maxRuns),
    '`stopAt` ends it.': Boolean(options.stopAt),
    'Its pattern names years.': year !== '*',
    '`interval` leaves out some of its times.': (options.interval ?? 0) > 1,
    '`dayOffset` moves its days.': Boolean(options.dayOffset),
    'Both of its day fields must match.': needsBothDays && day !== '*' && weekday !== '*',
    '`alternativeWeekdays` renumbers its weekdays: write their names.':
      options.alternativeWeekdays === true && /(?<![#\d])\d/.test(weekday),
    '`fixedTimeRule` alters what it does when the clocks change.':
      options.fixedTimeRule === 'no-wildcard',
  };
  const [because] = Object.entries(obstacles).find(([, applies]) => applies) ?? [];
  if (because) return untold(because);

  // By now croner has read `startAt`, in the job's own zone.
  const startAt = options.startAt as { getTime(): number } | undefined;
  const startsAt = startAt ? new Date(startAt.getTime()) : null;
  return cronTiming('CRONER', fields.join(' ').replace('+', ''), options, startsAt);
}
