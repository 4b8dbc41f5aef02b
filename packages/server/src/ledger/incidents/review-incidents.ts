import type { NewEvent } from '../../domain/event.ts';
import { isRolledBack } from '../../domain/hold.ts';
import {
  harshestStandingAction,
  type Incident,
  isReadyForReview,
} from '../../domain/incidents/incident.ts';
import { type NotificationType, threadOfIncident } from '../../domain/outbox/notification.ts';
import { jobsWithUndecided } from '../../store/queries/incidents/incident-facts.ts';
import { affectedCohorts, incidents, jobs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf } from '../holds/holds.ts';
import { enqueueNotification, recipientsOf } from '../outbox/outbox.ts';
import { summariseIncident } from './summarise-incident.ts';

export const openIncidentOf = (db: Reader, job: string): Promise<Incident | undefined> =>
  db.get(incidents, { resolvedAt: null, job });

/** Returns the fields that identify an incident in an event. */
export async function incidentEventFields(
  db: Reader,
  { id, job }: Incident,
): Promise<Omit<NewEvent, 'type'>> {
  const { experiment } = await db.require(jobs, { name: job });
  return { job, experiment, incidentId: id };
}

/** Announces or resolves the incidents that are ready for review. The others keep waiting. */
export async function reviewIncidents(
  tx: Transaction,
  candidates: readonly Incident[],
): Promise<void> {
  const due = candidates.filter((incident) => isReadyForReview(incident, false, tx.now));
  if (due.length === 0) return;
  const undecided = await jobsWithUndecided(
    tx,
    due.map(({ job }) => job),
    tx.now,
  );
  await Promise.all(
    due
      .filter((incident) => isReadyForReview(incident, undecided.has(incident.job), tx.now))
      .map((incident) => reviewIncident(tx, incident)),
  );
}

async function reviewIncident(tx: Transaction, waiting: Incident): Promise<void> {
  let incident: Incident = {
    ...waiting,
    ...{ hasNews: false, hasWithdrawal: false, reviewFrom: null, reviewBy: null },
  };
  if (waiting.hasWithdrawal) {
    const affected = await tx.all(affectedCohorts, { incident: incident.id });
    incident = { ...incident, action: harshestStandingAction(affected) };
  }
  const isOver = incident.failingCount === 0 && !(await hasRollback(tx, incident));
  const isFirst = waiting.announcedAt === null;

  if (waiting.hasNews || (waiting.hasWithdrawal && !isFirst && !isOver)) {
    // New trouble clears the acknowledgement, because that was given before it.
    const acknowledgement = waiting.hasNews ? null : waiting.acknowledgement;
    incident = { ...incident, announcedAt: tx.now, acknowledgement };
    await notify(tx, isFirst ? 'incident.opened' : 'incident.updated', incident);
    if (!isFirst)
      tx.emit({ type: 'INCIDENT_UPDATED', ...(await incidentEventFields(tx, incident)) });
  }
  if (isOver) {
    incident = { ...incident, resolvedAt: tx.now };
    if (incident.announcedAt !== null) await notify(tx, 'incident.resolved', incident);
    tx.emit({ type: 'INCIDENT_RESOLVED', ...(await incidentEventFields(tx, incident)) });
  }
  tx.put(incidents, incident);
}

async function notify(tx: Transaction, type: NotificationType, incident: Incident): Promise<void> {
  const notification = {
    type,
    thread: threadOfIncident(incident.id),
    incident: await summariseIncident(tx, incident),
  };
  enqueueNotification(tx, notification, await recipientsOf(tx, type, [incident.job]));
}

async function hasRollback(db: Reader, incident: Incident): Promise<boolean> {
  const { experiment } = await db.require(jobs, { name: incident.job });
  if (experiment === null) return false;
  const remaining = (await db.all(affectedCohorts, { incident: incident.id })).filter(
    ({ status }) => status !== 'REMOVED',
  );
  const holds = await Promise.all(remaining.map(({ cohort }) => holdsOf(db, experiment, cohort)));
  return holds.some(isRolledBack);
}
