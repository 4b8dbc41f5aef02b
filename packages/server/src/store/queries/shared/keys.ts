// Conditions on the tables that hold the ids of names. See `tables/names.ts`.
import type { Scope } from '../../../domain/access/access.ts';
import { runId } from '../../../domain/runs/run.ts';
import { RUN_ID_PARTS } from '../../tables/fields.ts';
import { idOf, NAME_ID, nameOf, RUN_KEY, sameCohortAs, sameRunAs } from '../../tables/names.ts';
import { type Condition, inScope, oneOf } from './conditions.ts';

export { idOf, NAME_ID, nameOf, RUN_KEY, sameCohortAs, sameRunAs };

type NameColumn = 'job_id' | 'cohort_id' | 'experiment_id';

/** These take their names as parameters. */
export const OF_JOB = `job_id = ${NAME_ID}`;
export const OF_COHORT = `${OF_JOB} and cohort_id = ${NAME_ID}`;
export const OF_JOBS = 'job_id in (select id from names where name in (?))';
export const OF_COHORTS = 'cohort_id in (select id from names where name in (?))';

/** Whether a row belongs to the cohort of a row that has `job` and `cohort` as text. */
export const ofMember = (alias: string): string =>
  `job_id = ${idOf(`${alias}.job`)} and cohort_id = ${idOf(`${alias}.cohort`)}`;

export const isNamed = (column: NameColumn, name: string | null | undefined): Condition | null =>
  name == null ? null : [`${column} = ${NAME_ID}`, name];

/** Tests each row that is found by other means. It never makes the planner choose an index. */
function nameSatisfies(column: NameColumn, condition: Condition | null): Condition | null {
  if (!condition) return null;
  const [where, ...params] = condition;
  return [`(select ${where} from names where names.id = ${column})`, ...params];
}

export const jobInScope = (scope: Scope): Condition | null =>
  nameSatisfies('job_id', inScope('name', scope));

export function cohortAmong(cohorts: readonly string[] | null | undefined): Condition | null {
  const [where, ...params] = oneOf('name', cohorts) ?? [];
  // `+ 0` stops SQLite from using the index by cohort, which would read all of its runs.
  return where ? [`cohort_id + 0 in (select id from names where ${where})`, ...params] : null;
}

/** The window, job and cohort of a run id. */
export const partsOf = (id: string): unknown[] => RUN_ID_PARTS.map((part) => part.encode(id));

/** The value of `RUN_KEY` for one run. Its parameters are `partsOf` the run's id. */
export const KEY_OF_RUN = `?, ${NAME_ID}, ${NAME_ID}`;

/** The rows that belong to these runs, of which there must be at least one. */
export const ofRuns = (ids: readonly string[]): Condition => [
  `(${RUN_KEY}) in (select column1, ${idOf('column2')}, ${idOf('column3')}
    from (values ${ids.map(() => '(?)').join()}) wanted)`,
  ...ids.map(partsOf),
];

/** The select list from which `runIdOf` makes a run's id. */
export const RUN_ID_COLUMNS = `window_at, ${nameOf('job_id')} as job, ${nameOf('cohort_id')} as cohort`;

export type RunIdRow = { readonly job: string; readonly cohort: string } & Record<string, unknown>;

export const runIdOf = ({ job, cohort, window_at: window }: RunIdRow): string =>
  runId({ job, cohort, window: Number(window) });
