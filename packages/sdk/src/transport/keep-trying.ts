import { isRefusal, LedgerUnavailableError } from '../errors.ts';
import type { Runtime } from '../runtime.ts';
import { backoff, sleep } from '../wait.ts';
import type { TryLimits } from './send.ts';

/** Callers are promised an end within 15 s. The spare second is for a busy event loop. */
export const PATIENCE = 14_000;

/** Short at first, to leave a half-open connection early; then longer, for a ledger that is slow. */
const TRY_TIMEOUTS = { first: 3000, longest: 12_000 };
const PAUSES = { first: 200, longest: 3000 };
const LONGEST_RETRY_AFTER = 60_000;
const LAST_TRY = 1000;

export interface Budget {
  /** Milliseconds for all tries together. Infinity goes on until the signal aborts. */
  timeout?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Called when a try has failed and another will follow. */
  onSetback?: (() => void) | undefined;
}

/** Whether the same request could fare better later. */
export function mayPass(error: unknown): boolean {
  return error instanceof LedgerUnavailableError || isRefusal(error, 'INTERNAL_SERVER_ERROR');
}

export function pauseAfter(runtime: Runtime, error: unknown, failures: number): number {
  const asked = error instanceof LedgerUnavailableError ? (error.retryAfter ?? 0) : 0;
  return Math.min(asked, LONGEST_RETRY_AFTER) + backoff(runtime, failures, PAUSES);
}

/** Repeats a request that is safe to repeat. No pause is so long that it forfeits the last try. */
export async function keepTrying<T>(
  runtime: Runtime,
  { timeout = PATIENCE, signal, onSetback }: Budget,
  tryOnce: (limits: TryLimits) => Promise<T>,
): Promise<T> {
  const end = runtime.monotonic() + timeout;
  const left = (): number => end - runtime.monotonic();
  const lastTry = Math.min(LAST_TRY, timeout / 4);

  for (let failures = 0; ; failures++) {
    const allowed = Math.min(TRY_TIMEOUTS.first * 2 ** failures, TRY_TIMEOUTS.longest);
    try {
      return await tryOnce({
        signal,
        // A getter, since one try may be several requests and must still end with the budget.
        get timeout() {
          return Math.max(0, Math.min(allowed, left()));
        },
      });
    } catch (error) {
      const spare = left() - lastTry;
      if (!mayPass(error) || !(spare > 0)) throw error;
      onSetback?.();
      await sleep(runtime, Math.min(pauseAfter(runtime, error, failures), spare), signal);
    }
  }
}
