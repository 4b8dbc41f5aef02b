import type { Instant } from '../../../domain/shared/instant.ts';
import {
  DAY_MS,
  type Segment,
  splitIntoSegments,
  ROLLUP_SPANS,
} from '../../../domain/slo/rollup.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, type Condition, equals, oneOf } from '../shared/conditions.ts';
import { cohortAmong, OF_JOB } from '../shared/keys.ts';
import { yieldToEventLoop, RUNS_PER_SLICE } from '../shared/slices.ts';
import {
  addRows,
  type Grouping,
  type RunRange,
  type GroupedRunCounts,
  countRuns,
  RUN_GROUPS,
} from './count-runs.ts';
import { runCountColumns, ROLLUP_COLUMNS } from './run-count-columns.ts';

const ROLLUP_SUMS = Object.entries(ROLLUP_COLUMNS).map(
  ([name, column]) => `sum(${column}) as "${name}"`,
);

/**
 * The window before which the job's rollups can be used: they are complete, and few enough runs are
 * set aside for one statement to count them.
 */
async function rollupsUsableBefore(db: Reader, { job, from }: RunRange): Promise<Instant> {
  const [row] = await db.sql<Record<string, unknown>>(
    `select tallied_to, pruned_before, (
       select window_at from runs where set_aside and ${OF_JOB} and window_at >= ?
       order by window_at limit 1 offset ${RUNS_PER_SLICE}) as crowded
     from head`,
    [job, from],
  );
  const setAsideLimit = Math.max(Number(row?.crowded ?? Infinity), Number(row?.pruned_before));
  return Math.min(Number(row?.tallied_to), setAsideLimit);
}

/**
 * Splits all the cohorts that the job has ever had into groups of about one slice of rollup rows
 * each.
 */
async function cohortSlices(db: Reader, { job, from, to }: RunRange): Promise<string[][]> {
  const rows = await db.sql<{ cohort: string }>('select cohort from members where job = ?', [job]);
  const size = Math.ceil(RUNS_PER_SLICE / Math.min(Math.max((to - from) / DAY_MS, 10), 1000));
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, slice) =>
    rows.slice(slice * size, (slice + 1) * size).map(({ cohort }) => cohort),
  );
}

/**
 * Sums the rollups and the set-aside runs. This must be one statement, because a run may move
 * between the two at any moment.
 */
function rollupQuery(
  range: RunRange,
  segments: readonly Segment[],
  cohorts: readonly string[] | null,
  by: Grouping,
  now: Instant,
): Condition {
  const ofRevision = equals('revision', range.revision);
  const select = (
    [column, name]: readonly [string, string],
    counts: string,
    table: string,
    [where, ...params]: Condition,
  ): Condition => [
    `select ${name} as name, ${counts} from ${table} where ${where} group by ${column}`,
    ...params,
  ];
  const selects = [
    select(
      RUN_GROUPS[by],
      runCountColumns(now),
      'runs',
      allOf([`set_aside and ${OF_JOB}`, range.job], ofRevision, cohortAmong(cohorts), [
        'window_at >= ? and window_at < ?',
        segments[0]?.from,
        segments.at(-1)?.to,
      ]),
    ),
    ...segments.map(({ span, from, to }) =>
      select(
        [by, `nullif(${by}, '')`],
        `${ROLLUP_SUMS.join()}, 0`,
        'tallies',
        allOf(equals('job', range.job), ofRevision, oneOf('cohort', cohorts ?? ['']), [
          'span = ? and starts_at >= ? and starts_at < ?',
          span,
          from,
          to,
        ]),
      ),
    ),
  ];
  return [selects.map(([sql]) => sql).join(' union all '), ...selects.flatMap(([, ...own]) => own)];
}

/**
 * Returns what `countRuns` would if nothing had been pruned. The range must have been through
 * `widenToWholeDays`.
 */
export async function readRunCounts(
  db: Reader,
  range: RunRange,
  by: Grouping,
  now: Instant,
): Promise<GroupedRunCounts> {
  const wholeJob = range.cohort === null && by !== 'cohort';
  const segments = splitIntoSegments(
    range,
    wholeJob ? ROLLUP_SPANS.job : ROLLUP_SPANS.cohort,
    await rollupsUsableBefore(db, range),
  );
  const covered = segments.filter(({ span }) => span !== null);
  const totals: GroupedRunCounts = new Map();

  if (covered.length > 0) {
    const requestedCohorts = range.cohort === null ? null : [range.cohort];
    for (const cohorts of wholeJob || requestedCohorts
      ? [requestedCohorts]
      : await cohortSlices(db, range)) {
      await yieldToEventLoop();
      const [sql, ...params] = rollupQuery(range, covered, cohorts, by, now);
      addRows(totals, await db.sql(sql, params));
    }
  }
  for (const { from, to } of segments.filter(({ span }) => span === null)) {
    await countRuns(db, { ...range, from, to }, by, now, totals);
  }
  return totals;
}
