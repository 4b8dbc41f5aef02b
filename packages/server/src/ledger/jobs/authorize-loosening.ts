import type { Caller } from '../../domain/access/access.ts';
import { openWarningsOf } from '../../domain/incidents/cohort-warnings.ts';
import type { Incident } from '../../domain/incidents/incident.ts';
import { hasCohort, type JobVersion } from '../../domain/jobs/job.ts';
import { badInput, forbidden } from '../../domain/shared/refusal.ts';
import { affectedCohorts } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import { activeHoldsIn } from '../holds/holds.ts';
import { openIncidentOf } from '../incidents/review-incidents.ts';

/**
 * Requires an ADMIN key and a reason to loosen a job that has an open incident or a held cohort,
 * because the change could hide the problem.
 */
export async function authorizeLoosening(
  db: Reader,
  caller: Caller,
  jobVersion: JobVersion,
  loosenings: readonly string[],
  reason: string | null,
): Promise<void> {
  if (loosenings.length === 0) return;
  const problem = await describeOpenProblem(db, jobVersion);
  if (problem === undefined) return;

  const change = `Loosening "${jobVersion.job}" (${loosenings.join(', ')}) while ${problem}`;
  if (caller.role !== 'ADMIN') throw forbidden(`${change} requires an ADMIN key and a reason.`);
  if (reason === null) throw badInput(`${change} requires a reason.`);
}

async function describeOpenProblem(
  db: Reader,
  jobVersion: JobVersion,
): Promise<string | undefined> {
  const holds = await activeHoldsIn(db, jobVersion.experiment);
  const hold = holds.find(({ cohort }) => hasCohort(jobVersion, cohort));
  if (hold) return `"${hold.cohort}" is ${hold.signal === 'ROLLBACK' ? 'rolled back' : 'frozen'}`;
  const incident = await openIncidentOf(db, jobVersion.job);
  return incident && !(await isOnlyOfUnknownNames(db, incident))
    ? 'it has an open incident'
    : undefined;
}

/** A worker must be able to correct the name that it misspelt in `after`. */
async function isOnlyOfUnknownNames(db: Reader, { id, onlyWarnings }: Incident): Promise<boolean> {
  if (!onlyWarnings) return false;
  return (await db.all(affectedCohorts, { incident: id })).every(
    (each) =>
      each.work === null && openWarningsOf(each).every(({ kind }) => kind === 'UNKNOWN_UPSTREAM'),
  );
}
