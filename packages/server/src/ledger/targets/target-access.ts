import { type Caller, covers } from '../../domain/access/access.ts';
import type { Target, TargetSettings } from '../../domain/targets/target.ts';
import { jobs, targets } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

export const allTargets = async (db: Reader): Promise<Target[]> =>
  (await db.all(targets, {})).toSorted((a, b) => (a.name < b.name ? -1 : 1));

/**
 * A key that covers one job of an experiment may see all of its rollbacks, as it does in the event
 * feed. So a key either gets a target's whole wanted state or none of it, and a watchdog never
 * switches on a cohort only because it cannot see the hold.
 */
export async function mayUseTarget(
  db: Reader,
  caller: Caller,
  { experiments }: TargetSettings,
): Promise<boolean> {
  if (caller.jobs === null) return true;
  const jobLists = await Promise.all(experiments.map((experiment) => db.all(jobs, { experiment })));
  return jobLists.every((list) => list.some(({ name }) => covers(caller.jobs, name)));
}
