import type { Decision } from '../../../domain/decisions/decision.ts';
import type { Hold } from '../../../domain/holds/hold.ts';
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { STATE } from '../../tables/codes.ts';
import { decisions, runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { AFTER_AS_TEXT } from '../jobs/dependencies.ts';
import { LOOKBACK_RUNS } from '../runs/cohort-history.ts';
import { allOf, anyOf, dueAfter, OPEN, select } from '../shared/conditions.ts';
import { NAME_ID, OF_COHORT, OF_JOB, OF_JOBS, RUN_KEY, sameRunAs } from '../shared/keys.ts';

/** SQLite uses the partial index on these decisions only if a query has exactly this text. */
const SOFTENABLE = `withdrawn_at is null and (action = 'ROLLBACK' or action = 'FREEZE' and rule = 'ISOLATED')`;

/** The standing decisions, made since a time, whose hold would not clear by itself. */
export const softenableDecisionsSince = (db: Reader, since: Instant): Promise<Decision[]> =>
  db.rows(decisions, `select * from decisions where ${SOFTENABLE} and observed_at >= ?`, [since]);

/**
 * The same for the runs that may need this one. `like` can match more than the job's name, which is
 * harmless because the rules are applied to each of them again.
 */
export const softenableDecisionsBehind = (
  db: Reader,
  { job, cohort, window }: Run,
): Promise<Decision[]> =>
  db.rows(
    decisions,
    `select * from decisions d where ${SOFTENABLE} and observed_at >= ? and window_at >= ?
       and (select ${AFTER_AS_TEXT} from policies
         where job = d.job and version = d.policy_version) like ?
       and (cohort = ? or (select 1 from members
         where job = ? and cohort = d.cohort and removed_at is null) is null)`,
    [window, window, `%"${job}"%`, cohort, job],
  );

/** The standing decisions for the runs that follow this one in its cohort. */
export const standingDecisionsAfter = (
  db: Reader,
  { job, cohort, window }: Run,
): Promise<Decision[]> =>
  db.rows(
    decisions,
    `select * from decisions where withdrawn_at is null and (${RUN_KEY}) in (select ${RUN_KEY} from runs
       where ${OF_COHORT} and window_at > ? order by window_at limit ${LOOKBACK_RUNS})`,
    [job, cohort, window],
  );

/**
 * A job's runs with a standing decision, in the windows after the last one for which any cohort's
 * worker was heard.
 */
export const decidedSinceLastReport = (db: Reader, job: string): Promise<Run[]> =>
  db.rows(
    runs,
    `select * from runs where ${OF_JOB} and decided
       and window_at > coalesce((select window_at from runs
         where ${OF_JOB} and attempt_count + refused_starts > 0
           and (fallback_state is null or state <> ${STATE.SCHEDULED}) order by window_at desc limit 1), -1)
       and exists (select 1 from decisions where ${sameRunAs('runs')} and withdrawn_at is null)`,
    [job, job],
  );

/** The undecided breaches of a rolled-back cohort, and the unfinished runs that were excused. */
export async function unsettledRunsOf(
  db: Reader,
  { cohort, startedAt }: Hold,
  jobs: readonly string[],
  now: Instant,
): Promise<Run[]> {
  if (jobs.length === 0) return [];
  const ofCohort = [`${OF_JOBS} and cohort_id = ${NAME_ID}`, jobs, cohort] as const;
  const undecided = allOf(ofCohort, [`${OPEN} and deadline <= ?`, now]);
  const excused = allOf(ofCohort, dueAfter(startedAt), [
    `excuse = 'ROLLED_BACK' and state in (${STATE.RUNNING}, ${STATE.UNCERTAIN}, ${STATE.FAILED})`,
  ]);
  return select(db, runs, anyOf([undecided, excused]), `deadline, ${RUN_KEY}`, LOOKBACK_RUNS);
}
