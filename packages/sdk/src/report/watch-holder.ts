import { WatchRunDocument } from '../generated/graphql.ts';
import { sleep } from '../wait.ts';
import type { Declined } from './options.ts';
import type { KnownRun, ReportCall } from './report-call.ts';

const POLL_INTERVAL_MS = 1000;
/** A lease this long past its expiry has lapsed, even if the ledger has not recorded that yet. */
const LAPSE_MARGIN_MS = 5000;
/**
 * Work learns of a rollback when it renews its lease. A call with a fallback waits for this many
 * renewals, which is about one lease, so that such work has time to stop.
 */
const RENEWALS_TO_STOP = 3;

/** The start is to be requested again. The count is of attempts that left the work to others. */
export interface Released {
  unusedAttempts: number;
}

/**
 * Polls a held run to find out whether its holder does the work, leaves it to another replica or
 * has died, as when a container restarts within its lease.
 */
export async function watchHolder(
  call: ReportCall,
  { id, deadline }: KnownRun,
): Promise<Declined | Released> {
  const hasFallback = call.options.fallback != null;
  let initialRenewals: number | undefined;
  for (;;) {
    const { now, run } = await call.request(WatchRunDocument, () => ({ id }));
    const attempts = run?.attempts ?? [];
    const unusedAttempts = attempts.filter((each) => each.elsewhere || each.cancelled).length;
    if (run?.state === 'SUCCEEDED') return 'already-succeeded';
    if (run?.fallbackState === 'SUCCEEDED') return 'fallback-committed';

    // An attempt started by a ping has no lease, so it does not hold the run.
    const holders = attempts.filter((each) => each.state === 'RUNNING' && each.leaseExpiresAt);
    if (holders.length === 0) {
      const states = [run?.state, run?.fallbackState];
      // A rollback may be why the holder failed, and only a start can find that out.
      const isOpen = states.includes('UNCERTAIN') || (hasFallback && states.includes('FAILED'));
      return !run || isOpen || unusedAttempts > 0 ? { unusedAttempts } : 'held';
    }

    const renewals = attempts.reduce((sum, each) => sum + each.renewals, 0);
    initialRenewals ??= renewals;
    const mayWait = call.waitForLiveHolder && Date.parse(now) < Date.parse(deadline);
    const mayBeStopping = hasFallback && holders.some(({ fallback }) => !fallback);
    const isAlive = renewals - initialRenewals >= (mayBeStopping ? RENEWALS_TO_STOP : 1);
    if (isAlive && !mayWait) return 'held';

    const lapsed = holders.every(
      ({ leaseExpiresAt }) => Date.parse(now) - Date.parse(leaseExpiresAt ?? now) > LAPSE_MARGIN_MS,
    );
    if (lapsed) return { unusedAttempts };
    await sleep(call.runtime, POLL_INTERVAL_MS);
  }
}
