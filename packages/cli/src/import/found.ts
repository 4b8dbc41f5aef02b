import type { ScheduleInput } from '@runledger/server/schedule';

export const FORMATS = ['user-crontab', 'system-crontab', 'kubernetes', 'healthchecks'] as const;
export const DAEMONS = ['debian', 'cronie'] as const;

export interface ImportOptions {
  readonly from?: (typeof FORMATS)[number];
  readonly daemon?: (typeof DAEMONS)[number];
  readonly timezone?: string;
  /** Milliseconds. */
  readonly grace?: number;
  readonly prefix?: string;
}

/** A job as its source has it. Durations are in milliseconds. */
export interface Found {
  readonly line: number;
  readonly name: string;
  /** Tells it from others of its name, where its schedule is not the best way to. */
  readonly qualifier?: string;
  readonly schedule: ScheduleInput;
  /** How long after its window it may start. */
  readonly delay?: number;
  /** How long it may then take, if the source says. */
  readonly runTime?: number;
}

/** Something that was not carried over, or only in part. It never quotes a command or a value. */
export interface Remark {
  readonly line?: number;
  readonly text: string;
}

export type Finding = Found | Remark;

export const leftOut = (line: number, why: string): Remark => ({ line, text: `Left out: ${why}` });
