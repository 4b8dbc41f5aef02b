import type { Rollback } from '../../../domain/targets/target-cohort.ts';
import type { Reader } from '../../unit-of-work/reader.ts';

/** The SQL equivalent of `isRolledBack` in `domain/hold.ts`. */
const ACTIVE_ROLLBACKS = `holds where experiment in (?) and signal = 'ROLLBACK' and ended_at is null`;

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

export async function listRollbacks(
  db: Reader,
  experiments: readonly string[],
): Promise<Rollback[]> {
  const rows = await db.sql<{ experiment: string; cohort: string; started: unknown }>(
    `select experiment, cohort, min(started_at) as started from ${ACTIVE_ROLLBACKS}
     group by experiment, cohort`,
    [experiments],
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
