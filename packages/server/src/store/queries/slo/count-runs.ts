import type { Instant } from '../../../domain/shared/instant.ts';
import type { Range } from '../../../domain/slo/rollup.ts';
import { addRunCounts, NO_RUNS, runCount, type RunCounts } from '../../../domain/slo/slo.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, equals } from '../shared/conditions.ts';
import { nameOf } from '../shared/keys.ts';
import { slicesOf } from '../shared/slices.ts';
import { runCountColumns } from './run-count-columns.ts';

export interface RunRange extends Range {
  readonly job: string;
  readonly cohort: string | null;
  readonly revision: string | null;
}

export type Grouping = 'job' | 'cohort' | 'revision';

/** The column of `runs` for each grouping, and the SQL for a group's name. */
export const RUN_GROUPS: Record<Grouping, readonly [column: string, name: string]> = {
  job: ['job_id', nameOf('job_id')],
  cohort: ['cohort_id', nameOf('cohort_id')],
  revision: ['revision', 'revision'],
};

export type GroupedRunCounts = Map<string | null, RunCounts>;

type Row = { readonly name: string | null } & Record<string, unknown>;

/**
 * Adds the rows to `totals`. Skips an empty rollup, whose runs have all moved to another revision.
 */
export function addRows(totals: GroupedRunCounts, rows: readonly Row[]): void {
  for (const { name, ...counts } of rows) {
    const part = Object.fromEntries(Object.entries(counts).map(([key, n]) => [key, Number(n)]));
    const sum = addRunCounts(totals.get(name) ?? NO_RUNS, part);
    if (runCount(sum) > 0) totals.set(name, sum);
  }
}

/** Counts the stored runs without using rollups, and adds the counts to `totals`. */
export async function countRuns(
  db: Reader,
  range: RunRange,
  by: Grouping,
  now: Instant,
  totals: GroupedRunCounts = new Map(),
): Promise<GroupedRunCounts> {
  const [column, name] = RUN_GROUPS[by];
  for await (const slice of slicesOf(db, range)) {
    const [where, ...params] = allOf(slice, equals('revision', range.revision));
    const sql = `select ${name} as name, ${runCountColumns(now)} from runs where ${where} group by ${column}`;
    addRows(totals, await db.sql(sql, params));
  }
  return totals;
}
