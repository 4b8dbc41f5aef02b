import type { Instant } from '../../../domain/shared/instant.ts';
import {
  changedCohorts,
  type TargetCohort,
  withChanges,
} from '../../../domain/targets/target-cohort.ts';
import type { Target } from '../../../domain/targets/target.ts';
import { targetCohorts } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { servedExperiments } from './kept-experiments.ts';
import { fingerprintRollbacks, listRollbacks } from './rollbacks.ts';

export const fingerprintOf = async (db: Reader, target: Target): Promise<string> =>
  fingerprintRollbacks(db, await servedExperiments(db, target));

export const needsSync = async (db: Reader, target: Target): Promise<boolean> =>
  (await fingerprintOf(db, target)) !== target.fingerprint;

export const findChanges = async (
  db: Reader,
  target: Target,
  now: Instant,
): Promise<TargetCohort[]> =>
  changedCohorts(
    target,
    await db.all(targetCohorts, { target: target.name }),
    await listRollbacks(db, await servedExperiments(db, target)),
    now,
  );

/** The target's unconfirmed rows, including those that the next sync will store. */
export async function unconfirmedCohorts(
  db: Reader,
  target: Target,
  now: Instant,
): Promise<TargetCohort[]> {
  const changes = (await needsSync(db, target)) ? await findChanges(db, target, now) : [];
  const stored = await db.all(targetCohorts, { target: target.name, confirmed: false });
  return withChanges(stored, changes);
}
