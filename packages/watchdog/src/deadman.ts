import type { Clock, Log } from './surroundings.ts';

const TIMEOUT = 10_000;
/** Passes follow each other at once while there is work, and a service need not hear of each. */
const SHORTEST_GAP = 500;
const AFTER_TOO_MANY = 15_000;

export interface DeadmanOptions {
  /** It is a secret, and never logged. */
  readonly url: string;
  /** The least milliseconds between pings. */
  readonly every?: number;
}

/**
 * Returns what to call after each good pass. It pings an outside service, which can raise the alarm
 * that nobody here can: that the watchdog itself is gone. A ping never holds up a pass.
 */
export function deadman(
  { url, every = SHORTEST_GAP }: DeadmanOptions,
  {
    clock,
    log,
    fetch,
    signal,
  }: { clock: Clock; log: Log; fetch: typeof globalThis.fetch; signal: AbortSignal },
): () => void {
  let nextAt = -Infinity;
  let failing = false;

  async function ping(): Promise<void> {
    const pingedAt = clock.monotonic();
    const over = new AbortController();
    const abandon = (): void => over.abort();
    nextAt = Infinity;
    signal.addEventListener('abort', abandon);
    void clock.sleep(TIMEOUT, over.signal).then(abandon);

    const status = await fetch(url, { signal: over.signal }).then(
      (response) => response.status,
      () => undefined,
    );
    signal.removeEventListener('abort', abandon);
    abandon();

    const worked = status !== undefined && (status < 300 || status === 429);
    if (!worked && !failing && !signal.aborted) log.error({ status }, 'deadman ping failed');
    failing = !worked;
    nextAt = pingedAt + Math.max(every, status === 429 ? AFTER_TOO_MANY : 0);
  }

  return () => {
    if (clock.monotonic() >= nextAt) void ping();
  };
}
