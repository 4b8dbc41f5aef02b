import { parseDuration } from '@runledger/duration';
import { at, type TestLedger } from '@runledger/test-support/test-ledger';

const iso = (instant: number) => new Date(instant).toISOString();

/** Does what the loops and a watchdog would do now. Resolves to the decisions. */
export async function watch(ledger: TestLedger) {
  await ledger.runLoopsOnce();
  const decided = await ledger.decide();
  await ledger.runLoopsOnce();
  return decided;
}

/** Lets the clock run for some seconds, with a heartbeat and the loops in each. */
export async function tick(seconds: number, ...servers: [TestLedger, ...TestLedger[]]) {
  for (let second = 0; second <= seconds; second++) {
    if (second > 0) servers[0].clock.now += 1000;
    for (const server of servers) {
      await server.internals().heartbeat();
      await server.runLoopsOnce();
    }
  }
}

/** Sets a ledger's clock ahead. Every time that is passed to the result is a true time. */
export async function setAhead(ledger: TestLedger, by: string, { restart = false } = {}) {
  const errorMs = parseDuration(by);
  const wrong = (time: string) => iso(Date.parse(at(time)) + errorMs);
  if (restart) await ledger.restartAt(iso(ledger.clock.now + errorMs));
  else ledger.clock.now += errorMs;
  await ledger.internals().heartbeat();

  return {
    wrong,
    decided: await watch(ledger),
    async runUntil(time: string) {
      await ledger.moveClockTo(wrong(time));
      return watch(ledger);
    },
    /** The fields of a report from a worker whose own clock is right. */
    fromTrueClock: () => ({ times: { sentAt: iso(ledger.clock.now - errorMs) } }),
    stepBack: () => void (ledger.clock.now -= errorMs),
    /** Takes ten seconds. */
    async setRight() {
      ledger.clock.now -= errorMs;
      await tick(10, ledger);
    },
  };
}

export const ledgerTime = async (ledger: TestLedger): Promise<string> =>
  (await ledger.gql('{ now }')).now;

/** Each run as `'12:00 ON_TIME'`, with its excuse in place of its health if it has one. */
export const summary = async (ledger: TestLedger, filter: object = {}) =>
  (await ledger.runs(filter)).map(
    ({ window, excuse, health }) =>
      `${window.replace(/^2026-06-01T|(:00)?\.000Z$/g, '')} ${excuse ?? health}`,
  );
