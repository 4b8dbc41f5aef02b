import type { Scope } from '../../domain/access.ts';
import type { Job } from '../../domain/job.ts';
import type { Position } from '../../domain/page.ts';
import type { Reader } from '../reader.ts';
import { jobs } from '../tables.ts';
import { allOf, equals, inScope, select } from './conditions.ts';

export interface JobFilter {
  readonly pattern?: string | null;
  readonly experiment?: string | null;
  readonly includeRemoved?: boolean | null;
}

export const listJobs = (
  db: Reader,
  filter: Omit<JobFilter, 'pattern'> & { readonly scope: Scope; readonly names: Scope },
  limit: number,
  after: Position | null,
): Promise<Job[]> =>
  select(
    db,
    jobs,
    allOf(
      inScope('name', filter.scope),
      inScope('name', filter.names),
      equals('experiment', filter.experiment),
      !filter.includeRemoved && ['removed_at is null'],
      after && ['name > ?', after.name],
    ),
    'name',
    limit,
  );

/** The distinct names, or experiments, of the present jobs. */
export async function listNames(
  db: Reader,
  column: 'name' | 'experiment',
  scope: Scope,
  limit: number,
  after: Position | null = null,
): Promise<string[]> {
  const [where, ...params] = allOf(
    [`removed_at is null and ${column} > ?`, after?.name ?? ''],
    inScope('name', scope),
  );
  const rows = await db.sql<{ name: string }>(
    `select distinct ${column} as name from jobs where ${where} order by 1 limit ${limit}`,
    params,
  );
  return rows.map(({ name }) => name);
}

/** The distinct cohorts that some jobs have at present. */
export async function listCohorts(
  db: Reader,
  names: readonly string[],
  limit: number,
  after: Position | null = null,
): Promise<string[]> {
  const rows = await db.sql<{ cohort: string }>(
    `select distinct cohort from members where job in (?) and removed_at is null and cohort > ?
     order by cohort limit ${limit}`,
    [names, after?.name ?? ''],
  );
  return rows.map(({ cohort }) => cohort);
}
