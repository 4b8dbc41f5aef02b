import type { JobVersion } from '../../../domain/jobs/job.ts';
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { STATE } from '../../tables/codes.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { OPEN } from '../shared/conditions.ts';
import { NAME_ID, OF_COHORT, RUN_KEY } from '../shared/keys.ts';

const RUNS_ON_EACH_SIDE = 20;

/** A cohort's nearest runs before and after a time, and all that were pending or paused then. */
export function runsAround(
  db: Reader,
  { job, grace }: JobVersion,
  cohort: string,
  at: Instant,
): Promise<Run[]> {
  const conditions = [
    `window_at <= ${at} order by window_at desc limit ${RUNS_ON_EACH_SIDE}`,
    `window_at > ${at} order by window_at limit ${RUNS_ON_EACH_SIDE}`,
    `${OPEN} and deadline > ${at} and opens_at < ${at}`,
    `excuse = 'PAUSED' and window_at > ${at - grace} and window_at <= ${at}`,
  ];
  const selects = conditions.map(
    (where) => `select * from (select * from runs where ${OF_COHORT} and ${where}) part`,
  );
  return db.rows(
    runs,
    selects.join(' union all '),
    conditions.flatMap(() => [job, cohort]),
  );
}

/** A cohort's runs in which an attempt holds a lease, however old they are. */
export const leasedRuns = (db: Reader, job: string, cohort: string): Promise<Run[]> =>
  db.rows(
    runs,
    // `+ 0` stops the planner from reading all of the job's attempts.
    `select * from runs where (${RUN_KEY}) in (select ${RUN_KEY} from attempts
       where state = ${STATE.RUNNING} and lease_expires_at is not null
         and job_id + 0 = ${NAME_ID} and cohort_id + 0 = ${NAME_ID})`,
    [job, cohort],
  );
