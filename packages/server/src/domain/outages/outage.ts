import type { Scope } from '../access/access.ts';
import type { Instant } from '../shared/instant.ts';

/** A shorter interruption is ordinary jitter, which the SDK's retries cover. */
export const OUTAGE_THRESHOLD_MS = 2000;

/** A server that has not written for this long is assumed to be gone, and to get no requests. */
export const SERVER_EXPIRY_MS = 60_000;

export interface ServerWatermark {
  readonly id: string;
  readonly address: string;
  readonly availableUntil: Instant;
}

/** A watchdog checks in every second. */
export const isWatchdogAlive = (watchdogSeenAt: Instant | null, now: Instant): boolean =>
  watchdogSeenAt !== null && now - watchdogSeenAt <= 10_000;

export interface Interval {
  readonly startedAt: Instant;
  readonly endedAt: Instant;
}

/** In order of precedence: a merged outage takes the first cause that any of its parts has. */
const CAUSES = ['RESTORED', 'DISK_ERROR', 'NO_HEARTBEAT', 'OVERLOADED', 'UNREACHABLE'] as const;
export type OutageCause = (typeof CAUSES)[number];

/** Outages of the same jobs never overlap: one that touches another is merged with it. */
export interface Outage extends Interval {
  readonly cause: OutageCause;
  readonly jobs: Scope;
}

export const lengthOf = ({ startedAt, endedAt }: Interval): number => endedAt - startedAt;

export const overlaps = (interval: Interval, from: Instant, to: Instant): boolean =>
  interval.startedAt < to && interval.endedAt > from;

export const intersection = (a: Interval, b: Interval): Interval => ({
  startedAt: Math.max(a.startedAt, b.startedAt),
  endedAt: Math.min(a.endedAt, b.endedAt),
});

/** Joins the intervals that touch. They must be in order of their start. */
export function union(intervals: readonly Interval[]): Interval[] {
  const joined: { startedAt: Instant; endedAt: Instant }[] = [];
  for (const { startedAt, endedAt } of intervals) {
    const last = joined.at(-1);
    if (last && startedAt <= last.endedAt) last.endedAt = Math.max(last.endedAt, endedAt);
    else joined.push({ startedAt, endedAt });
  }
  return joined;
}

export function mergeOutages(outage: Outage, touching: readonly Outage[]): Outage {
  const all = [outage, ...touching];
  // An outage that took no time does not change the cause of one that is on record.
  const parts = lengthOf(outage) > 0 ? all : touching;
  return {
    startedAt: Math.min(...all.map(({ startedAt }) => startedAt)),
    endedAt: Math.max(...all.map(({ endedAt }) => endedAt)),
    cause: CAUSES.find((first) => parts.some(({ cause }) => cause === first)) ?? outage.cause,
    jobs: outage.jobs,
  };
}
