import { jest } from '@jest/globals';
import { DeliveryError, type Message, type Route } from './channels/channel.ts';
import type { Clock } from './clock.ts';
import { watch } from './watch.ts';

const DEADMAN = 'http://deadman.test/ping';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

const fakeClock: Clock = {
  monotonic: () => Date.now(),
  sleep: (milliseconds, signal) =>
    new Promise((resolve) => {
      const wake = () => {
        signal.removeEventListener('abort', wake);
        resolve();
      };
      signal.addEventListener('abort', wake);
      if (signal.aborted) wake();
      else setTimeout(wake, milliseconds);
    }),
};

/** Starts a watchdog on fake timers, against a ledger that has nothing for it to decide. */
function startWatchdog({ routes, crashedMsAgo }: { routes?: Route[]; crashedMsAgo?: number } = {}) {
  const state = { breachWaiting: false, reachable: true, failuresToSend: 0, pings: 0, beats: 0 };
  const messages: Message[] = [];
  const [stop, exited] = [new AbortController(), new AbortController()];
  const ignore = () => undefined;

  const stopped = watch({
    url: 'http://ledger.test',
    key: 'a-watchdog-key',
    clock: fakeClock,
    log: { info: ignore, warn: ignore, error: ignore },
    signal: stop.signal,
    supervisor: { exited: exited.signal, crashedMsAgo, heartbeat: () => state.beats++ },
    deadman: { url: DEADMAN },
    fetch(url) {
      if (url === DEADMAN) state.pings++;
      else if (!state.reachable) return Promise.reject(new TypeError('fetch failed'));
      const data = {
        dueRuns: { now: new Date().toISOString(), nextDeadline: null, runs: [] },
        leaseDeliveries: [],
        status: { breachWaiting: state.breachWaiting },
      };
      return Promise.resolve(Response.json({ data }));
    },
    channels: [
      {
        name: 'chat',
        routes,
        channel: {
          send(message) {
            if (state.failuresToSend-- > 0) return Promise.reject(new DeliveryError('Busy.'));
            messages.push(message);
            return Promise.resolve();
          },
        },
      },
    ],
  });

  return {
    state,
    messages,
    types: () => messages.map(({ type }) => type),
    /** Changes the situation, and lets it last for some seconds. */
    run: async (seconds: number, changes: Partial<typeof state> = {}) => {
      Object.assign(state, changes);
      await jest.advanceTimersByTimeAsync(seconds * 1000);
    },
    end: async (how: 'cleanly' | 'with the server') => {
      (how === 'cleanly' ? stop : exited).abort();
      await jest.advanceTimersByTimeAsync(31_000);
      await stopped;
    },
  };
}

describe('a breach that waits for its decision', () => {
  it('is announced once, and silences the deadman until the waiting ends', async () => {
    const { state, messages, types, run, end } = startWatchdog();
    await run(11, { breachWaiting: true });
    expect(types()).toEqual(['ledger.undecided']);

    await run(120, { pings: 0 });
    expect(state.pings).toBe(0);

    await run(6, { breachWaiting: false });
    await end('cleanly');
    expect(state.pings).toBeGreaterThan(0);
    expect(messages).toMatchObject([
      { type: 'ledger.undecided', phase: 'firing', severity: 'critical' },
      { type: 'ledger.caught_up', phase: 'resolved', thread: messages[0]!.thread },
    ]);
  });

  it('is not announced if another watchdog decides it between two checks', async () => {
    const { types, run, end } = startWatchdog();
    for (let round = 0; round < 5; round++) {
      await run(5, { breachWaiting: true });
      await run(12, { breachWaiting: false });
    }
    await end('cleanly');
    expect(types()).toEqual([]);
  });

  it('is not announced on the first check after the ledger comes back', async () => {
    const { types, run, end } = startWatchdog();
    await run(6, { breachWaiting: true });
    await run(8, { reachable: false });
    await run(4, { reachable: true });
    await end('cleanly');
    expect(types()).toEqual([]);
  });

  it.each<[Route, string[]]>([
    [{ jobs: ['billing-*'] }, ['ledger.undecided', 'ledger.caught_up']],
    [{ types: ['ledger.unreachable'] }, ['ledger.undecided']],
    [{ types: ['ledger.recovered'] }, ['ledger.caught_up']],
    [{ types: ['incident.opened'] }, []],
  ])('sends the route %j the types %j', async (route, expected) => {
    const { types, run, end } = startWatchdog({ routes: [route] });
    await run(11, { breachWaiting: true });
    await run(6, { breachWaiting: false });
    await end('cleanly');
    expect(types()).toEqual(expected);
  });
});

describe('a supervised watchdog', () => {
  it('retries its alarm before it stops, when the server has died', async () => {
    const { types, run, end } = startWatchdog();
    await run(1, { failuresToSend: 3 });
    await end('with the server');
    expect(types()).toEqual(['ledger.unreachable']);
  });

  it('stops even if its channel never accepts the alarm', async () => {
    const { types, run, end } = startWatchdog();
    await run(1, { failuresToSend: Infinity });
    await end('with the server');
    expect(types()).toEqual([]);
  });

  it('does not repeat the alarm when a server that was already unreachable dies', async () => {
    const { types, run, end } = startWatchdog();
    await run(11, { reachable: false });
    await end('with the server');
    expect(types()).toEqual(['ledger.unreachable']);
  });

  it("resolves its predecessor's alarm", async () => {
    const { messages, run, end } = startWatchdog({ crashedMsAgo: 90_000 });
    await run(3);
    await end('cleanly');
    expect(messages).toMatchObject([
      { type: 'ledger.recovered', data: { unreachableForMs: 90_000 } },
    ]);
  });

  it('keeps sending heartbeats while the ledger is unreachable', async () => {
    const { state, run, end } = startWatchdog();
    await run(20, { reachable: false });
    await run(1, { beats: 0 });
    expect(state.beats).toBeGreaterThan(0);
    await end('cleanly');
  });
});
