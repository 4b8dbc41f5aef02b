import type { Dependencies } from '../../../domain/jobs/dependencies.ts';
import type { Reader } from '../../unit-of-work/reader.ts';

export const AFTER_AS_TEXT = 'cast(after_jobs as text)';
/** SQLite uses the partial index on these versions only if a query has exactly this text. */
export const HAS_UPSTREAM = `${AFTER_AS_TEXT} <> '[]'`;

/** Whether the row of `policies` with this alias is the current version of a job that is not removed. */
export const isCurrentVersion = (alias: string): string =>
  `${alias}.version = (select version from jobs where name = ${alias}.job and removed_at is null)`;

/** The current `after` of every job that has one and is not removed. */
export async function currentDependencies(db: Reader): Promise<Dependencies> {
  const rows = await db.sql<{ job: string; names: string }>(
    `select job, ${AFTER_AS_TEXT} as names from policies p
     where ${HAS_UPSTREAM} and ${isCurrentVersion('p')}`,
  );
  return new Map(rows.map(({ job, names }) => [job, JSON.parse(names) as string[]]));
}
