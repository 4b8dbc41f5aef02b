import type { Reader } from '../../unit-of-work/reader.ts';

/** The names of an incident's cohorts, which are much quicker to read than their whole rows. */
export async function listAffectedNames(db: Reader, incident: number): Promise<string[]> {
  const rows = await db.sql<{ cohort: string }>(
    'select cohort from affected_cohorts where incident = ?',
    [incident],
  );
  return rows.map(({ cohort }) => cohort);
}
