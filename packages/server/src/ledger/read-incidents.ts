import { type Caller, covers, jobInScope } from '../domain/access.ts';
import type { Affected, Incident } from '../domain/incident.ts';
import type { Job } from '../domain/job.ts';
import { optional, parseId } from '../domain/limits.ts';
import { type Page, type PageRequest, readPage } from '../domain/page.ts';
import type { Run } from '../domain/run.ts';
import { type IncidentFilter, listIncidents } from '../store/queries/list-incidents.ts';
import type { Reader } from '../store/reader.ts';
import { affectedCohorts, incidents } from '../store/tables.ts';
import { attemptsOf } from './evidence.ts';
import type { Call } from './ledger.ts';
import { readDecision } from './read-runs.ts';
import { openIncidentOf } from './review-incidents.ts';

/** One that the caller does not cover looks like one that does not exist. */
export async function visibleIncident(
  db: Reader,
  caller: Caller,
  id: number,
): Promise<Incident | undefined> {
  const incident = await db.get(incidents, { id });
  return incident && covers(caller.jobs, incident.job) ? incident : undefined;
}

export const readIncident = ({ ledger, caller }: Call, id: string): Promise<Incident | undefined> =>
  visibleIncident(ledger.db, caller, parseId(id));

export const readOpenIncident = ({ ledger }: Call, job: Job): Promise<Incident | undefined> =>
  openIncidentOf(ledger.db, job.name);

/** The incident that was open when the run's trouble was recorded, if its cohort is part of it. */
export async function incidentOfRun(call: Call, run: Run): Promise<Incident | undefined> {
  const { db } = call.ledger;
  const failure = (await attemptsOf(db, run)).findLast(({ errorCode }) => errorCode !== null);
  const decision = await readDecision(call, run);
  if (decision && (!decision.enforced || decision.tolerated)) return undefined;
  const at = decision?.observedAt ?? failure?.recordedAt;
  if (at === undefined) return undefined;

  // A failure is recorded as of its arrival, a moment before its incident opens.
  const [incident] = await db.find(
    incidents,
    {
      job: run.job,
      openedAt: { $lte: Math.max(at, run.deadline) },
      $or: [{ resolvedAt: null }, { resolvedAt: { $gte: at } }],
    },
    { orderBy: { id: 'asc' }, limit: 1 },
  );
  const affected =
    incident && (await db.get(affectedCohorts, { incident: incident.id, cohort: run.cohort }));
  return affected && affected.window >= run.window ? incident : undefined;
}

/** Newest first. */
export function readIncidents(
  { ledger, caller }: Call,
  filter: IncidentFilter,
  page: PageRequest,
): Promise<Page<Incident>> {
  const job = optional(filter.job, (name) => jobInScope(caller, name));
  const parsed = { ...filter, job, scope: caller.jobs };
  return readPage(
    page,
    ({ id }) => ({ number: id }),
    (limit, after) => listIncidents(ledger.db, parsed, limit, after),
  );
}

export const readAffected = (
  { ledger }: Call,
  { id }: Incident,
  page: PageRequest,
): Promise<Page<Affected>> =>
  readPage(
    page,
    ({ cohort }) => ({ name: cohort }),
    (limit, after) =>
      ledger.db.find(
        affectedCohorts,
        { incident: id, cohort: { $gt: after?.name ?? '' } },
        { orderBy: { cohort: 'asc' }, limit },
      ),
  );
