import { clearsItself } from '@runledger/rules';
import type { Decision } from '../../domain/decisions/decision.ts';
import type { Withdrawal } from '../../domain/decisions/withdrawal.ts';
import { applyImprovement, type Improvement } from '../../domain/incidents/cohort-warnings.ts';
import {
  BATCH_DELAY_MS,
  releaseFromIncident,
  scheduleReview,
} from '../../domain/incidents/incident.ts';
import type { Run } from '../../domain/runs/run.ts';
import { affectedCohorts, incidents } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { openIncidentOf, reviewIncidents } from './review-incidents.ts';

/** Resolves to whether the improvement changed the job's incident, which the caller must then review. */
export async function noteImprovement(
  tx: Transaction,
  { job, cohort, window }: Run,
  { recovered, ends }: Omit<Improvement, 'window'>,
): Promise<boolean> {
  const incident = recovered || ends.length > 0 ? await openIncidentOf(tx, job) : undefined;
  const affected = incident && (await tx.get(affectedCohorts, { incident: incident.id, cohort }));
  if (!incident || !affected) return false;
  const change = applyImprovement(incident, affected, { window, recovered, ends }, tx.now);
  if (!change) return false;
  tx.put(affectedCohorts, change.affected);
  tx.put(incidents, change.incident);
  return true;
}

/**
 * Marks a cohort as recovered when it succeeds or skips, on time or late, for the failing window
 * or a later one. A start alone is not a recovery.
 */
export async function updateIncidentOnRecovery(tx: Transaction, run: Run): Promise<void> {
  const improved = await noteImprovement(tx, run, { recovered: true, ends: ['SLOW_START'] });
  const incident = improved ? await openIncidentOf(tx, run.job) : undefined;
  if (incident?.failingCount === 0) await reviewIncidents(tx, [incident]);
}

export async function updateIncidentOnRemoval(
  tx: Transaction,
  job: string,
  cohorts: readonly string[],
): Promise<void> {
  let incident = await openIncidentOf(tx, job);
  if (!incident) return;
  const { id } = incident;
  const found = await Promise.all(
    cohorts.map((cohort) => tx.get(affectedCohorts, { incident: id, cohort })),
  );
  for (const affected of found.filter((each) => each !== undefined)) {
    const change = releaseFromIncident(
      incident,
      affected,
      { ...affected, status: 'REMOVED' },
      tx.now,
    );
    incident = change.incident;
    tx.put(affectedCohorts, change.affected);
  }
  tx.put(incidents, incident);
  if (incident.failingCount === 0) await reviewIncidents(tx, [incident]);
}

/** Reviews these jobs' incidents, which may have stayed open only because of the rollback. */
export async function updateIncidentsOnRollbackEnd(
  tx: Transaction,
  jobs: readonly string[],
): Promise<void> {
  const open = await Promise.all(jobs.map((job) => openIncidentOf(tx, job)));
  const recovered = open.flatMap((incident) =>
    incident?.failingCount === 0 ? scheduleReview(incident, tx.now) : [],
  );
  for (const incident of recovered) tx.put(incidents, incident);
  await reviewIncidents(tx, recovered);
}

/**
 * Records a withdrawal in the job's open incident, if that has the cohort with this action. The end of
 * a hold that would have needed a resume is announced, after a delay that lets it share a message.
 */
export async function noteWithdrawal(
  tx: Transaction,
  withdrawn: Pick<Decision, 'job' | 'cohort' | 'action' | 'rule'> & { readonly runId?: string },
  withdrawal: Withdrawal,
): Promise<void> {
  const { job, cohort, action, runId } = withdrawn;
  const incident = await openIncidentOf(tx, job);
  const affected = incident && (await tx.get(affectedCohorts, { incident: incident.id, cohort }));
  if (affected?.action !== action || (runId ?? affected.runId) !== affected.runId) return;

  const isNews = action !== 'ALERT' && !clearsItself(withdrawn);
  tx.put(affectedCohorts, { ...affected, withdrawal, ...(isNews && { notedAt: tx.now }) });
  if (!incident || !isNews) return;
  const scheduled = scheduleReview(incident, tx.now, tx.now + BATCH_DELAY_MS);
  tx.put(incidents, { ...scheduled, hasWithdrawal: true });
}
