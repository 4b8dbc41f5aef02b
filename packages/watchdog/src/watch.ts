import { createLedger, LedgerRefusedError } from '@runledger/sdk';
import type { RoutedChannel } from './channels/channel.ts';
import { Contact, PASS_EVERY } from './contact.ts';
import { deadman, type DeadmanOptions } from './deadman.ts';
import { decide } from './decide.ts';
import { Alarm } from './delivery/alarm.ts';
import { Courier } from './delivery/courier.ts';
import { siteOf } from './site.ts';
import { type Clock, type Log, systemClock } from './surroundings.ts';

const RETRY_AFTER = 250;

export interface WatchOptions {
  /** Default: RUNLEDGER_URL, else http://127.0.0.1:4680. */
  readonly url?: string;
  /** A key with the role WATCHDOG or ADMIN. Default: RUNLEDGER_KEY. */
  readonly key?: string;
  readonly channels?: readonly RoutedChannel[];
  /** Where people reach the ledger, for the links in messages. Default: `url`. */
  readonly publicUrl?: string;
  readonly deadman?: DeadmanOptions;
  /** Ends the watch. */
  readonly signal?: AbortSignal;
  /** Default: the console. */
  readonly log?: Log;
  readonly clock?: Clock;
  /** For the ledger and the deadman. Channels bring their own. */
  readonly fetch?: typeof fetch;
}

/**
 * Decides breaches and delivers notifications until the signal aborts. It keeps no state that
 * matters, so any number may run.
 *
 * It waits out a ledger that is unreachable, for as long as it takes. It rejects only if the ledger
 * refuses it before any pass has worked, since that is a mistake in its settings.
 */
export async function watch(options: WatchOptions = {}): Promise<void> {
  const { url, key, channels = [], log = console, clock = systemClock } = options;
  const { fetch = globalThis.fetch } = options;
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);

  const ledger = createLedger({ url, key, fetch });
  const around = { clock, log, site: siteOf(options.publicUrl ?? url) };
  const contact = new Contact(ledger, clock, signal);
  const courier = new Courier(ledger, channels, around);
  const alarm = new Alarm(channels, around, signal);
  const ping = options.deadman && deadman(options.deadman, { clock, log, fetch, signal });

  let delivering: Promise<void> | undefined;
  let hasWorked = false;
  let trouble: string | undefined;

  /** Resolves to the pause before the next. */
  async function pass(beganAt: number): Promise<number> {
    if (!delivering) {
      await courier.register(contact.request);
      delivering = courier.run(signal);
    }
    const untilDue = await decide(contact, log);
    if (untilDue === 0) courier.wake();

    if (!hasWorked) log.info({ channels: channels.map(({ name }) => name) }, 'watching');
    else if (trouble) log.info({}, 'ledger is back');
    [hasWorked, trouble] = [true, undefined];
    alarm.passWorked();
    ping?.();
    return Math.min(untilDue, beganAt + PASS_EVERY - clock.monotonic());
  }

  function failed(beganAt: number, error: unknown): number {
    if (signal.aborted) return 0;
    const refused = error instanceof LedgerRefusedError && error.code !== 'INTERNAL_SERVER_ERROR';
    if (refused && !hasWorked) throw error;

    const { message: cause } = error as Error;
    const kind = refused ? 'ledger refuses this watchdog' : 'ledger unreachable';
    if (trouble !== kind) log.error({ cause }, kind);
    trouble = kind;
    alarm.passFailed(beganAt, cause);
    return RETRY_AFTER;
  }

  try {
    while (!signal.aborted) {
      const beganAt = clock.monotonic();
      const pause = await pass(beganAt).catch((error: unknown) => failed(beganAt, error));
      await clock.sleep(pause, signal);
    }
  } finally {
    over.abort();
    await delivering;
  }
}
