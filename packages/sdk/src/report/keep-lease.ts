import { parseDuration } from '@runledger/duration';
import { LedgerRefusedError, messageOf } from '../errors.ts';
import { sendReport } from '../transport/gather.ts';
import { keepTrying } from '../transport/keep-trying.ts';
import { sleep } from '../wait.ts';
import type { Call } from './call.ts';
import type { Attempt } from './start-attempt.ts';

const DEFAULT_LEASE = '30s';
const HALTED = 'Its cohort was rolled back.';

/**
 * Renews the lease until the attempt is over, and never rejects. Only the ledger's own word stops
 * the work: an outage does not count against a lease, and renewing revives one that has lapsed.
 */
export async function keepLease(
  call: Call,
  attempt: Attempt,
  stopWork: (why: string) => void,
): Promise<void> {
  const { runtime } = call;
  const { signal } = attempt.over;
  try {
    const start = await attempt.start;
    if (!start) return;
    if (start.status !== 'STARTED') {
      if (start.status === 'HALTED') stopWork(HALTED);
      else call.warn(`The ledger answered ${start.status} after the work had begun.`);
      return;
    }

    const interval = parseDuration(start.lease ?? DEFAULT_LEASE) / 3;
    const input = { run: call.runKey, attemptKey: attempt.key };
    let askedAt = attempt.startedAt;
    let warned = false;

    for (;;) {
      await sleep(runtime, askedAt + interval - runtime.monotonic(), signal);
      askedAt = runtime.monotonic();
      try {
        const { held, halted } = await keepTrying(
          runtime,
          { timeout: Infinity, signal },
          (limits) => sendReport(call.connection, 'renew', () => input, limits),
        );
        // Work that is told to stop keeps its lease until it has, so nothing starts beside it.
        if (halted) stopWork(HALTED);
        if (held) continue;
        if (call.guarded) stopWork('Its attempt was replaced or resolved.');
        return;
      } catch (error) {
        if (!(error instanceof LedgerRefusedError)) throw error;
        if (!warned) call.warn(`Its lease was not renewed. ${error.message}`);
        warned = true;
      }
    }
  } catch (error) {
    if (!signal.aborted) call.warn(`Its lease is not being renewed. ${messageOf(error)}`);
  }
}
