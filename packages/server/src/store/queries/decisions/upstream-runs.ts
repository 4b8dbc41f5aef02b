import type { Run, RunKey } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { runs } from '../../tables/index.ts';
import { type Reader, ROWS_PER_STATEMENT } from '../../unit-of-work/reader.ts';
import { ON_TIME } from '../shared/conditions.ts';
import {
  idOf,
  NAME_ID,
  nameOf,
  OF_JOB,
  ofRuns,
  RUN_ID_COLUMNS,
  RUN_KEY,
  runIdOf,
  type RunIdRow,
} from '../shared/keys.ts';

/** An unused run had no work in it, so it must not hide the run before it. */
const newestWindow = (jobId: string, cohortId: string, at: string): string =>
  `(select window_at from runs where job_id = ${jobId} and cohort_id = ${cohortId} and window_at <= ${at}
     and coalesce(excuse, '') <> 'UNUSED' order by window_at desc limit 1)`;

/** Maps each run's id to the id of its cohort's newest run in `job`, at or before its window. */
export async function sameCohortRunIds(
  db: Reader,
  job: string,
  ids: readonly string[],
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (let from = 0; from < ids.length; from += ROWS_PER_STATEMENT) {
    const [isWanted, ...params] = ofRuns(ids.slice(from, from + ROWS_PER_STATEMENT));
    const rows = await db.sql<RunIdRow>(
      `select ${RUN_ID_COLUMNS}, ${newestWindow(NAME_ID, 'r.cohort_id', 'r.window_at')} as upstream
       from runs r where ${isWanted}`,
      [job, ...params],
    );
    for (const row of rows.filter(({ upstream }) => upstream !== null))
      found.set(runIdOf(row), runIdOf({ job, cohort: row.cohort, window_at: row.upstream }));
  }
  return found;
}

/** The newest run at or before `at` of each cohort that had not been removed by then. */
export const newestRunsAt = (db: Reader, job: string, at: Instant): Promise<Run[]> =>
  db.rows(
    runs,
    `select * from runs where (${RUN_KEY}) in (
       select ${newestWindow('m.job_id', 'm.cohort_id', '?')}, job_id, cohort_id from (
         select ${idOf('job')} as job_id, ${idOf('cohort')} as cohort_id
         from members where job = ? and (removed_at is null or removed_at > ?)) m)`,
    [at, job, at],
  );

/** A job's on-time runs in [from, through], and whether `upstream` had the cohort of each. */
export async function onTimeRuns(
  db: Reader,
  { job, upstream }: Record<'job' | 'upstream', string>,
  from: Instant,
  through: Instant,
): Promise<(RunKey & { hasOwn: boolean })[]> {
  const rows = await db.sql<{ cohort: string; opened: unknown; own: unknown }>(
    `select ${nameOf('cohort_id')} as cohort, window_at as opened, (select 1 from members
       where job = ? and cohort = ${nameOf('r.cohort_id')}
       and (removed_at is null or removed_at > r.window_at)) as own
     from runs r where ${OF_JOB} and window_at between ? and ? and ${ON_TIME}`,
    [upstream, job, from, through],
  );
  return rows.map(({ cohort, opened, own }) => ({
    ...{ job, cohort },
    window: Number(opened),
    hasOwn: own !== null,
  }));
}
