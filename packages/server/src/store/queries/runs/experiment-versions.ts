import type { Scope } from '../../../domain/access/access.ts';
import { groupBy, type Reader } from '../../unit-of-work/reader.ts';
import { allOf, anyOf, type Condition, equals, inScope } from '../shared/conditions.ts';

/**
 * The jobs that have ever been in an experiment. Each has the condition that selects its runs from
 * that time, because a job can join and leave.
 */
export async function jobsEverIn(
  db: Reader,
  experiment: string,
  { job, scope }: { readonly job?: string | null; readonly scope: Scope },
): Promise<Map<string, Condition>> {
  const [where, ...params] = allOf(
    equals('experiment', experiment),
    equals('job', job),
    inScope('job', scope),
  );
  // Consecutive versions have the same difference from their row number.
  const spans = await db.sql<{ job: string; oldest: number; newest: number }>(
    `select job, min(version) as oldest, max(version) as newest from (
       select job, version, version - row_number() over (partition by job order by version) as span
       from policies where ${where}) numbered
     group by job, span`,
    params,
  );
  return new Map(
    [...groupBy(spans, (span) => span.job)].map(([name, own]) => [
      name,
      anyOf(own.map(({ oldest, newest }) => ['policy_version between ? and ?', oldest, newest])),
    ]),
  );
}
