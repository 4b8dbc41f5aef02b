// These counts read only what is unconfirmed, so a list can ask for them on every row.
import type { Incident } from '../../domain/incidents/incident.ts';
import type { Job } from '../../domain/jobs/job.ts';
import { listAffectedNames } from '../../store/queries/incidents/affected-names.ts';
import { unconfirmedCohorts } from '../../store/queries/targets/changes.ts';
import { jobs } from '../../store/tables/index.ts';
import type { CallerContext, Ledger } from '../ledger.ts';
import { cohortsInJobs } from '../shared/job-cohorts.ts';
import { targetsOf } from './target-access.ts';

/** The rolled-back cohorts that at least one target may still serve. */
async function unconfirmedIn(ledger: Ledger, experiment: string | null): Promise<Set<string>> {
  const cohorts = new Set<string>();
  if (experiment === null) return cohorts;
  for (const target of await targetsOf(ledger.db, experiment)) {
    for (const row of await unconfirmedCohorts(ledger.db, target, ledger.now())) {
      if (row.experiment === experiment && row.rolledBack) cohorts.add(row.cohort);
    }
  }
  return cohorts;
}

export const countUnconfirmedInExperiment = async (
  { ledger }: CallerContext,
  experiment: string,
): Promise<number> => (await unconfirmedIn(ledger, experiment)).size;

export async function countUnconfirmedInJob({ ledger }: CallerContext, job: Job): Promise<number> {
  const cohorts = await unconfirmedIn(ledger, job.experiment);
  return cohorts.size === 0 ? 0 : (await cohortsInJobs(ledger.db, [job], cohorts)).size;
}

/** An incident stays open during its rollbacks, so a resolved one has none. */
export async function countUnconfirmedInIncident(
  { ledger }: CallerContext,
  incident: Incident,
): Promise<number> {
  if (incident.resolvedAt !== null) return 0;
  const { experiment } = await ledger.db.require(jobs, { name: incident.job });
  const cohorts = await unconfirmedIn(ledger, experiment);
  if (cohorts.size === 0) return 0;
  const affected = await listAffectedNames(ledger.db, incident.id);
  return affected.filter((cohort) => cohorts.has(cohort)).length;
}
