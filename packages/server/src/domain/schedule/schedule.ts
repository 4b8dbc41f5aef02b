import type { Scheduler } from './schedulers.ts';

export interface ScheduleInput {
  cron?: string | null;
  /** Milliseconds. */
  every?: number | null;
  /** Milliseconds. */
  offset?: number | null;
  /** Milliseconds. */
  within?: number | null;
  timezone?: string | null;
  scheduler?: Scheduler | null;
}

/** Stored as JSON and compared by deep equality, so one schedule has one spelling. */
export type Schedule = FixedSchedule | WithinSchedule;

/** Its windows are known in advance, and are the same for every cohort. */
export type FixedSchedule = CronSchedule | EverySchedule;

export interface CronSchedule {
  kind: 'cron';
  cron: string;
  timezone: string;
  scheduler: Scheduler | null;
}

export interface EverySchedule {
  kind: 'every';
  every: number;
  offset: number;
}

/** No fixed phase: each cohort is owed again so long after its last success. */
export interface WithinSchedule {
  kind: 'within';
  within: number;
}

/** The windows of a schedule, in epoch milliseconds. There are none before 1970 or after 9999. */
export interface Timetable {
  /** The first window strictly after the instant, optional or not. */
  next(after: number): number | null;
  /** The last window strictly before the instant, optional or not. */
  previous(before: number): number | null;
  /** Whether a scheduler may or may not run this window: it takes a report, but is never owed. */
  isOptional(window: number): boolean;
  /** How many windows are owed in (after, through]. */
  count(after: number, through: number): number;
}
