import type { Hold } from '../../../domain/holds/hold.ts';
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { OPEN } from '../shared/conditions.ts';
import { idOf, OF_COHORTS, OF_JOBS } from '../shared/keys.ts';

/** The PENDING runs of some cohorts in some jobs. */
export const pendingRuns = async (
  db: Reader,
  jobs: readonly string[],
  cohorts: readonly string[],
  now: Instant,
): Promise<Run[]> =>
  jobs.length === 0 || cohorts.length === 0
    ? []
    : db.rows(
        runs,
        `select * from runs where ${OPEN} and ${OF_JOBS} and ${OF_COHORTS} and deadline > ?`,
        [jobs, cohorts, now],
      );

/** The PENDING runs of some cohorts, in the current jobs of each cohort's experiment. */
export const pendingRunsInExperiments = async (
  db: Reader,
  cohorts: readonly Pick<Hold, 'experiment' | 'cohort'>[],
  now: Instant,
): Promise<Run[]> =>
  cohorts.length === 0
    ? []
    : db.rows(
        runs,
        `select runs.* from (values ${cohorts.map(() => '(?)').join()}) wanted
         cross join jobs cross join runs
         where experiment = wanted.column1 and removed_at is null
           and job_id = ${idOf('jobs.name')} and cohort_id = ${idOf('wanted.column2')}
           and ${OPEN} and deadline > ?`,
        [...cohorts.map(({ experiment, cohort }) => [experiment, cohort]), now],
      );
