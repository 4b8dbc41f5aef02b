import { MAX_REPORT_WAIT_MS } from '@runledger/rules';
import type { Scope } from '../../../domain/access/access.ts';
import { type Run, runId } from '../../../domain/runs/run.ts';
import { earliest, type Instant } from '../../../domain/shared/instant.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import {
  allOf,
  awaitsDecision,
  type Condition,
  inScope,
  OPEN,
  select,
} from '../shared/conditions.ts';
import { idOf, jobInScope, nameOf, RUN_KEY } from '../shared/keys.ts';

async function selectEarliest(
  db: Reader,
  table: string,
  column: string,
  [where, ...params]: Condition,
): Promise<Instant | null> {
  const [row] = await db.sql<{ instant: unknown }>(
    `select ${column} as instant from ${table} where ${where} order by ${column} limit 1`,
    params,
  );
  return row ? Number(row.instant) : null;
}

export const undecidedBreaches = (
  db: Reader,
  scope: Scope,
  now: Instant,
  limit: number,
): Promise<Run[]> =>
  select(db, runs, allOf(awaitsDecision(now), jobInScope(scope)), `deadline, ${RUN_KEY}`, limit);

/** Up to `limit` jobs that have a due breach, other than those given. */
export async function jobsAwaitingDecisions(
  db: Reader,
  scope: Scope,
  { now, except }: { now: Instant; except: readonly string[] },
  limit: number,
): Promise<string[]> {
  const [isDue, ...dueParams] = awaitsDecision(now);
  const [where, ...params] = allOf(
    inScope('name', scope),
    ['name not in (?)', except],
    [
      `(select 1 from runs where job_id = ${idOf('jobs.name')} and ${isDue} limit 1) = 1`,
      ...dueParams,
    ],
  );
  const rows = await db.sql<{ name: string }>(
    `select name from jobs where ${where} limit ${limit}`,
    params,
  );
  return rows.map(({ name }) => name);
}

/** The ids of up to `limit` due breaches of each job. Each cohort's oldest come first. */
export async function dueRunIdsOf(
  db: Reader,
  jobs: readonly string[],
  now: Instant,
  limit: number,
): Promise<string[]> {
  const [isDue, ...params] = awaitsDecision(now);
  const rows = await db.sql<{ job: string; due: string | null }>(
    `select name as job, (select string_agg(${nameOf('cohort_id')} || '/' || window_at, ' ') from (
       select cohort_id, window_at from runs where job_id = ${idOf('jobs.name')} and ${isDue}
       order by cohort_id, deadline limit ${limit}) due) as due
     from jobs where name in (?)`,
    [...params, jobs],
  );
  return rows.flatMap(({ job, due }) =>
    (due?.split(' ') ?? []).map((each) => {
      const [cohort = '', window] = each.split('/');
      return runId({ job, cohort, window: Number(window) });
    }),
  );
}

/** When the next decision falls due, among the runs that are written. */
export async function nextDecisionTime(
  db: Reader,
  scope: Scope,
  now: Instant,
): Promise<Instant | null> {
  const next = (column: string, condition: Condition): Promise<Instant | null> =>
    selectEarliest(db, 'runs', column, allOf(condition, jobInScope(scope)));
  const isWaiting = `${OPEN} and deadline > ? and deadline <= ? and deadline + report_wait > ?`;
  return earliest(
    await next('deadline', [`${OPEN} and deadline > ?`, now]),
    await next('deadline + report_wait', [isWaiting, now - MAX_REPORT_WAIT_MS, now, now]),
  );
}

/**
 * A window moves from its job to a backlog and then to runs. Reading them in that order cannot miss
 * a window that moves between the reads.
 */
export const firstUnwrittenDeadline = async (db: Reader, scope: Scope): Promise<Instant | null> =>
  earliest(
    await selectEarliest(
      db,
      'jobs',
      'next_deadline',
      allOf(['next_deadline is not null'], inScope('name', scope)),
    ),
    await selectEarliest(db, 'backlogs', 'first_deadline', allOf(inScope('job', scope))),
  );
