import type { Instant } from '../../../domain/shared/instant.ts';
import { STATE } from '../../tables/codes.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, equals, ON_TIME, oneOf, OPEN } from '../shared/conditions.ts';
import { idOf, runIdOf, type RunIdRow, sameCohortAs } from '../shared/keys.ts';

/** `GateInput` in `domain/gate.ts` says what each field means. Here `newest` is a run's id. */
export interface GateInputRow {
  readonly job: string;
  readonly cohort: string;
  readonly undecided: string | null;
  readonly failing: string | null;
  readonly overdue: string | null;
  readonly newest: string | null;
  readonly lastSkip: Instant | null;
  readonly changesAt: Instant;
}

/** The members that meet a condition, with the ids of their names. The limit has those looked up once. */
const membersWhere = (where: string): string =>
  `(select *, ${idOf('job')} as job_id, ${idOf('cohort')} as cohort_id
    from members where ${where} limit ${Number.MAX_SAFE_INTEGER}) m`;

const OF_MEMBER = sameCohortAs('m');
const RUN_OF_MEMBER = `select window_at from runs where ${OF_MEMBER}`;

const EXCUSED_BY_WITHDRAWN_ROLLBACK = `excuse = 'ROLLED_BACK' and exists (select 1 from holds
  where experiment = ? and cleared = false and cohort = m.cohort and withdrawal is not null
    and started_at < runs.deadline and ended_at > runs.window_at)`;

/** The runs that count for or against a cohort. Its parameters are the time and the experiment. */
const COUNTED = `(${ON_TIME} or excuse is null and (state = ${STATE.SUCCEEDED} or deadline <= ?)
  or ${EXCUSED_BY_WITHDRAWN_ROLLBACK})`;

export interface Rollout {
  readonly experiment: string;
  readonly jobs: readonly string[];
  readonly paused: readonly string[];
}

/**
 * Reads the gate's inputs for each current cohort of the jobs, in one statement. The newest run and
 * the last skip are left out if the job is paused or the cohort is rolled back: they would not change the
 * signal, and finding them would scan every run that has been excused since.
 */
export async function readGateInputs(
  db: Reader,
  { experiment, jobs, paused }: Rollout,
  cohorts: readonly string[],
  now: Instant,
): Promise<GateInputRow[]> {
  const [where, ...params] = allOf(
    ['removed_at is null'],
    oneOf('job', jobs),
    oneOf('cohort', cohorts),
  );
  const [isPaused, ...pausedJobs] = allOf(oneOf('job', paused));
  const isRunning = `not ${isPaused} and not exists (select 1 from holds
    where experiment = ? and cohort = m.cohort and signal = 'ROLLBACK' and ended_at is null)`;
  const runningParams = [...pausedJobs, experiment];
  const rows = await db.sql<RunIdRow>(
    `select job, cohort,
       (select min(case when not early and m.next_window is not null and m.succeeded_at < opens_at
           and m.succeeded_at + deadline - opens_at > ? then m.succeeded_at + deadline - opens_at else deadline end)
         from runs where ${OF_MEMBER} and ${OPEN} and deadline > ?) as changes,
       (${RUN_OF_MEMBER} and ${OPEN} and deadline <= ? order by deadline limit 1) as undecided,
       (${RUN_OF_MEMBER} and ${OPEN} and deadline > ? and state in (${STATE.FAILED}, ${STATE.UNCERTAIN})
         order by deadline limit 1) as failing,
       (${RUN_OF_MEMBER} and ${OPEN} and deadline > ? and not early and m.next_window is not null
         and m.succeeded_at + deadline - opens_at <= ? order by deadline limit 1) as overdue,
       case when ${isRunning}
         then (${RUN_OF_MEMBER} and ${COUNTED} order by window_at desc limit 1) end as newest,
       case when ${isRunning} and (${RUN_OF_MEMBER} and state in (${STATE.SUCCEEDED}, ${STATE.FAILED}, ${STATE.UNCERTAIN})
           order by window_at desc limit 1) is null
         then (select window_at from runs where ${OF_MEMBER}
           and state = ${STATE.SKIPPED} and excuse = 'SKIPPED' order by window_at desc limit 1) end as skipped
     from ${membersWhere(where)} order by cohort, job`,
    [now, now, now, now, now, now, ...runningParams, now, experiment, ...runningParams, ...params],
  );
  return rows.map(({ job, cohort, undecided, failing, overdue, newest, skipped, changes }) => {
    const runAt = (window: unknown): string | null =>
      window === null ? null : runIdOf({ job, cohort, window_at: window });
    return {
      ...{ job, cohort },
      undecided: runAt(undecided),
      failing: runAt(failing),
      overdue: runAt(overdue),
      newest: runAt(newest),
      lastSkip: skipped === null ? null : Number(skipped),
      changesAt: Number(changes ?? Infinity),
    };
  });
}

export interface StreakQuery {
  readonly experiment: string;
  readonly job: string;
  readonly cohorts: readonly string[];
  /** Null if any revision counts. */
  readonly revision: string | null;
  /** Earlier windows do not count. */
  readonly since: Instant;
  readonly limit: number;
  /** A run that is known to have taken less time does not count. */
  readonly minDuration?: number | null;
}

/** For each cohort that the job has, how many of its latest runs in a row were on time. */
export async function readStreaks(
  db: Reader,
  { experiment, job, cohorts, revision, since, limit, minDuration }: StreakQuery,
  now: Instant,
): Promise<Map<string, number>> {
  const [isProof, ...proofParams] = allOf(
    [ON_TIME],
    equals('revision', revision),
    minDuration != null && ['(started_at is null or finished_at - started_at >= ?)', minDuration],
  );
  const [where, ...params] = allOf(
    ['job = ? and removed_at is null', job],
    oneOf('cohort', cohorts),
  );
  const rows = await db.sql<{ cohort: string; streak: unknown }>(
    `select cohort, (select count(*) from (
         select sum(is_miss) over (order by window_at desc) as misses from (
           select window_at, case when ${isProof} then 0 else 1 end as is_miss from runs
           where ${OF_MEMBER} and window_at >= ? and ${COUNTED}
           order by window_at desc limit ${limit}) latest
       ) counted where misses = 0) as streak
     from ${membersWhere(where)}`,
    [...proofParams, since, now, experiment, ...params],
  );
  return new Map(rows.map(({ cohort, streak }) => [cohort, Number(streak)]));
}
