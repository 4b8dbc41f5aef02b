import type { EverySchedule, Timetable } from './schedule.ts';
import { END_OF_TIME, justAfter, notBefore } from './time.ts';

/** Multiples of the period since 1970, plus the offset. */
export function everyTimetable({ every, offset }: EverySchedule): Timetable {
  if (!(every > 0)) throw new Error(`${every}ms is not a period.`);

  const countBefore = (instant: number): number => Math.ceil((instant - offset) / every);
  const nth = (index: number): number | null => {
    const window = index * every + offset;
    return window >= 0 && window < END_OF_TIME ? window : null;
  };

  return {
    next: (after) => nth(countBefore(justAfter(after))),
    previous: (before) => nth(countBefore(notBefore(before)) - 1),
    isOptional: () => false,
    count: (after, through) =>
      Math.max(0, countBefore(justAfter(through)) - countBefore(justAfter(after))),
  };
}
