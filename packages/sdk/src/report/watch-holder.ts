import { WatchRunDocument } from '../generated/graphql.ts';
import { request } from '../transport/request.ts';
import { sleep } from '../wait.ts';
import type { Call } from './call.ts';
import type { Declined, RunIdentity } from './options.ts';

const LOOK_EVERY = 1000;
/** A lease this far past its end has lapsed, even if the ledger has not yet written that down. */
const SURELY_LAPSED = 5000;

/**
 * Tells a live duplicate from a holder that died, as when a container restarts within its lease.
 * Resolves to undefined when nobody holds the run and its fate is unknown.
 */
export async function watchHolder(call: Call, { id }: RunIdentity): Promise<Declined | undefined> {
  let firstPulse: string | undefined;
  for (;;) {
    const { now, run } = await request(call.connection, WatchRunDocument, { id }, { retry: true });
    if (!run) return undefined;
    if (run.state === 'SUCCEEDED') return 'already-succeeded';

    // An attempt that a ping started has no lease, and holds nothing.
    const holders = run.attempts.filter((each) => each.state === 'RUNNING' && each.leaseExpiresAt);
    if (holders.length === 0) return run.state === 'UNCERTAIN' ? undefined : 'held';

    const pulse = run.attempts.map(({ renewals }) => renewals).join();
    firstPulse ??= pulse;
    if (pulse !== firstPulse) return 'held';

    const lapsed = holders.every(
      ({ leaseExpiresAt }) => Date.parse(now) - Date.parse(leaseExpiresAt ?? now) > SURELY_LAPSED,
    );
    if (lapsed) return undefined;
    await sleep(call.runtime, LOOK_EVERY);
  }
}
