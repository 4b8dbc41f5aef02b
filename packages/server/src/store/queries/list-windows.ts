import { type Health, HEALTHS } from '../../domain/runs/health.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { STATE } from '../tables/codes.ts';
import type { Reader } from '../unit-of-work/reader.ts';
import { type Condition, hasHealth } from './shared/conditions.ts';
import { firstRowsOf } from './shared/slices.ts';

export interface WindowCounts {
  readonly job: string;
  readonly at: Instant;
  /**
   * The oldest job version among the window's runs. A cohort that was added later may report under
   * a newer one.
   */
  readonly policyVersion: number;
  readonly succeeded: number;
  readonly health: Record<Health, number>;
}

const countOf = (name: string, [where, ...params]: Condition): Condition => [
  `count(*) filter (where ${where}) as "${name}"`,
  ...params,
];

/** A job's newest windows that have runs, up to and including `through`. */
export async function listWindows(
  db: Reader,
  { job, through, now }: { job: string; through: Instant | null; now: Instant },
  limit: number,
): Promise<WindowCounts[]> {
  const counts = [
    countOf('succeeded', [`state = ${STATE.SUCCEEDED}`]),
    ...HEALTHS.map((health) => countOf(health, hasHealth(health, now))),
  ];
  const range = { job, from: 0, to: (through ?? Number.MAX_SAFE_INTEGER - 1) + 1 };
  const rows = await firstRowsOf(db, range, limit, ([where, ...params], remaining) =>
    db.sql<Record<string, unknown>>(
      `select window_at, min(policy_version) as policy_version,
         ${counts.map(([sql]) => sql).join()}
       from runs where ${where} group by window_at order by window_at desc limit ${remaining}`,
      [...counts.flatMap(([, ...countParams]) => countParams), ...params],
    ),
  );
  return rows.map((row) => ({
    job,
    at: Number(row.window_at),
    policyVersion: Number(row.policy_version),
    succeeded: Number(row.succeeded),
    health: Object.fromEntries(
      HEALTHS.map((health) => [health, Number(row[health])]),
    ) as WindowCounts['health'],
  }));
}
