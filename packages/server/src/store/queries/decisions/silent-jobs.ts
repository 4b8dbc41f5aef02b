import { isSilent, type RunState } from '@runledger/rules';
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { EVENT, nameOfCode, STATE } from '../../tables/codes.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, DECIDED_BREACH, dueAfter, OPEN, select } from '../shared/conditions.ts';
import {
  NAME_ID,
  OF_JOBS,
  RUN_ID_COLUMNS,
  RUN_KEY,
  runIdOf,
  type RunIdRow,
} from '../shared/keys.ts';

/** The rules need only a few. The rest allow for jobs that turn out to be no peers. */
const MAX_JOBS = 100;

export interface SilentJob {
  readonly job: string;
  /** One of its silent runs, and the earliest window and deadline among them. */
  readonly runId: string;
  readonly window: Instant;
  readonly deadline: Instant;
}

/** The jobs that have a required, silent run in the range, earliest deadline first. */
export async function silentJobs(
  db: Reader,
  range: Record<'firstWindow' | 'lastWindow' | 'dueAfter', Instant>,
): Promise<SilentJob[]> {
  const selectBy = (indexed: string): string =>
    `select ${RUN_KEY}, deadline, state, error_code from runs
     where ${indexed} and state in (${STATE.SCHEDULED}, ${STATE.RUNNING}, ${STATE.UNCERTAIN})
       and window_at between ${range.firstWindow} and ${range.lastWindow}
       and deadline > ${range.dueAfter}`;
  const rows = await db.sql<RunIdRow & { outcome: RunState; code: string | null }>(
    `select ${RUN_ID_COLUMNS}, ${nameOfCode(STATE, 'state')} as outcome, error_code as code, opened, due
     from (
       select *, row_number() over (alike order by cohort_id, window_at) as place,
         min(window_at) over alike as opened, min(deadline) over alike as due
       from (${selectBy(OPEN)} union all ${selectBy(DECIDED_BREACH)}) unmet
       window alike as (partition by job_id, state, error_code)
     ) ranked where place = 1 order by due, job limit ${MAX_JOBS}`,
  );
  return rows
    .filter(({ outcome, code }) => isSilent({ state: outcome, errorCode: code }))
    .map((row) => ({
      job: row.job,
      runId: runIdOf(row),
      window: Number(row.opened),
      deadline: Number(row.due),
    }));
}

/** The control's newest runs, in some jobs, that were open at any time in (after, through]. */
export const controlRunsDuring = (
  db: Reader,
  jobs: readonly string[],
  control: string,
  after: Instant,
  through: Instant,
): Promise<Run[]> =>
  select(
    db,
    runs,
    allOf(
      [`${OF_JOBS} and cohort_id = ${NAME_ID} and window_at <= ?`, jobs, control, through],
      dueAfter(after),
    ),
    'window_at desc',
    MAX_JOBS,
  );

/** Each type is queried separately, so that its last event is read from the end of the index. */
const REPORT_EVENT_TYPES = ['RUN_STARTED', 'RUN_SUCCEEDED', 'RUN_FAILED', 'RUN_SKIPPED'] as const;

const HAS_TRUE_TIME = `not exists (select 1 from clock_corrections
  where after_event < events.seq and seq > events.seq)`;

/** When the last report or lease renewal of work at or before `time` arrived, or 0 if there is none. */
export async function lastWorkerHeardAt(db: Reader, time: Instant): Promise<Instant> {
  const sources = [
    ...REPORT_EVENT_TYPES.map(
      (type) => `at from events where type = ${EVENT[type]} and at <= ${time} and ${HAS_TRUE_TIME}
        order by seq desc limit 1`,
    ),
    `max(renewed_at) from attempts
     where state = ${STATE.RUNNING} and lease_expires_at is not null and renewed_at <= ${time}
       and not fallback`,
  ];
  const columns = sources.map((source, index) => `(select ${source}) as source${index}`);
  const [row = {}] = await db.sql<Record<string, unknown>>(`select ${columns.join()}`);
  return Math.max(...Object.values(row).map(Number));
}
