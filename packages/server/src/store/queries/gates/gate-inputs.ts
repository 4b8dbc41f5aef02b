import type { GateInput, NewestRun } from '../../../domain/gate.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { STATE } from '../../tables/codes.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, anyOf, equals, ON_TIME, oneOf, OPEN } from '../shared/conditions.ts';
import { idOf, runIdOf, type RunIdRow, sameCohortAs } from '../shared/keys.ts';

export type GateInputRow = Pick<
  GateInput,
  | 'job'
  | 'cohort'
  | 'isHeld'
  | 'undecided'
  | 'failing'
  | 'overdue'
  | 'newest'
  | 'lastSkip'
  | 'changesAt'
>;

/** A subquery named `m`. The offset makes the database compute each of its columns only once. */
const asMembers = (query: string): string =>
  `(${query} limit ${Number.MAX_SAFE_INTEGER} offset 0) m`;

const membersWhere = (where: string): string =>
  asMembers(`select job, cohort, succeeded_at, next_window,
      ${idOf('job')} as job_id, ${idOf('cohort')} as cohort_id,
      (select experiment from jobs where name = job) as experiment
    from members where removed_at is null and ${where}`);

const OF_MEMBER = sameCohortAs('m');
const RUN_OF_MEMBER = `select window_at from runs where ${OF_MEMBER}`;
const FROM_NEWEST = `from runs where window_at = m.newest and ${OF_MEMBER}`;
const FROM_HOLDS = 'from holds where experiment = m.experiment and cohort = m.cohort';

const EXCUSED_BY_WITHDRAWN_ROLLBACK = `excuse = 'ROLLED_BACK' and exists (select 1 ${FROM_HOLDS}
  and cleared = false and withdrawal is not null
  and started_at < runs.deadline and ended_at > runs.window_at)`;

/** The runs that count for or against a cohort. Its parameter is the time. */
const COUNTED = `(${ON_TIME} or excuse is null and (state = ${STATE.SUCCEEDED} or deadline <= ?)
  or ${EXCUSED_BY_WITHDRAWN_ROLLBACK})`;

/** For a `within` run, when its cohort's last success will be a period and a grace old. */
const OVERDUE_AT = `case when not early and m.next_window is not null
  then m.succeeded_at + deadline - opens_at end`;

export interface MemberSelection {
  readonly jobs: readonly string[];
  /** Null selects all of them. */
  readonly cohorts: readonly string[] | null;
}

function toInputRow(row: RunIdRow): GateInputRow {
  const { job, cohort } = row;
  const runAt = (window: unknown): string | null =>
    window === null ? null : runIdOf({ job, cohort, window_at: window });
  const newest = runAt(row.newest);
  return {
    job,
    cohort,
    isHeld: Boolean(row.held),
    undecided: runAt(row.undecided),
    failing: runAt(row.failing),
    overdue: runAt(row.overdue),
    newest:
      newest === null
        ? null
        : {
            id: newest,
            window: Number(row.newest),
            outcome: row.outcome as NewestRun['outcome'],
            revision: row.revision as string | null,
          },
    lastSkip: row.skipped === null ? null : Number(row.skipped),
    changesAt: Number(row.changes ?? Infinity),
  };
}

/**
 * Reads the gate's inputs for the selected cohorts that their jobs have, in one statement. The newest
 * run and the last skip are left out if the job is paused or the cohort is rolled back: they would not
 * change the signal, and finding them would scan every run that has been excused since.
 */
export async function readGateInputs(
  db: Reader,
  selections: readonly MemberSelection[],
  pausedJobs: readonly string[],
  now: Instant,
): Promise<GateInputRow[]> {
  const [selected, ...selectedParams] = anyOf(
    selections.map(({ jobs, cohorts }) => allOf(oneOf('job', jobs), oneOf('cohort', cohorts))),
  );
  const [isPaused, ...paused] = allOf(oneOf('job', pausedJobs));
  const isRunning = `not ${isPaused} and held is distinct from 'ROLLBACK'`;
  // As text, ROLLBACK is greater than FREEZE.
  const withHolds = asMembers(
    `select m.*, (select max(signal) ${FROM_HOLDS} and ended_at is null) as held
     from ${membersWhere(selected)}`,
  );
  const members = asMembers(
    `select m.*, (${RUN_OF_MEMBER} and ${OPEN} order by deadline limit 1) as first_open,
       case when ${isRunning}
         then (${RUN_OF_MEMBER} and ${COUNTED} order by window_at desc limit 1) end as newest
     from ${withHolds}`,
  );
  const ifOpen = (query: string): string => `case when first_open is not null then (${query}) end`;
  const firstOpen = (condition: string): string =>
    ifOpen(`${RUN_OF_MEMBER} and ${OPEN} and ${condition} order by deadline limit 1`);

  const rows = await db.sql<RunIdRow>(
    `select job, cohort, held, newest,
       ${ifOpen(`select min(case when ${OVERDUE_AT} > ? and ${OVERDUE_AT} < deadline
           then ${OVERDUE_AT} else deadline end)
         from runs where ${OF_MEMBER} and ${OPEN} and deadline > ?`)} as changes,
       ${firstOpen('deadline <= ?')} as undecided,
       ${firstOpen(`deadline > ? and state in (${STATE.FAILED}, ${STATE.UNCERTAIN})`)} as failing,
       ${firstOpen(`deadline > ? and ${OVERDUE_AT} <= ?`)} as overdue,
       (select case when ${ON_TIME} then 'ON_TIME' when excuse is null then 'MISSED' else 'HALTED' end
         ${FROM_NEWEST}) as outcome,
       (select revision ${FROM_NEWEST}) as revision,
       case when ${isRunning} and (${RUN_OF_MEMBER}
           and state in (${STATE.SUCCEEDED}, ${STATE.FAILED}, ${STATE.UNCERTAIN})
           order by window_at desc limit 1) is null
         then (${RUN_OF_MEMBER} and state = ${STATE.SKIPPED} and excuse = 'SKIPPED'
           order by window_at desc limit 1) end as skipped
     from ${members} order by cohort, job`,
    [now, now, now, now, now, now, ...paused, ...paused, now, ...selectedParams],
  );
  return rows.map(toInputRow);
}

export interface StreakQuery {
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
  { job, cohorts, revision, since, limit, minDuration }: StreakQuery,
  now: Instant,
): Promise<Map<string, number>> {
  const [isProof, ...proofParams] = allOf(
    [ON_TIME],
    equals('revision', revision),
    minDuration != null && ['(started_at is null or finished_at - started_at >= ?)', minDuration],
  );
  const [where, ...params] = allOf(['job = ?', job], oneOf('cohort', cohorts));
  const rows = await db.sql<{ cohort: string; streak: unknown }>(
    `select cohort, (select count(*) from (
         select sum(is_miss) over (order by window_at desc) as misses from (
           select window_at, case when ${isProof} then 0 else 1 end as is_miss from runs
           where ${OF_MEMBER} and window_at >= ? and ${COUNTED}
           order by window_at desc limit ${limit}) latest
       ) counted where misses = 0) as streak
     from ${membersWhere(where)}`,
    [...proofParams, since, now, ...params],
  );
  return new Map(rows.map(({ cohort, streak }) => [cohort, Number(streak)]));
}
