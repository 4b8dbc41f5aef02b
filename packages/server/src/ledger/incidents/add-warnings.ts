import type { AffectedCohort } from '../../domain/incidents/affected-cohort.ts';
import { addWarning } from '../../domain/incidents/cohort-warnings.ts';
import type { Warning } from '../../domain/incidents/warning.ts';
import { pauseAt } from '../../domain/jobs/pause.ts';
import type { Run } from '../../domain/runs/run.ts';
import { affectedCohorts, incidents, jobs } from '../../store/tables/index.ts';
import { type Group, groupBy } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { allPauses } from '../planning/excuses.ts';
import { jobHasCohort } from '../shared/job-cohorts.ts';
import { createIncident } from './add-to-incidents.ts';
import { openIncidentOf } from './review-incidents.ts';

export interface RunWarning {
  readonly run: Run;
  readonly warning: Warning;
}

/** A job's tolerance is for breaches, so it does not apply here. */
async function isSuppressed(tx: Transaction, run: Run): Promise<boolean> {
  if (run.waived || run.excuse === 'PAUSED' || run.excuse === 'REMOVED') return true;
  const job = await tx.require(jobs, { name: run.job });
  return (
    job.removedAt !== null ||
    !(await jobHasCohort(tx, job, run.cohort)) ||
    (await tx.jobVersion(run.job, run.policyVersion)).mode === 'SHADOW' ||
    pauseAt(await allPauses(tx), run.job, tx.now) !== undefined
  );
}

async function addJobWarnings(tx: Transaction, warnings: Group<RunWarning>): Promise<void> {
  const { job } = warnings[0].run;
  let incident = (await openIncidentOf(tx, job)) ?? {
    ...(await createIncident(tx, job, null)),
    onlyWarnings: true,
  };
  const loadAffectedCohort = ({ run }: RunWarning): Promise<AffectedCohort | undefined> =>
    tx.get(affectedCohorts, { incident: incident.id, cohort: run.cohort });
  await Promise.all(warnings.map(loadAffectedCohort)); // Prefetches the rows in one statement.

  for (const each of warnings) {
    const change = addWarning(incident, await loadAffectedCohort(each), each, tx.now);
    incident = change.incident;
    tx.put(incidents, incident);
    tx.put(affectedCohorts, change.affected);
  }
}

/** Adds warnings to their jobs' incidents, and schedules the reviews that will announce them. */
export async function addWarnings(tx: Transaction, found: readonly RunWarning[]): Promise<void> {
  const suppressed = await Promise.all(found.map(({ run }) => isSuppressed(tx, run)));
  const wanted = found.filter((_, index) => !suppressed[index]);
  const byJob = [...groupBy(wanted, ({ run }) => run.job).values()];
  await Promise.all(byJob.map((warnings) => addJobWarnings(tx, warnings)));
}
