import type { Instant } from '../../domain/instant.ts';
import type { Run } from '../../domain/run.ts';
import type { Reader } from '../reader.ts';
import { runs } from '../tables.ts';
import { OPEN } from './conditions.ts';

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
        `select * from runs where ${OPEN} and job in (?) and cohort in (?) and deadline > ?`,
        [jobs, cohorts, now],
      );
