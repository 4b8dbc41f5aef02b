import type { Series } from '../../../domain/decisions/peers.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { MAX_TOLERANCE } from '../../../domain/shared/limits.ts';
import { STATE } from '../../tables/codes.ts';
import { groupBy, type Reader } from '../../unit-of-work/reader.ts';
import {
  BREACH_IF_DUE,
  isExplained,
  NOT_ON_TIME,
  ON_TIME,
  RECOVERED,
} from '../shared/conditions.ts';
import {
  ofRuns,
  RUN_ID_COLUMNS,
  RUN_KEY,
  runIdOf,
  type RunIdRow,
  sameCohortAs,
} from '../shared/keys.ts';

const SAME_COHORT = sameCohortAs('r');

const OUTCOME_CONDITIONS = {
  /** A later window succeeded or was skipped. */
  RECOVERY: `window_at > r.window_at and ${RECOVERED}`,
  /** This window or a later one was on time. */
  ON_TIME: `window_at >= r.window_at and ${ON_TIME}`,
};

/** Returns the ids of the runs whose cohort has a run with this outcome. */
export async function runIdsWithLaterOutcome(
  db: Reader,
  outcome: keyof typeof OUTCOME_CONDITIONS,
  ids: readonly string[],
): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const [isWanted, ...params] = ofRuns(ids);
  const rows = await db.sql<RunIdRow>(
    `select ${RUN_ID_COLUMNS} from runs r where ${isWanted} and exists
       (select 1 from runs where ${SAME_COHORT} and ${OUTCOME_CONDITIONS[outcome]})`,
    params,
  );
  return new Set(rows.map(runIdOf));
}

/**
 * How far back a decision looks for a cohort's last on-time run or report. It is more than the
 * highest tolerance, and keeps the cost of deciding a long-dead cohort constant.
 */
export const LOOKBACK_RUNS = 2 * MAX_TOLERANCE;

/** The runs that meet a condition, each with `oldest`, the first window to look back to. */
const withLookback = (
  where: string,
): string => `select ${RUN_KEY}, coalesce((select window_at from runs
    where ${SAME_COHORT} and window_at < r.window_at
    order by window_at desc limit 1 offset ${LOOKBACK_RUNS}), 0) as oldest
  from runs r where ${where}`;

/** Returns the ids of the runs whose cohort's last report of its work carried no `times`. */
export async function runIdsWithoutTimes(db: Reader, ids: readonly string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const [isWanted, ...params] = ofRuns(ids);
  const rows = await db.sql<RunIdRow>(
    `select ${RUN_ID_COLUMNS} from (${withLookback(isWanted)}) r where not (select has_times from attempts
       where not fallback and ${SAME_COHORT} and window_at = (select window_at from runs
         where ${SAME_COHORT} and attempt_count > 0
         and (fallback_state is null or state <> ${STATE.SCHEDULED})
         and window_at between r.oldest and r.window_at order by window_at desc limit 1)
       order by number desc limit 1)`,
    params,
  );
  return new Set(rows.map(runIdOf));
}

export interface SeriesQuery {
  readonly runId: string;
  /** Breaches of earlier windows do not count. */
  readonly since: Instant;
}

/** For each breach, finds the series of consecutive breaches that it ends. */
export async function breachSeries(
  db: Reader,
  queries: readonly SeriesQuery[],
): Promise<Map<string, Series>> {
  const series = new Map<string, Series>();
  for (const group of groupBy(queries, ({ since }) => String(since)).values()) {
    const [isWanted, ...params] = ofRuns(group.map(({ runId }) => runId));
    const rows = await db.sql<RunIdRow>(
      `with recent as materialized (${withLookback(isWanted)}),
       found as materialized (select r.*, (select window_at from runs
         where ${SAME_COHORT} and window_at >= r.oldest and window_at < r.window_at and ${ON_TIME}
         order by window_at desc limit 1) as last_on_time from recent r)
       select ${RUN_ID_COLUMNS}, last_on_time, coalesce((select window_at from runs
         where ${SAME_COHORT} and window_at >= coalesce(r.last_on_time, r.oldest)
           and window_at + 0 >= ? and window_at < r.window_at and ${BREACH_IF_DUE}
         order by window_at limit 1), r.window_at) as first_window
       from found r`,
      [...params, group[0].since],
    );
    for (const row of rows) {
      series.set(runIdOf(row), {
        lastOnTime: row.last_on_time === null ? null : Number(row.last_on_time),
        firstWindow: Number(row.first_window),
      });
    }
  }
  return series;
}

export interface StreakQuery extends SeriesQuery {
  readonly limit: number;
  readonly duringOutage: boolean;
}

/**
 * For each run, counts its cohort's consecutive breaches before it.
 *
 * A breach that an outage may explain must never tip a cohort into a rollback, so it counts only if
 * an outage may also explain the run being decided. That leads to a freeze at most, yet still
 * reports a dead job whose every window overlaps an outage.
 *
 * A run that is not due yet counts only if it is already failed or uncertain.
 */
export async function earlierBreaches(
  db: Reader,
  queries: readonly StreakQuery[],
  now: Instant,
): Promise<Map<string, number>> {
  const streaks = new Map<string, number>();
  const keyOf = ({ since, limit, duringOutage }: StreakQuery): string =>
    [since, limit, duringOutage].join();
  for (const group of groupBy(queries, keyOf).values()) {
    const [isWanted, ...params] = ofRuns(group.map(({ runId }) => runId));
    const rows = await db.sql<RunIdRow>(
      `select ${RUN_ID_COLUMNS}, (select count(*) from (
         select 1 from runs earlier
         where ${SAME_COHORT} and window_at < r.window_at and window_at >= ?
           and excuse is null and ${NOT_ON_TIME} and deadline <= r.deadline
           and (deadline <= ? or state in (${STATE.FAILED}, ${STATE.UNCERTAIN}))
           and window_at > coalesce((
             select window_at from runs where ${SAME_COHORT} and window_at < r.window_at and ${ON_TIME}
             order by window_at desc limit 1), -1)
           and ${group[0].duringOutage ? 'true' : `not ${isExplained('earlier')}`}
         limit ?) streak) as breaches
       from runs r where ${isWanted}`,
      [group[0].since, now, group[0].limit, ...params],
    );
    for (const row of rows) streaks.set(runIdOf(row), Number(row.breaches));
  }
  return streaks;
}
