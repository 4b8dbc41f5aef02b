import { createLedger, LedgerRefusedError } from '@runledger/sdk';
import { resolveBaseUrl } from './base-url.ts';
import type { RoutedChannel } from './channels/channel.ts';
import { type Clock, systemClock } from './clock.ts';
import { createDeadmanPinger, type DeadmanOptions } from './deadman.ts';
import { decideBreaches } from './decide-breaches.ts';
import { AlarmSender } from './delivery/alarm-sender.ts';
import { OutboxDispatcher } from './delivery/outbox-dispatcher.ts';
import { UndecidedAlarm } from './delivery/undecided-alarm.ts';
import { UnreachableAlarm } from './delivery/unreachable-alarm.ts';
import { LedgerConnection, PASS_INTERVAL_MS } from './ledger-connection.ts';
import type { Log } from './log.ts';

const RETRY_DELAY_MS = 250;
/** How long the watchdog keeps trying to tell its channels that the server's process has died. */
const FINAL_ALARM_TIMEOUT_MS = 30_000;

/** The process that runs the server and started this watchdog, as `runledger up` does. */
export interface Supervisor {
  /** Aborts if that process dies. The watchdog then sends `ledger.unreachable`, and stops. */
  readonly exited: AbortSignal;
  /** Set if the previous such process died. The watchdog then sends `ledger.recovered`. */
  readonly crashedMsAgo?: number;
  /** Called before each request of the main loop, whether or not the ledger is answering. */
  readonly heartbeat: () => void;
}

export interface WatchOptions {
  /** Default: RUNLEDGER_URL, else http://127.0.0.1:4680. */
  readonly url?: string;
  /** A key with the role WATCHDOG or ADMIN. Default: RUNLEDGER_KEY. */
  readonly key?: string;
  readonly channels?: readonly RoutedChannel[];
  /** The URL at which people open the ledger, for links in messages. Default: `url`. */
  readonly publicUrl?: string;
  readonly deadman?: DeadmanOptions;
  /** Stops the watchdog when it aborts. */
  readonly signal?: AbortSignal;
  readonly supervisor?: Supervisor;
  /** Default: the console. */
  readonly log?: Log;
  readonly clock?: Clock;
  /** Used for requests to the ledger and for deadman pings. Channels do not use it. */
  readonly fetch?: typeof fetch;
}

/**
 * Decides breaches and delivers notifications until the signal aborts. The watchdog has no durable
 * state of its own, so any number of them can run at once.
 *
 * If the ledger is unreachable, it retries indefinitely. It rejects only if the ledger refuses a
 * request before any pass has succeeded, because that indicates a configuration mistake.
 */
export async function watch(options: WatchOptions = {}): Promise<void> {
  const { url, key, channels = [], log = console, clock = systemClock } = options;
  const { fetch = globalThis.fetch, supervisor } = options;
  const shutdown = new AbortController();
  const signal = AbortSignal.any(
    [shutdown.signal, options.signal, supervisor?.exited].filter((each) => each !== undefined),
  );

  const ledger = createLedger({ url, key, fetch });
  const context = { clock, log, baseUrl: resolveBaseUrl(options.publicUrl ?? url) };
  const connection = new LedgerConnection(ledger, clock, signal, supervisor?.heartbeat);
  const dispatcher = new OutboxDispatcher(ledger, channels, context);
  const alarms = new AlarmSender(channels, context);
  const undecided = new UndecidedAlarm(alarms, context);
  const unreachable = new UnreachableAlarm(alarms, clock);
  if (supervisor?.crashedMsAgo !== undefined) unreachable.inherit(supervisor.crashedMsAgo);
  const ping =
    options.deadman && createDeadmanPinger(options.deadman, { clock, log, fetch, signal });

  let dispatcherLoop: Promise<void> | undefined;
  let hasSucceeded = false;
  let lastProblem: string | undefined;

  /** Runs one pass of the main loop. Resolves to the delay before the next, in milliseconds. */
  async function runPass(startedAt: number): Promise<number> {
    if (!dispatcherLoop) {
      await dispatcher.registerChannels(connection.request);
      dispatcherLoop = dispatcher.run(signal);
    }
    const untilDueMs = await decideBreaches(connection, log);
    if (untilDueMs === 0) dispatcher.wake();
    const nextDueAt = clock.monotonic() + untilDueMs;
    await undecided.check(connection.request);

    if (!hasSucceeded) log.info({ channels: channels.map(({ name }) => name) }, 'watching');
    else if (lastProblem) log.info({}, 'ledger is back');
    [hasSucceeded, lastProblem] = [true, undefined];
    unreachable.onPassSucceeded();
    if (!undecided.isRaised) ping?.();
    return Math.min(nextDueAt, startedAt + PASS_INTERVAL_MS) - clock.monotonic();
  }

  function handleFailedPass(startedAt: number, error: unknown): number {
    if (signal.aborted) return 0;
    const refused = error instanceof LedgerRefusedError && error.code !== 'INTERNAL_SERVER_ERROR';
    if (refused && !hasSucceeded) throw error;

    const { message: cause } = error as Error;
    const problem = refused ? 'ledger refuses this watchdog' : 'ledger unreachable';
    if (lastProblem !== problem) log.error({ cause }, problem);
    lastProblem = problem;
    unreachable.onPassFailed(startedAt, cause);
    undecided.onPassFailed();
    return RETRY_DELAY_MS;
  }

  try {
    while (!signal.aborted) {
      const startedAt = clock.monotonic();
      const delayMs = await runPass(startedAt).catch((error: unknown) =>
        handleFailedPass(startedAt, error),
      );
      await clock.sleep(delayMs, signal);
    }
  } finally {
    shutdown.abort();
    if (supervisor?.exited.aborted) {
      log.error({}, 'ledger process died');
      unreachable.onServerExited();
      await alarms.drain(FINAL_ALARM_TIMEOUT_MS);
    }
    alarms.stop();
    await dispatcherLoop;
  }
}
