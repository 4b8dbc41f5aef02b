// The checks of a run that fall due at a time of their own. A row of `run_checks` without a time
// records that the run's start has been checked. A row with one is a check that is still to be made.
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { STATE } from '../../tables/codes.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import { isCurrentVersion } from '../jobs/dependencies.ts';
import { OPEN } from '../shared/conditions.ts';
import {
  idOf,
  KEY_OF_RUN,
  nameOf,
  OF_JOBS,
  ofRuns,
  partsOf,
  RUN_KEY,
  sameRunAs,
} from '../shared/keys.ts';

/** The current versions that have `startWithin`. */
const WATCHED = `policies p where start_within is not null and ${isCurrentVersion('p')}`;

/** Null if the run's own version has no `startWithin`. */
const START_DEADLINE = `window_at + (select start_within from policies
  where job = ${nameOf('runs.job_id')} and version = runs.policy_version)`;

/** The bounds on `deadline` exclude nothing. They make PostgreSQL use an index, as in `openAndDue`. */
const UNCHECKED = `${OPEN} and state = ${STATE.SCHEDULED}
  and deadline > (select 0) and deadline <= (select ${Number.MAX_SAFE_INTEGER})
  and (select 1 from run_checks where ${sameRunAs('runs')} and kind = 'START') is null`;

/** It is a subquery for each job, so that no run is read if no job has `startWithin`. */
const NEXT_CHECK_OF_JOB = `(select min(${START_DEADLINE}) from runs
  where job_id = ${idOf('p.job')} and ${UNCHECKED})`;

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
    `select * from runs where ${OF_JOBS} and ${UNCHECKED} and ${START_DEADLINE} <= ? limit ${limit}`,
    [due.map(({ job }) => job), now],
  );
  if (found.length === 0) return found;
  const [isFound, ...params] = ofRuns(found.map(({ id }) => id));
  await tx.update(
    `insert into run_checks (${RUN_KEY}, kind) select ${RUN_KEY}, 'START' from runs where ${isFound}`,
    params,
  );
  return found;
}

export const scheduleRetryCheck = (tx: Transaction, runId: string, at: Instant): Promise<void> =>
  tx.update(
    `insert into run_checks (${RUN_KEY}, kind, due_at) values (${KEY_OF_RUN}, 'FALLBACK_RETRY', ?)
     on conflict (${RUN_KEY}, kind) do update set due_at = excluded.due_at`,
    [...partsOf(runId), at],
  );

/** Returns the runs whose fallback should have been retried by now, and forgets their checks. */
export async function takeRunsAwaitingRetry(
  tx: Transaction,
  now: Instant,
  limit: number,
): Promise<Run[]> {
  const found = await tx.rows(
    runs,
    `select * from runs where (${RUN_KEY}) in (select ${RUN_KEY} from run_checks
       where due_at is not null and due_at <= ? order by due_at limit ${limit})`,
    [now],
  );
  if (found.length === 0) return found;
  const [isFound, ...params] = ofRuns(found.map(({ id }) => id));
  await tx.update(`delete from run_checks where kind = 'FALLBACK_RETRY' and ${isFound}`, params);
  return found;
}
