// Lists the cohorts of all experiments, in slices. A cohort may appear more than once.
import type { Scope } from '../../../domain/access/access.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, type Condition, inScope } from '../shared/conditions.ts';
import { yieldToEventLoop } from '../shared/slices.ts';
import { activeRollbacksIn } from './list-holds.ts';

const ROWS_PER_SLICE = 5000;

interface ExperimentCohort {
  readonly experiment: string;
  readonly cohort: string;
}

/** `source` must have an index on `parent` and `cohort`. */
async function* scan(
  db: Reader,
  source: string,
  parent: 'job' | 'experiment',
  [where, ...params]: Condition,
): AsyncGenerator<ExperimentCohort[]> {
  for (let after = ['', '']; ;) {
    await yieldToEventLoop();
    const rows = await db.sql<ExperimentCohort & { parent: string }>(
      `select ${parent} as parent, experiment, cohort from ${source}
       where ${where} and (${parent}, cohort) > (?) order by ${parent}, cohort limit ${ROWS_PER_SLICE}`,
      [...params, after],
    );
    yield rows;
    const last = rows[ROWS_PER_SLICE - 1];
    if (!last) return;
    after = [last.parent, last.cohort];
  }
}

/** The current cohorts of the jobs in the scope. */
export const currentCohortsIn = (db: Reader, scope: Scope): AsyncGenerator<ExperimentCohort[]> =>
  scan(
    db,
    'members join jobs on name = job',
    'job',
    allOf(
      ['members.removed_at is null and jobs.removed_at is null and experiment is not null'],
      inScope('job', scope),
    ),
  );

/** The cohorts with an active rollback, whether or not a job still has them. */
export const rolledBackCohortsIn = (db: Reader, scope: Scope): AsyncGenerator<ExperimentCohort[]> =>
  scan(db, 'holds', 'experiment', activeRollbacksIn(scope));
