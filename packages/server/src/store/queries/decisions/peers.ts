import { isSilent, type Progress, type RunState } from '@runledger/rules';
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { BREACH_IF_DUE, DECIDED_BREACH, ON_TIME, OPEN } from '../shared/conditions.ts';

/** More than enough to find a few other jobs, even if one of them has many cohorts. */
const MAX_SILENT_WINDOWS = 100;

const instantOf = (value: unknown): Instant | null => (value === null ? null : Number(value));

/**
 * Whether the cohort of the run `peer` was in trouble at the window `at`, and has not been on time
 * since. In a subquery, an unqualified column belongs to the subquery's table.
 */
function wasInTrouble(at: Instant | null): string {
  if (at === null) return 'false';
  const sameCohort = 'from runs where job = peer.job and cohort = peer.cohort';
  return `(coalesce((select ${BREACH_IF_DUE} ${sameCohort} and window_at <= ${at}
      and window_at < peer.window_at order by window_at desc limit 1), false)
    and not exists (select 1 ${sameCohort}
      and window_at > ${at} and window_at < peer.window_at and ${ON_TIME}))`;
}

/** Counts the required runs of a window, in groups whose runs have the same standing. */
export async function countWindowPeers(
  db: Reader,
  { job, window }: Run,
  lastOnTime: Instant | null,
  control: string,
): Promise<(Progress & { isControl: boolean; count: number })[]> {
  const rows = await db.sql<{ state: RunState; code: string | null } & Record<string, unknown>>(
    `select cohort = ? as is_control, state, error_code as code, count(*) as count,
       min(started_at) as started, min(finished_at) as finished, min(deadline) as due
     from runs peer where job = ? and window_at = ?
       and case when ${ON_TIME} then true else excuse is null and not ${wasInTrouble(lastOnTime)} end
     group by 1, 2, 3, started_at > deadline, finished_at > deadline`,
    [control, job, window],
  );
  return rows.map((row) => ({
    isControl: Boolean(row.is_control),
    count: Number(row.count),
    state: row.state,
    errorCode: row.code,
    startedAt: instantOf(row.started),
    finishedAt: instantOf(row.finished),
    deadline: Number(row.due),
  }));
}

/** A job's required runs with a window in (after, through] that were not on time, newest first. */
export const unmetRuns = (
  db: Reader,
  job: string,
  after: Instant,
  through: Instant,
): Promise<Run[]> =>
  db.rows(
    runs,
    `select * from runs where job = ? and window_at > ? and window_at <= ? and ${BREACH_IF_DUE}
     order by window_at desc`,
    [job, after, through],
  );

/** The windows of other jobs that opened while this run was open, and have a silent run. */
export async function silentRunsOfOtherJobs(
  db: Reader,
  { job, opensAt, deadline }: Run,
  lastOnTime: Instant | null,
): Promise<Pick<Run, 'job' | 'window' | 'deadline'>[]> {
  const select = (indexed: string): string =>
    `select job, window_at, deadline, state, error_code from runs peer
     where ${indexed} and state in ('SCHEDULED', 'RUNNING', 'UNCERTAIN') and job <> ?
       and window_at >= ${opensAt} and window_at <= ${deadline} and not ${wasInTrouble(lastOnTime)}`;
  const rows = await db.sql<
    { job: string; state: RunState; error_code: string | null } & Record<string, unknown>
  >(
    `${select(`${OPEN} and deadline > ${opensAt}`)} union ${select(DECIDED_BREACH)}
     order by window_at desc limit ${MAX_SILENT_WINDOWS}`,
    [job, job],
  );
  return rows
    .filter(({ state, error_code: errorCode }) => isSilent({ state, errorCode }))
    .map((row) => ({
      job: row.job,
      window: Number(row.window_at),
      deadline: Number(row.deadline),
    }));
}

/** Each type is queried separately, so that its last event is read from the end of the index. */
const REPORT_EVENT_TYPES = ['RUN_STARTED', 'RUN_SUCCEEDED', 'RUN_FAILED', 'RUN_SKIPPED'];

/** When the last report or lease renewal at or before `time` arrived, or 0 if there is none. */
export async function lastWorkerHeardAt(db: Reader, time: Instant): Promise<Instant> {
  const sources = [
    ...REPORT_EVENT_TYPES.map(
      (type) => `at from events where type = '${type}' and at <= ${time} order by seq desc limit 1`,
    ),
    `max(renewed_at) from attempts
     where state = 'RUNNING' and lease_expires_at is not null and renewed_at <= ${time}`,
  ];
  const columns = sources.map((source, index) => `(select ${source}) as source${index}`);
  const [row = {}] = await db.sql<Record<string, unknown>>(`select ${columns.join()}`);
  return Math.max(...Object.values(row).map(Number));
}
