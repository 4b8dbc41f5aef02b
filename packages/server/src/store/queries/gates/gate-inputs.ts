import type { Instant } from '../../../domain/shared/instant.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, oneOf, ON_TIME, OPEN } from '../shared/conditions.ts';

/** The last three fields are run ids. `GateInput` in `domain/gate.ts` says what each means. */
export interface GateInputRow {
  readonly job: string;
  readonly cohort: string;
  readonly undecided: string | null;
  readonly failing: string | null;
  readonly newest: string | null;
}

const RUN_OF_MEMBER = 'select id from runs where job = m.job and cohort = m.cohort';

const EXCUSED_BY_WITHDRAWN_ROLLBACK = `excuse = 'ROLLED_BACK' and exists (select 1 from holds
  where experiment = ? and cleared = false and cohort = m.cohort and withdrawal is not null
    and started_at < runs.deadline and ended_at > runs.window_at)`;

export interface Rollout {
  readonly experiment: string;
  readonly jobs: readonly string[];
  readonly paused: readonly string[];
}

/**
 * Reads the gate's inputs for each current cohort of the jobs, in one statement. The newest run is
 * left out if the job is paused or the cohort is rolled back: it would not change the signal, and
 * finding it would scan every run that has been excused since.
 */
export function readGateInputs(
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
  return db.sql<GateInputRow>(
    `select job, cohort,
       (${RUN_OF_MEMBER} and ${OPEN} and deadline <= ? order by deadline limit 1) as undecided,
       (${RUN_OF_MEMBER} and ${OPEN} and deadline > ? and state in ('FAILED', 'UNCERTAIN')
         order by deadline limit 1) as failing,
       case when not ${isPaused} and not exists (select 1 from holds
           where experiment = ? and cohort = m.cohort and signal = 'ROLLBACK' and ended_at is null)
         then (${RUN_OF_MEMBER}
           and (${ON_TIME} or excuse is null and (state = 'SUCCEEDED' or deadline <= ?)
             or ${EXCUSED_BY_WITHDRAWN_ROLLBACK})
           order by window_at desc limit 1) end as newest
     from members m where ${where} order by cohort, job`,
    [now, now, ...pausedJobs, experiment, now, experiment, ...params],
  );
}
