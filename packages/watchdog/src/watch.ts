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
  const stopped = (): boolean => signal.aborted;

  const ledger = createLedger({ url, key, fetch });
  const around = { clock, log, site: siteOf(options.publicUrl ?? url) };
  const contact = new Contact(ledger, clock, signal);
  const courier = new Courier(ledger, channels, around);
  const alarm = new Alarm(channels, around, signal);
  const ping = options.deadman && deadman(options.deadman, { clock, log, fetch, signal });
  if (channels.length === 0) log.warn({}, 'no channel is set up, so this watchdog tells nobody');

  let delivering: Promise<void> | undefined;
  let trouble: string | undefined;
  try {
    while (!stopped()) {
      const beganAt = clock.monotonic();
      let pause = RETRY_AFTER;
      try {
        if (!delivering) await courier.register(contact.request);
        const untilDue = await decide(contact, log);
        pause = Math.min(untilDue, beganAt + PASS_EVERY - clock.monotonic());

        if (!delivering || trouble) log.info({}, delivering ? 'ledger is back' : 'watching');
        trouble = undefined;
        delivering ??= courier.run(signal);
        if (untilDue === 0) courier.wake();
        alarm.passWorked();
        ping?.();
      } catch (error) {
        if (stopped()) break;
        const refused =
          error instanceof LedgerRefusedError && error.code !== 'INTERNAL_SERVER_ERROR';
        if (refused && !delivering) throw error;
        const kind = refused ? 'ledger refuses this watchdog' : 'ledger unreachable';
        if (trouble !== kind) log.error({ cause: (error as Error).message }, kind);
        trouble = kind;
        alarm.passFailed((error as Error).message);
      }
      await clock.sleep(pause, signal);
    }
  } finally {
    over.abort();
    await delivering;
  }
}
