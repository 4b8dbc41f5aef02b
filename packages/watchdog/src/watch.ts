import { createLedger, LedgerRefusedError } from '@runledger/sdk';
import { Contact, PASS_EVERY } from './contact.ts';
import { decide } from './decide.ts';
import { type Clock, type Log, systemClock } from './surroundings.ts';

const RETRY_AFTER = 250;

export interface WatchOptions {
  /** Default: RUNLEDGER_URL, else http://127.0.0.1:4680. */
  readonly url?: string;
  /** A key with the role WATCHDOG or ADMIN. Default: RUNLEDGER_KEY. */
  readonly key?: string;
  /** Ends the watch. */
  readonly signal?: AbortSignal;
  /** Default: the console. */
  readonly log?: Log;
  readonly clock?: Clock;
  readonly fetch?: typeof fetch;
}

/**
 * Decides breaches until the signal aborts. It keeps no state that matters, so any number may run.
 *
 * It waits out a ledger that is unreachable, for as long as it takes. It rejects only if the ledger
 * refuses it before any pass has worked, since that is a mistake in its settings.
 */
export async function watch(options: WatchOptions = {}): Promise<void> {
  const { url, key, fetch, log = console, clock = systemClock } = options;
  const { signal = new AbortController().signal } = options;
  const contact = new Contact(createLedger({ url, key, fetch }), clock, signal);
  const stopped = (): boolean => signal.aborted;
  let hasWorked = false;
  let trouble: string | undefined;

  while (!stopped()) {
    const beganAt = clock.monotonic();
    let pause = RETRY_AFTER;
    try {
      const untilDue = await decide(contact, log);
      pause = Math.min(untilDue, beganAt + PASS_EVERY - clock.monotonic());
      if (!hasWorked || trouble) log.info({}, hasWorked ? 'ledger is back' : 'watching');
      [hasWorked, trouble] = [true, undefined];
    } catch (error) {
      if (stopped()) return;
      const refused = error instanceof LedgerRefusedError && error.code !== 'INTERNAL_SERVER_ERROR';
      if (refused && !hasWorked) throw error;
      const kind = refused ? 'ledger refuses this watchdog' : 'ledger unreachable';
      if (trouble !== kind) log.error({ cause: (error as Error).message }, kind);
      trouble = kind;
    }
    await clock.sleep(pause, signal);
  }
}
