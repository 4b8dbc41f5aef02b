import type { Instant } from '../../domain/instant.ts';
import type { Range } from '../../domain/roll-up.ts';
import { addTallies, NO_RUNS, runCount, type Tally } from '../../domain/slo.ts';
import type { Reader } from '../reader.ts';
import { allOf, equals } from './conditions.ts';
import { measuresAt } from './measures.ts';
import { slicesOf } from './slices.ts';

export interface RunRange extends Range {
  readonly job: string;
  readonly cohort: string | null;
  readonly revision: string | null;
}

export type Grouping = 'job' | 'cohort' | 'revision';

export type Tallies = Map<string | null, Tally>;

type Row = { readonly name: string | null } & Record<string, unknown>;

/** A roll-up whose runs have all gone to another revision is left out. */
export function addRows(tallies: Tallies, rows: readonly Row[]): void {
  for (const { name, ...measures } of rows) {
    const part = Object.fromEntries(Object.entries(measures).map(([key, n]) => [key, Number(n)]));
    const sum = addTallies(tallies.get(name) ?? NO_RUNS, part);
    if (runCount(sum) > 0) tallies.set(name, sum);
  }
}

/** Counts the stored runs one by one, and adds them to the tallies. */
export async function tallyRuns(
  db: Reader,
  range: RunRange,
  by: Grouping,
  now: Instant,
  tallies: Tallies = new Map(),
): Promise<Tallies> {
  for await (const slice of slicesOf(db, range)) {
    const [where, ...params] = allOf(slice, equals('revision', range.revision));
    const sql = `select ${by} as name, ${measuresAt(now)} from runs where ${where} group by ${by}`;
    addRows(tallies, await db.sql(sql, params));
  }
  return tallies;
}
