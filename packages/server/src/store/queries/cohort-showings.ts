import type { Instant } from '../../domain/instant.ts';
import type { Reader } from '../reader.ts';
import { allOf, oneOf, ON_TIME, OPEN } from './conditions.ts';

/** Ids of runs. `domain/gate.ts` says what each means. */
export interface ShowingRow {
  readonly job: string;
  readonly cohort: string;
  readonly undecided: string | null;
  readonly troubled: string | null;
  readonly newest: string | null;
}

const RUN_OF_MEMBER = 'select id from runs where job = m.job and cohort = m.cohort';

/** What the gate needs to know of each present cohort of some jobs, in one statement. */
export function cohortShowings(
  db: Reader,
  jobs: readonly string[],
  cohorts: readonly string[],
  now: Instant,
): Promise<ShowingRow[]> {
  const [where, ...params] = allOf(
    ['removed_at is null'],
    oneOf('job', jobs),
    oneOf('cohort', cohorts),
  );
  return db.sql<ShowingRow>(
    `select job, cohort,
       (${RUN_OF_MEMBER} and ${OPEN} and deadline <= ? order by deadline limit 1) as undecided,
       (${RUN_OF_MEMBER} and ${OPEN} and deadline > ? and state in ('FAILED', 'UNCERTAIN')
         order by deadline limit 1) as troubled,
       (${RUN_OF_MEMBER}
         and (${ON_TIME} or excuse is null and (state = 'SUCCEEDED' or deadline <= ?))
         order by window_at desc limit 1) as newest
     from members m where ${where} order by cohort, job`,
    [now, now, now, ...params],
  );
}
