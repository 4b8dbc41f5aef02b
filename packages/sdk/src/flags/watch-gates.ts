import { messageOf } from '../errors.ts';
import { follow } from '../feed/follow.ts';
import type { Gate } from '../gate.ts';
import { GateNewsDocument, LatestCursorDocument } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { request } from '../transport/request.ts';
import { sleep } from '../wait.ts';
import type { Rollbacks } from './kept-rollbacks.ts';
import { readGates } from './read-gates.ts';

/** All the events that arrive within this interval are handled by a single read. */
const MIN_READ_INTERVAL_MS = 1000;

const REMOVED_COHORT_GATE: Gate = {
  signal: 'ROLLBACK',
  reason: 'The cohort was rolled back, and then removed.',
};
const ROLLED_BACK_GATE: Gate = { signal: 'ROLLBACK', reason: 'The cohort is rolled back.' };

export interface GateReading {
  gates: ReadonlyMap<string, Gate>;
  /** When the read began, on the monotonic clock. The gates are at least that recent. */
  at: number;
  rollbacks: Rollbacks;
}

export interface WatchOptions {
  experiment: string;
  refreshEvery: number;
  /** The cohorts that an earlier process last knew to be rolled back. */
  keptRollbacks: readonly string[];
  signal: AbortSignal;
  /** Called after each read, with no argument if the read failed. */
  onReading: (reading?: GateReading) => void;
}

/**
 * Polls an experiment's gates until the signal aborts. It never throws.
 *
 * An event only makes the next read happen sooner. Events cannot replace reads, because a deadline
 * can pass without an event, and a resumed feed may deliver a rollback that ended long ago. Reads
 * run one at a time, so an older result never replaces a newer one.
 */
export async function watchGates(
  connection: Connection,
  { experiment, refreshEvery, keptRollbacks, signal, onReading }: WatchOptions,
): Promise<void> {
  const { runtime } = connection;
  const pause = (milliseconds: number): Promise<void> =>
    sleep(runtime, milliseconds, signal).catch(() => undefined);

  /** These stay rolled back if a read finds no experiment, as when the key's jobs have left it. */
  let rolledBack = new Set(keptRollbacks);
  let wakeReader = new AbortController();
  let lastWarning: string | undefined;

  function warnOnce(message: string): void {
    if (message !== lastWarning && !signal.aborted) connection.warn(message);
    lastWarning = message;
  }

  async function listen(): Promise<void> {
    // Gets the cursor before the read, so any change that the read misses arrives as an event.
    const { latestCursor } = await request(connection, LatestCursorDocument, {}, { signal });
    wakeReader.abort();
    const feed = follow(
      connection,
      {
        name: `events of ${experiment}`,
        document: GateNewsDocument,
        variablesAfter: (after) => ({ experiment, after }),
        itemOf: (result) => result.events,
      },
      { after: latestCursor, signal },
    );
    for await (const { type, cohort } of feed) {
      if (cohort && type === 'COHORT_ROLLED_BACK') rolledBack.add(cohort);
      if (cohort && type === 'COHORT_RESUMED') rolledBack.delete(cohort);
      wakeReader.abort();
    }
  }

  async function read(): Promise<GateReading> {
    const at = runtime.monotonic();
    const readAt = runtime.now();
    const found = await readGates(connection, experiment, signal);
    if (found) lastWarning = undefined;
    else warnOnce(`The ledger has no experiment "${experiment}" that this key may see.`);

    const gates = found?.gates ?? new Map<string, Gate>();
    rolledBack = found?.rolledBack ?? rolledBack;
    // The two lists are not read at one instant, so a rollback in either of them counts.
    for (const [cohort, gate] of gates) if (gate.signal === 'ROLLBACK') rolledBack.add(cohort);
    for (const cohort of rolledBack) {
      const gate = gates.get(cohort);
      if (gate?.signal !== 'ROLLBACK') {
        gates.set(cohort, gate ? ROLLED_BACK_GATE : REMOVED_COHORT_GATE);
      }
    }
    return { gates, at, rollbacks: { cohorts: [...rolledBack], readAt } };
  }

  async function listenLoop(): Promise<void> {
    while (!signal.aborted) {
      // No warning is needed here: a key that is refused also fails the read, which warns.
      await listen().catch(() => wakeReader.abort());
      await pause(refreshEvery);
    }
  }

  async function readLoop(): Promise<void> {
    while (!signal.aborted) {
      await sleep(runtime, refreshEvery - MIN_READ_INTERVAL_MS, wakeReader.signal).catch(
        () => undefined,
      );
      wakeReader = new AbortController();
      const reading = await read().catch((error: unknown) => {
        warnOnce(`The gates of ${experiment} could not be read. ${messageOf(error)}`);
        return undefined;
      });
      onReading(reading);
      await pause(MIN_READ_INTERVAL_MS);
    }
  }

  signal.addEventListener('abort', () => wakeReader.abort(), { once: true });
  await Promise.all([listenLoop(), readLoop()]);
}
