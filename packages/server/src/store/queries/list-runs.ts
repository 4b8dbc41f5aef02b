import type { Scope } from '../../domain/access.ts';
import type { Health } from '../../domain/health.ts';
import type { Instant } from '../../domain/instant.ts';
import type { Position } from '../../domain/page.ts';
import type { Run, RunState } from '../../domain/run.ts';
import type { Reader } from '../reader.ts';
import { runs } from '../tables.ts';
import { allOf, anyOf, equals, hasHealth, inScope, oneOf, select } from './conditions.ts';

export interface RunFilter {
  readonly job?: string | null;
  readonly cohort?: string | null;
  readonly cohorts?: readonly string[] | null;
  readonly window?: Instant | null;
  readonly from?: Instant | null;
  readonly to?: Instant | null;
  readonly health?: readonly Health[] | null;
  readonly state?: readonly RunState[] | null;
}

/** `shownState` in SQL. */
const SHOWN_STATE = `case when state = 'SCHEDULED' and excuse is not null then 'SKIPPED' else state end`;

export const listRuns = (
  db: Reader,
  filter: RunFilter & {
    readonly scope: Scope;
    readonly now: Instant;
    readonly oldestFirst: boolean;
  },
  limit: number,
  after: Position | null,
): Promise<Run[]> =>
  select(
    db,
    runs,
    allOf(
      inScope('job', filter.scope),
      equals('job', filter.job),
      equals('cohort', filter.cohort),
      oneOf('cohort', filter.cohorts),
      equals('window_at', filter.window),
      filter.from != null && ['window_at >= ?', filter.from],
      filter.to != null && ['window_at < ?', filter.to],
      oneOf(SHOWN_STATE, filter.state),
      filter.health != null &&
        anyOf([...new Set(filter.health)].map((health) => hasHealth(health, filter.now))),
      after && [
        filter.oldestFirst
          ? 'window_at >= ? and (window_at > ? or id < ?)'
          : 'window_at <= ? and (window_at < ? or id > ?)',
        after.number,
        after.number,
        after.name,
      ],
    ),
    filter.oldestFirst ? 'window_at, id desc' : 'window_at desc, id',
    limit,
  );
