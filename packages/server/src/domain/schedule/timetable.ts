import { LRUCache } from 'lru-cache';

import { CronTimetable } from './cron-timetable.ts';
import { everyTimetable } from './every-timetable.ts';
import type { FixedSchedule, Schedule, Timetable } from './schedule.ts';

/** Room for 10,000 jobs that share no schedule, and an older version of each. */
const timetables = new LRUCache<string, Timetable>({ max: 20_000 });

/** @throws Error if a stored schedule no longer evaluates, as when its zone has left the data. */
export function timetableOf(schedule: FixedSchedule): Timetable {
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

/** Null where there is no schedule, or one with no fixed phase. */
export const fixedTimetable = (schedule: Schedule | null): Timetable | null =>
  schedule && schedule.kind !== 'within' ? timetableOf(schedule) : null;

/** With no fixed phase: the windows that follow a success at `anchor`, while no other comes. */
export const timetableFrom = (schedule: Schedule, anchor: number): Timetable =>
  schedule.kind === 'within'
    ? everyTimetable({ kind: 'every', every: schedule.within, offset: anchor % schedule.within })
    : timetableOf(schedule);
