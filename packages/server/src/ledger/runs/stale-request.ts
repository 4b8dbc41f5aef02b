import { OUTAGE_THRESHOLD_MS } from '../../domain/outages/outage.ts';
import type { WorkerTimes } from '../../domain/runs/worker-times.ts';
import { Refusal } from '../../domain/shared/refusal.ts';
import type { CallerContext } from '../ledger.ts';

/**
 * Detects a report that was delayed in transit. A report's times are counted back from its arrival,
 * so a delayed one would be dated too late, and could count for a window in which nothing ran. A
 * `sentAt` that differs from the ledger's clock may only mean that the worker's clock is wrong, so
 * a second sign is required: the server has stalled, or the client has disconnected.
 *
 * Call it as the request arrives. It returns undefined if there is no reason to suspect a delay.
 */
export function isStale(
  { ledger, hasClientDisconnected }: CallerContext,
  times: WorkerTimes | null | undefined,
): Promise<boolean> | undefined {
  if (!times || Math.abs(ledger.now() - times.sentAt) <= OUTAGE_THRESHOLD_MS) return undefined;
  if (ledger.msSinceLastCommit() <= OUTAGE_THRESHOLD_MS) return hasClientDisconnected?.();
  return Promise.resolve(true);
}

export const staleRequestError = (): Refusal =>
  new Refusal(
    'UNAVAILABLE',
    'This report was delayed in transit. Send it again with a new sentAt.',
  );
