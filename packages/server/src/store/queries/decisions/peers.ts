import type { Progress, RunState } from '@runledger/rules';
import type { WithinPeers } from '../../../domain/decisions/peers.ts';
import type { JobVersion } from '../../../domain/jobs/job.ts';
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { nameOfCode, STATE } from '../../tables/codes.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { BREACH_IF_DUE, ON_TIME } from '../shared/conditions.ts';
import { NAME_ID, nameOf, OF_JOB, sameCohortAs } from '../shared/keys.ts';

const instantOf = (value: unknown): Instant | null => (value === null ? null : Number(value));

/** Runs that agree in these have the same standing, which their earliest times then also have. */
const SAME_STANDING = 'state, error_code, started_at > deadline, finished_at > deadline';
const PROGRESS_COLUMNS = `${nameOfCode(STATE, 'state')} as outcome, error_code as code, count(*) as count,
  min(started_at) as started, min(finished_at) as finished, min(deadline) as due`;

type ProgressRow = { outcome: RunState; code: string | null } & Record<string, unknown>;

const progressOf = ({ outcome, code, started, finished, due }: ProgressRow): Progress => ({
  state: outcome,
  errorCode: code,
  startedAt: instantOf(started),
  finishedAt: instantOf(finished),
  deadline: Number(due),
});

/**
 * Whether the cohort of the run `peer` was in trouble before the window `at`, and has not been on
 * time since. A miss of `at` itself does not count, because a scheduler may have died during it.
 * In a subquery, an unqualified column belongs to the subquery's table.
 */
const wasInTrouble = (at: Instant | null): string =>
  at === null
    ? 'false'
    : `coalesce((select ${BREACH_IF_DUE} from runs
        where ${sameCohortAs('peer')} and window_at < peer.window_at
          and (window_at < ${at} or ${ON_TIME}) order by window_at desc limit 1), false)`;

/** Counts the required runs of a window, in groups whose runs have the same standing. */
export async function countWindowPeers(
  db: Reader,
  { job, window }: Run,
  lastOnTime: Instant | null,
  control: string,
): Promise<(Progress & { isControl: boolean; count: number })[]> {
  const rows = await db.sql<ProgressRow>(
    `select cohort_id = ${NAME_ID} as is_control, ${PROGRESS_COLUMNS}
     from runs peer where ${OF_JOB} and window_at = ?
       and case when ${ON_TIME} then true else excuse is null and not ${wasInTrouble(lastOnTime)} end
     group by 1, ${SAME_STANDING}`,
    [control, job, window],
  );
  return rows.map((row) => ({
    ...progressOf(row),
    isControl: Boolean(row.is_control),
    count: Number(row.count),
  }));
}

/**
 * Reads the cohorts of a `within` job that are not rolled back. The control and the breaching
 * cohorts get a row each. The others share one if they stand alike and their times are in the same
 * second, so that a job with thousands of cohorts does not return thousands of rows.
 */
export async function countWithinPeers(
  db: Reader,
  { job, experiment, grace }: JobVersion,
  breaches: readonly Run[],
  control: string,
): Promise<WithinPeers[]> {
  const after = Math.min(...breaches.map(({ opensAt }) => opensAt)) - grace;
  const through = Math.max(...breaches.map(({ deadline }) => deadline));
  // A window function pairs each member with its newest run. A join's plan would depend on
  // statistics, which never cover the newest windows.
  const rows = await db.sql<ProgressRow & { name: string | null }>(
    `select case when cohort in (?) then cohort end as name, ${PROGRESS_COLUMNS},
       min(window_at) as opened, min(succeeded) as succeeded, min(added) as added
     from (
       select *, max(succeeded_at) over member as succeeded, max(added_at) over member as added,
         row_number() over (member order by window_at desc nulls last) as place
       from (
         select cohort, succeeded_at, added_at, null as state, null as error_code,
           null as window_at, null as deadline, null as started_at, null as finished_at
         from members where job = ? and removed_at is null and cohort not in (select cohort
           from holds where experiment = ? and signal = 'ROLLBACK' and ended_at is null)
         union all
         select ${nameOf('cohort_id')}, null, null, state, error_code,
           window_at, deadline, started_at, finished_at
         from runs where ${OF_JOB} and window_at > ? and window_at <= ? and ${BREACH_IF_DUE}
       ) facts window member as (partition by cohort)
     ) ranked where place = 1 and added is not null
     group by 1, ${SAME_STANDING}, window_at / 1000, succeeded / 1000, added / 1000`,
    [[control, ...breaches.map(({ cohort }) => cohort)], job, experiment, job, after, through],
  );
  return rows.map((row) => ({
    cohort: row.name,
    count: Number(row.count),
    succeededAt: instantOf(row.succeeded),
    addedAt: Number(row.added),
    unmet: row.opened === null ? null : { ...progressOf(row), window: Number(row.opened) },
  }));
}
