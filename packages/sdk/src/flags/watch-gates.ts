import { messageOf } from '../errors.ts';
import { follow } from '../feed/follow.ts';
import type { Gate } from '../gate.ts';
import { GateNewsDocument, LatestCursorDocument } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { request } from '../transport/request.ts';
import { sleep } from '../wait.ts';
import { readGates } from './read-gates.ts';

/** The least time between two readings. All the events that come in it share the next one. */
const REST = 1000;

const REMOVED: Gate = { signal: 'ROLLBACK', reason: 'It was rolled back, and then removed.' };

export interface Reading {
  gates: ReadonlyMap<string, Gate>;
  /** When it was asked for, on the monotonic clock. Its answers are no older than that. */
  at: number;
}

export interface Watch {
  experiment: string;
  refreshEvery: number;
  signal: AbortSignal;
  /** Called after each try, with nothing if it failed. */
  onReading: (reading?: Reading) => void;
}

/**
 * Reads an experiment's gates again and again, until the signal aborts. It never throws.
 *
 * An event only brings the next reading forward. Events cannot replace readings, since a deadline
 * can pass without one, and a feed that resumes may tell of a rollback that is long over. Readings
 * follow one another, so an older answer never replaces a newer.
 */
export async function watchGates(
  connection: Connection,
  { experiment, refreshEvery, signal, onReading }: Watch,
): Promise<void> {
  const { runtime } = connection;
  const pause = (length: number): Promise<void> =>
    sleep(runtime, length, signal).catch(() => undefined);

  /** A rollback outlasts its cohort's removal, after which only events speak of the cohort. */
  const rolledBack = new Set<string>();
  let news = new AbortController();
  let trouble: string | undefined;

  function warnOnce(message: string): void {
    if (message !== trouble && !signal.aborted) connection.warn(message);
    trouble = message;
  }

  async function listen(): Promise<void> {
    // The cursor comes first, so whatever a reading is too early for arrives as an event.
    const { latestCursor } = await request(connection, LatestCursorDocument, {}, { signal });
    news.abort();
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
      news.abort();
    }
  }

  async function read(): Promise<Reading> {
    const at = runtime.monotonic();
    const gates = await readGates(connection, experiment, signal);
    if (gates.size > 0) trouble = undefined;
    else warnOnce(`The ledger has no experiment "${experiment}" that this key may see.`);

    for (const [cohort, gate] of gates) {
      if (gate.signal === 'ROLLBACK') rolledBack.add(cohort);
      else rolledBack.delete(cohort);
    }
    for (const cohort of rolledBack) if (!gates.has(cohort)) gates.set(cohort, REMOVED);
    return { gates, at };
  }

  async function keepListening(): Promise<void> {
    while (!signal.aborted) {
      // A key that is refused here is refused a reading too, and that gives the warning.
      await listen().catch(() => news.abort());
      await pause(refreshEvery);
    }
  }

  async function keepReading(): Promise<void> {
    while (!signal.aborted) {
      await sleep(runtime, refreshEvery - REST, news.signal).catch(() => undefined);
      news = new AbortController();
      const reading = await read().catch((error: unknown) => {
        warnOnce(`The gates of ${experiment} could not be read. ${messageOf(error)}`);
        return undefined;
      });
      onReading(reading);
      await pause(REST);
    }
  }

  signal.addEventListener('abort', () => news.abort(), { once: true });
  await Promise.all([keepListening(), keepReading()]);
}
