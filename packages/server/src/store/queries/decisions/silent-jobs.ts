import { isSilent, type RunState } from '@runledger/rules';
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, DECIDED_BREACH, dueAfter, OPEN, select } from '../shared/conditions.ts';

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
    `select id, job, window_at, deadline, state, error_code from runs
     where ${indexed} and state in ('SCHEDULED', 'RUNNING', 'UNCERTAIN')
       and window_at between ${range.firstWindow} and ${range.lastWindow}
       and deadline > ${range.dueAfter}`;
  const rows = await db.sql<
    { id: string; job: string; state: RunState; code: string | null } & Record<string, unknown>
  >(
    `select job, state, error_code as code, min(id) as id, min(window_at) as opened, min(deadline) as due
     from (${selectBy(OPEN)} union all ${selectBy(DECIDED_BREACH)}) unmet
     group by job, state, error_code order by due, job limit ${MAX_JOBS}`,
  );
  return rows
    .filter(({ state, code }) => isSilent({ state, errorCode: code }))
    .map(({ job, id, opened, due }) => ({
      job,
      runId: id,
      window: Number(opened),
      deadline: Number(due),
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
      ['job in (?) and cohort = ? and window_at <= ?', jobs, control, through],
      dueAfter(after),
    ),
    'window_at desc',
    MAX_JOBS,
  );

/** Each type is queried separately, so that its last event is read from the end of the index. */
const REPORT_EVENT_TYPES = ['RUN_STARTED', 'RUN_SUCCEEDED', 'RUN_FAILED', 'RUN_SKIPPED'];

const HAS_TRUE_TIME = `not exists (select 1 from clock_corrections
  where after_event < events.seq and seq > events.seq)`;

/** When the last report or lease renewal of work at or before `time` arrived, or 0 if there is none. */
export async function lastWorkerHeardAt(db: Reader, time: Instant): Promise<Instant> {
  const sources = [
    ...REPORT_EVENT_TYPES.map(
      (type) => `at from events where type = '${type}' and at <= ${time} and ${HAS_TRUE_TIME}
        order by seq desc limit 1`,
    ),
    `max(renewed_at) from attempts
     where state = 'RUNNING' and lease_expires_at is not null and renewed_at <= ${time}
       and not fallback`,
  ];
  const columns = sources.map((source, index) => `(select ${source}) as source${index}`);
  const [row = {}] = await db.sql<Record<string, unknown>>(`select ${columns.join()}`);
  return Math.max(...Object.values(row).map(Number));
}
