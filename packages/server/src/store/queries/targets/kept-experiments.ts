import type { TargetSettings } from '../../../domain/targets/target.ts';
import type { Reader } from '../../unit-of-work/reader.ts';

/** The experiments that the target no longer lists, and of which it still has a rollback or a resume. */
export async function keptExperiments(
  db: Reader,
  { name, experiments }: TargetSettings,
): Promise<string[]> {
  const rows = await db.sql<{ experiment: string }>(
    'select distinct experiment from target_cohorts where target = ? and experiment not in (?)',
    [name, experiments],
  );
  return rows.map(({ experiment }) => experiment).sort();
}

/** The listed experiments, and then the kept ones. */
export const servedExperiments = async (db: Reader, target: TargetSettings): Promise<string[]> => [
  ...target.experiments,
  ...(await keptExperiments(db, target)),
];

/** The names of the targets that have a rollback or a resume of the experiment. */
export async function targetsWithCohortsOf(db: Reader, experiment: string): Promise<string[]> {
  const rows = await db.sql<{ name: string }>(
    `select name from targets where exists (
       select 1 from target_cohorts where target = targets.name and experiment = ?)`,
    [experiment],
  );
  return rows.map(({ name }) => name);
}
