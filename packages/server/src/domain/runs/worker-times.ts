import type { Instant } from '../shared/instant.ts';

/** Instants on a worker's own clock, which may be wrong by any amount. */
export interface WorkerTimes {
  readonly sentAt: number;
  readonly startedAt?: number | null;
  readonly finishedAt?: number | null;
  /** For a retry: when the first attempt started. It picks the window, if none is named. */
  readonly firstStartedAt?: number | null;
}

/**
 * Converts a worker's times to the ledger's clock, using only how long before `sentAt` each one
 * was. No result is in the future or before 1970.
 */
export function toLedgerClock(
  times: WorkerTimes | null | undefined,
  receivedAt: Instant,
): Record<'startedAt' | 'finishedAt' | 'firstStartedAt', Instant | null> {
  const translate = (instant: number | null | undefined): Instant | null =>
    times && instant != null ? Math.max(0, receivedAt - Math.max(0, times.sentAt - instant)) : null;
  return {
    startedAt: translate(times?.startedAt),
    finishedAt: translate(times?.finishedAt),
    firstStartedAt: translate(times?.firstStartedAt),
  };
}

/** The time that picks the window of a report that names none. */
export function workBeganAt(times: WorkerTimes | null | undefined, receivedAt: Instant): Instant {
  const { firstStartedAt, startedAt, finishedAt } = toLedgerClock(times, receivedAt);
  return firstStartedAt ?? startedAt ?? finishedAt ?? receivedAt;
}
