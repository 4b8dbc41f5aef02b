import type { ScheduleInput, Scheduler } from '../generated/graphql.ts';

/**
 * When a scheduler will fire, in the ledger's terms; or why the ledger has no terms for it. One that
 * could have a start and has none gives null, so that the start of an earlier release does not stand.
 */
export type Timing =
  | { schedule: ScheduleInput; startsAt?: Date | null | undefined }
  | { schedule: null; because: string };

export const untold = (because: string): Timing => ({ schedule: null, because });

interface Clock {
  timezone?: string | undefined;
  /** Minutes ahead of UTC. */
  utcOffset?: number | undefined;
}

export function cronTiming(
  scheduler: Scheduler,
  cron: string,
  { timezone, utcOffset }: Clock,
  startsAt?: Date | null,
): Timing {
  if (utcOffset === undefined) {
    return { schedule: { cron, scheduler, timezone: timezone === '' ? null : timezone }, startsAt };
  }
  if (utcOffset % 60 !== 0) return untold('Its `utcOffset` is not whole hours: name a time zone.');
  // The sign in these names is the reverse of the usual one.
  const zone = `Etc/GMT${utcOffset > 0 ? '-' : '+'}${Math.abs(utcOffset) / 60}`;
  return { schedule: { cron, scheduler, timezone: zone }, startsAt };
}
