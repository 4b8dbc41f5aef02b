import type { Rollback } from '../../../domain/targets/target-cohort.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, type Condition } from '../shared/conditions.ts';

/** The SQL equivalent of `isRolledBack` in `domain/holds/hold.ts`. */
const ACTIVE_ROLLBACKS = `holds where experiment in (?) and signal = 'ROLLBACK' and ended_at is null`;

export const isAffectedBy = (incident: number): Condition => [
  'cohort in (select cohort from affected_cohorts where incident = ?)',
  incident,
];

/**
 * Changes whenever the active rollbacks do. Ids only rise and an ended hold never returns, so a new
 * hold raises the highest id, and without a new one any change lowers the count.
 */
export async function fingerprintRollbacks(
  db: Reader,
  experiments: readonly string[],
): Promise<string> {
  const [row] = await db.sql<{ count: unknown; newest: unknown }>(
    `select count(*) as count, max(id + 0) as newest from ${ACTIVE_ROLLBACKS}`,
    [experiments],
  );
  return `${Number(row?.count)}/${Number(row?.newest)}`;
}

/** With `incident`, only those of its cohorts. */
export async function listRollbacks(
  db: Reader,
  experiments: readonly string[],
  incident?: number,
): Promise<Rollback[]> {
  const [ofIncident, ...params] = allOf(incident !== undefined && isAffectedBy(incident));
  const rows = await db.sql<{ experiment: string; cohort: string; started: unknown }>(
    `select experiment, cohort, min(started_at) as started from ${ACTIVE_ROLLBACKS}
       and ${ofIncident} group by experiment, cohort`,
    [experiments, ...params],
  );
  return rows.map(({ experiment, cohort, started }) => ({
    experiment,
    cohort,
    startedAt: Number(started),
  }));
}

/** Whether any job, even a removed one, or any hold names the experiment. */
export async function isExperimentKnown(db: Reader, experiment: string): Promise<boolean> {
  const rows = await db.sql(
    `select 1 as known where exists (select 1 from jobs where experiment = ?)
       or exists (select 1 from holds where experiment = ?)`,
    [experiment, experiment],
  );
  return rows.length > 0;
}
