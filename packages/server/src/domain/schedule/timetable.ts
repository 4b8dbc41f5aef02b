import { LRUCache } from 'lru-cache';

import { CronTimetable } from './cron-timetable.ts';
import { everyTimetable } from './every-timetable.ts';
import type { Schedule, Timetable } from './schedule.ts';

/** Room for 10,000 jobs that share no schedule, and an older version of each. */
const timetables = new LRUCache<string, Timetable>({ max: 20_000 });

/** @throws Error if a stored schedule no longer evaluates, as when its zone has left the data. */
export function timetableOf(schedule: Schedule): Timetable {
  const key =
    schedule.kind === 'cron'
      ? `cron "${schedule.cron}" in ${schedule.timezone} (${schedule.scheduler ?? 'no scheduler named'})`
      : `every ${schedule.every}ms, offset ${schedule.offset}ms`;

  let timetable = timetables.get(key);
  if (timetable) return timetable;
  try {
    timetable = schedule.kind === 'cron' ? new CronTimetable(schedule) : everyTimetable(schedule);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`The stored schedule, ${key}, cannot be evaluated: ${reason}`, { cause });
  }
  timetables.set(key, timetable);
  return timetable;
}
