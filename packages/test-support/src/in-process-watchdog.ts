import { setTimeout } from 'node:timers/promises';
import { type Clock, watch, type WatchOptions } from '@runledger/watchdog';
import { afterTest } from './databases.ts';
import { ADMIN_KEY, type TestLedger } from './test-ledger.ts';

const LONGEST_POLL_MS = 1000;
const TICK_MS = 25;

/** A clock that reads the ledger's. Polls are quick, but a timeout ends only when the test says. */
function clockOf(ledger: TestLedger): Clock {
  return {
    monotonic: () => ledger.clock.now,
    async sleep(milliseconds, signal) {
      const end = ledger.clock.now + (milliseconds > LONGEST_POLL_MS ? milliseconds : 0);
      do await setTimeout(TICK_MS, undefined, { signal }).catch(() => undefined);
      while (!signal.aborted && ledger.clock.now < end);
    },
  };
}

/** Runs a watchdog in this process, on the test ledger's clock. */
export function watchInProcess(ledger: TestLedger, options: WatchOptions) {
  const stopping = new AbortController();
  const lines: any[] = [];
  const record = (fields: object, message: string) => void lines.push({ message, ...fields });
  const clock = clockOf(ledger);
  const running = watch({
    url: ledger.url(),
    key: ADMIN_KEY,
    log: { info: record, warn: record, error: record },
    signal: stopping.signal,
    // Once it is stopping, nobody moves the clock, so no sleep may wait for it.
    clock: {
      ...clock,
      sleep: (milliseconds, signal) =>
        clock.sleep(stopping.signal.aborted ? 0 : milliseconds, signal),
    },
    ...options,
  });
  const stop = () => {
    stopping.abort();
    return running;
  };
  afterTest(stop);
  return { stop, lines, logs: (message: string) => lines.filter((l) => l.message === message) };
}
