import { setMaxListeners } from 'node:events';
import type { Ledger } from '@runledger/sdk';
import type { Clock } from './clock.ts';
import type { Log } from './log.ts';

const POLL_INTERVAL_MS = 500;
export const REQUEST_TIMEOUT_MS = 5000;
/**
 * At shutdown, work in flight gets this long to finish and be reported, so that no other watchdog
 * repeats it or waits for its lease.
 */
const DRAIN_TIMEOUT_MS = 4000;

export interface PollTask {
  /** Leases work from the ledger and starts it. */
  readonly poll: (request: Ledger['request']) => Promise<void>;
  readonly inFlight: () => Iterable<Promise<void>>;
  /** Logged once for each series of failed polls. */
  readonly failureMessage: string;
}

/** Polls the ledger for work until it is stopped, and then lets the work in flight finish. */
export class LedgerPoller {
  private readonly forceStop = new AbortController();
  private wakeUp = new AbortController();

  constructor(
    private readonly ledger: Ledger,
    private readonly context: { readonly clock: Clock; readonly log: Log },
  ) {
    setMaxListeners(0, this.forceStop.signal);
  }

  /** Aborts when the work in flight has had its time to finish. */
  get stopSignal(): AbortSignal {
    return this.forceStop.signal;
  }

  /** Makes the next poll happen at once. */
  wake(): void {
    this.wakeUp.abort();
  }

  async run(task: PollTask, signal: AbortSignal): Promise<void> {
    const { clock, log } = this.context;
    const request: Ledger['request'] = (document, variables, options) =>
      this.ledger.request(document, variables, { timeout: REQUEST_TIMEOUT_MS, ...options, signal });
    signal.addEventListener('abort', () => this.wake());

    for (let failing = false; !signal.aborted;) {
      const wakeUp = (this.wakeUp = new AbortController());
      try {
        await task.poll(request);
        failing = false;
      } catch (error) {
        if (!failing && !wakeUp.signal.aborted)
          log.error({ cause: (error as Error).message }, task.failureMessage);
        failing = true;
      }
      await clock.sleep(POLL_INTERVAL_MS, wakeUp.signal);
    }

    const inFlight = Promise.all(task.inFlight());
    await Promise.race([inFlight, clock.sleep(DRAIN_TIMEOUT_MS, this.stopSignal)]);
    this.forceStop.abort();
    await inFlight;
  }
}
