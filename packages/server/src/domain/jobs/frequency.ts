// How often a schedule opens windows.
import { type Schedule, timetableFrom } from '../schedule/index.ts';
import type { Instant } from '../shared/instant.ts';
import { MAX_RUNS_PER_SECOND } from '../shared/limits.ts';
import { badInput } from '../shared/refusal.ts';

const MINUTE_MS = 60_000;
/** Four years, so that it includes a leap day. A cron expression is alike in any such span. */
const SAMPLE = [Date.UTC(2024, 0), Date.UTC(2028, 0)] as const;

/** Zero for a stored schedule that no longer evaluates, because it opens no windows. */
function windowsInSample(schedule: Schedule): number {
  try {
    return timetableFrom(schedule, 0).count(...SAMPLE);
  } catch {
    return 0;
  }
}

/** The margin allows for another time of day or day of the week, and for daylight saving time. */
export function isLessFrequent(after: Schedule | null, before: Schedule | null): boolean {
  if (!after || !before || after === before) return false;
  const windowsBefore = windowsInSample(before);
  return windowsInSample(after) < windowsBefore - Math.max(1, windowsBefore / 100);
}

/** Refuses a job whose misses could arrive faster than they are decided. */
export function requireDecidableRate(schedule: Schedule, cohorts: number, now: Instant): void {
  const timetable = timetableFrom(schedule, 0);
  const next = timetable.next(now) ?? now;
  const windows = Math.max(
    timetable.count(next - MINUTE_MS, next),
    timetable.count(next - 1, next + MINUTE_MS - 1),
  );
  const rate = Math.ceil((windows * cohorts) / 60);
  if (rate <= MAX_RUNS_PER_SECOND) return;
  throw badInput(
    `With this schedule, ${cohorts} cohorts would owe ${rate} runs a second. The limit for one ` +
      `job is ${MAX_RUNS_PER_SECOND}. Use a longer period or fewer cohorts.`,
  );
}
