import { setImmediate } from 'node:timers/promises';
import type { Instant } from '../../../domain/shared/instant.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, type Condition } from './conditions.ts';
import { isNamed } from './keys.ts';

/**
 * Long scans are split into slices, because SQLite reads on the thread that handles reports, and
 * blocking that thread would cause an outage.
 */
export const RUNS_PER_SLICE = 5000;

/** A contiguous range of an index on `runs`: the runs whose window is in [from, to). */
export interface ScanRange {
  readonly job?: string | null;
  readonly cohort?: string | null;
  readonly from: Instant;
  readonly to: Instant;
  readonly oldestFirst?: boolean;
  /** The condition of a partial index, to scan that index instead. */
  readonly indexCondition?: Condition;
}

let lastYield: Promise<void> = Promise.resolve();

/**
 * Resumes one caller in each iteration of the event loop, so that concurrent scans cannot add up to
 * a long pause.
 */
export const yieldToEventLoop = (): Promise<void> =>
  (lastYield = lastYield.then(() => setImmediate()));

/**
 * Splits a range into slices at window boundaries, newest first by default. Yields to the event
 * loop before each slice.
 */
export async function* slicesOf(db: Reader, range: ScanRange): AsyncGenerator<Condition> {
  const windowsBetween = (from: Instant, to: Instant): Condition =>
    allOf(
      range.indexCondition ?? null,
      isNamed('job_id', range.job),
      range.job != null && isNamed('cohort_id', range.cohort),
      ['window_at >= ? and window_at < ?', from, to],
    );

  for (let { from, to } = range; from < to;) {
    await yieldToEventLoop();
    const [where, ...params] = windowsBetween(from, to);
    const [boundary] = await db.sql<{ window_at: unknown }>(
      `select window_at from runs where ${where}
       order by window_at ${range.oldestFirst ? 'asc' : 'desc'} limit 1 offset ${RUNS_PER_SLICE}`,
      params,
    );
    if (!boundary) {
      yield windowsBetween(from, to);
      return;
    }

    const last = Number(boundary.window_at);
    yield range.oldestFirst ? windowsBetween(from, last + 1) : windowsBetween(last, to);
    if (range.oldestFirst) from = last + 1;
    else to = last;
  }
}

/** Reads slices until it has `limit` rows or the range ends, however rare the matching rows are. */
export async function firstRowsOf<Row>(
  db: Reader,
  range: ScanRange,
  limit: number,
  read: (slice: Condition, limit: number) => Promise<Row[]>,
): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const slice of slicesOf(db, range)) {
    rows.push(...(await read(slice, limit - rows.length)));
    if (rows.length === limit) break;
  }
  return rows;
}
