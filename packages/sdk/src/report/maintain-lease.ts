import { parseDuration } from '@runledger/duration';
import { LedgerRefusedError, messageOf } from '../errors.ts';
import { sendReport } from '../transport/batcher.ts';
import { withRetry } from '../transport/retry.ts';
import { sleep } from '../wait.ts';
import { hasStarted, type Attempt } from './attempt.ts';
import type { ReportCall } from './report-call.ts';

const DEFAULT_LEASE = '30s';
export const HALTED_REASON = 'The cohort was rolled back.';

/**
 * Renews the lease until the attempt ends, and never rejects. Only a response from the ledger stops
 * the work, never a failure to reach it: an outage does not count against a lease, and a renewal
 * revives a lease that has lapsed.
 */
export async function maintainLease(
  call: ReportCall,
  attempt: Attempt,
  stopWork: (reason: string) => void,
): Promise<void> {
  const { runtime } = call;
  const { signal } = attempt.ended;
  try {
    const start = await attempt.start;
    if (!start) return;
    if (!hasStarted(start)) {
      if (start.status === 'HALTED') stopWork(HALTED_REASON);
      else call.warn(`The ledger answered ${start.status} after the work had begun.`);
      return;
    }
    if (signal.aborted) return;

    const interval = parseDuration(start.lease ?? DEFAULT_LEASE) / 3;
    const input = { run: call.runKey, attemptKey: attempt.key };
    let lastRequestAt = attempt.firstSentAt ?? runtime.monotonic();
    let warned = false;

    for (;;) {
      await sleep(runtime, lastRequestAt + interval - runtime.monotonic(), signal);
      lastRequestAt = runtime.monotonic();
      try {
        const { held, halted } = await withRetry(runtime, { timeout: Infinity, signal }, (limits) =>
          sendReport(call.connection, 'renew', () => input, limits),
        );
        // Renewals continue until the work has stopped, so that no other attempt starts alongside
        // it.
        if (halted) stopWork(HALTED_REASON);
        if (held) continue;
        if (call.guarded) stopWork('The attempt was replaced or resolved.');
        return;
      } catch (error) {
        if (!(error instanceof LedgerRefusedError)) throw error;
        if (!warned) call.warn(`The lease was not renewed. ${error.message}`);
        warned = true;
      }
    }
  } catch (error) {
    if (!signal.aborted) call.warn(`The lease is not being renewed. ${messageOf(error)}`);
  }
}
