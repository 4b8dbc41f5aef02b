// The checks of a run that fall due at a time of their own. A row of `run_checks` without a time
// records that the run's start has been checked. A row with one is a check that is still to be made.
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import { isCurrentVersion } from '../jobs/dependencies.ts';
import { OPEN } from '../shared/conditions.ts';

/** The current versions that have `startWithin`. */
const WATCHED = `policies p where start_within is not null and ${isCurrentVersion('p')}`;

/** Null if the run's own version has no `startWithin`. */
const START_DEADLINE = `window_at + (select start_within from policies
  where job = runs.job and version = runs.policy_version)`;

/** The bounds on `deadline` exclude nothing. They make PostgreSQL use an index, as in `openAndDue`. */
const UNCHECKED = `${OPEN} and state = 'SCHEDULED'
  and deadline > (select 0) and deadline <= (select ${Number.MAX_SAFE_INTEGER})
  and (select 1 from run_checks where run_id = runs.id and kind = 'START') is null`;

/** It is a subquery for each job, so that no run is read if no job has `startWithin`. */
const NEXT_CHECK_OF_JOB = `(select min(${START_DEADLINE}) from runs where job = p.job and ${UNCHECKED})`;

/** SQL expressions for when the next check of each kind is due. */
export const NEXT_START_CHECK = `(select min(${NEXT_CHECK_OF_JOB}) from ${WATCHED})`;
export const NEXT_RETRY_CHECK = '(select min(due_at) from run_checks where due_at is not null)';

export async function isAnyCheckDue(db: Reader, now: Instant): Promise<boolean> {
  const due = await db.sql(`select 1 where ${NEXT_START_CHECK} <= ? or ${NEXT_RETRY_CHECK} <= ?`, [
    now,
    now,
  ]);
  return due.length > 0;
}

/** Returns required runs that have not started by their time. No run is returned twice. */
export async function takeUnstartedRuns(
  tx: Transaction,
  now: Instant,
  limit: number,
): Promise<Run[]> {
  const due = await tx.sql<{ job: string }>(
    `select job from ${WATCHED} and ${NEXT_CHECK_OF_JOB} <= ? limit ${limit}`,
    [now],
  );
  if (due.length === 0) return [];
  const found = await tx.rows(
    runs,
    `select * from runs where job in (?) and ${UNCHECKED} and ${START_DEADLINE} <= ? limit ${limit}`,
    [due.map(({ job }) => job), now],
  );
  await tx.update(
    `insert into run_checks (run_id, kind) select id, 'START' from runs where id in (?)`,
    [found.map(({ id }) => id)],
  );
  return found;
}

export const scheduleRetryCheck = (tx: Transaction, runId: string, at: Instant): Promise<void> =>
  tx.update(
    `insert into run_checks (run_id, kind, due_at) values (?, 'FALLBACK_RETRY', ?)
     on conflict (run_id, kind) do update set due_at = excluded.due_at`,
    [runId, at],
  );

/** Returns the runs whose fallback should have been retried by now, and forgets their checks. */
export async function takeRunsAwaitingRetry(
  tx: Transaction,
  now: Instant,
  limit: number,
): Promise<Run[]> {
  const found = await tx.rows(
    runs,
    `select * from runs where id in (select run_id from run_checks
       where due_at is not null and due_at <= ? order by due_at limit ${limit})`,
    [now],
  );
  if (found.length === 0) return found;
  await tx.update(`delete from run_checks where kind = 'FALLBACK_RETRY' and run_id in (?)`, [
    found.map(({ id }) => id),
  ]);
  return found;
}
