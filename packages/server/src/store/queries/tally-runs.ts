import type { Instant } from '../../domain/instant.ts';
import { addTallies, NO_RUNS, type Tally } from '../../domain/slo.ts';
import type { Reader } from '../reader.ts';
import {
  allOf,
  type Condition,
  equals,
  hasHealth,
  IN_AN_OUTAGE,
  NOT_ON_TIME,
} from './conditions.ts';
import { slicesOf } from './slices.ts';

export interface RunRange {
  readonly job: string;
  readonly cohort: string | null;
  readonly revision: string | null;
  /** Windows in [from, to). */
  readonly from: Instant;
  readonly to: Instant;
}

export type Grouping = 'job' | 'cohort' | 'revision';

const counting = ([where, ...params]: Condition): Condition => [
  `count(*) filter (where ${where})`,
  ...params,
];

const measuresAt = (now: Instant): Partial<Record<keyof Tally, Condition>> => ({
  onTime: counting(hasHealth('ON_TIME', now)),
  late: counting(hasHealth('LATE', now)),
  overdue: counting(hasHealth('OVERDUE', now)),
  pending: counting(hasHealth('PENDING', now)),
  excused: counting(hasHealth('EXCUSED', now)),
  inOutages: counting([
    `excuse is null and ${NOT_ON_TIME} and deadline <= ? and state <> 'FAILED' and ${IN_AN_OUTAGE}`,
    now,
  ]),
  excusedAfterDecision: counting(allOf(['decided'], hasHealth('EXCUSED', now))),
  retried: counting(['attempt_count > 1']),
  retries: ['coalesce(sum(attempt_count - 1) filter (where attempt_count > 1), 0)'],
});

export async function tallyRuns(
  db: Reader,
  range: RunRange,
  by: Grouping,
  now: Instant,
): Promise<Map<string | null, Tally>> {
  const measures = Object.entries(measuresAt(now));
  const tallies = new Map<string | null, Tally>();

  for await (const slice of slicesOf(db, range)) {
    const [where, ...params] = allOf(slice, equals('revision', range.revision));
    const rows = await db.sql<{ name: string | null } & Record<string, unknown>>(
      `select ${by} as name, ${measures.map(([name, [sql]]) => `${sql} as "${name}"`).join()}
       from runs where ${where} group by ${by}`,
      [...measures.flatMap(([, [, ...each]]) => each), ...params],
    );
    for (const row of rows) {
      const part = Object.fromEntries(measures.map(([name]) => [name, Number(row[name])]));
      tallies.set(row.name, addTallies(tallies.get(row.name) ?? NO_RUNS, part));
    }
  }
  return tallies;
}
