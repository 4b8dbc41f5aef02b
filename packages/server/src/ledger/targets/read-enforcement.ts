import { type Hold, isRolledBack } from '../../domain/holds/hold.ts';
import type { Incident } from '../../domain/incidents/incident.ts';
import type { Notification } from '../../domain/outbox/notification.ts';
import { type Enforcement, enforcementOf } from '../../domain/targets/enforcement.ts';
import {
  changedCohorts,
  type Rollback,
  type TargetCohort,
  withChanges,
} from '../../domain/targets/target-cohort.ts';
import type { Target } from '../../domain/targets/target.ts';
import { unconfirmedCohorts } from '../../store/queries/targets/changes.ts';
import { targetCohortsOfIncident } from '../../store/queries/targets/confirmations.ts';
import { listRollbacks } from '../../store/queries/targets/rollbacks.ts';
import { jobs, targetCohorts } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import { holdsOf } from '../holds/holds.ts';
import type { CallerContext, Ledger } from '../ledger.ts';
import { allTargets, targetsOf } from './target-access.ts';

async function rollbackOf(db: Reader, experiment: string, cohort: string): Promise<Rollback[]> {
  const active = (await holdsOf(db, experiment, cohort)).filter((hold) => isRolledBack([hold]));
  if (active.length === 0) return [];
  return [{ experiment, cohort, startedAt: Math.min(...active.map((hold) => hold.startedAt)) }];
}

/** One entry for each target in which any of some cohorts is, or should be, off. */
async function enforcementIn(
  ledger: Ledger,
  readServing: () => Promise<Target[]>,
  readRollbacks: () => Promise<Rollback[]>,
  readStored: (target: Target) => Promise<readonly TargetCohort[]>,
): Promise<Enforcement[]> {
  const serving = await readServing();
  if (serving.length === 0) return [];
  const rollbacks = await readRollbacks();

  const entries = serving.map(async (target) => {
    const stored = await readStored(target);
    const rows = withChanges(stored, changedCohorts(target, stored, rollbacks, ledger.now()));
    return rows.length > 0 ? enforcementOf(target, rows) : [];
  });
  return (await Promise.all(entries)).flat();
}

/** It uses only look-ups, so that a page of holds shares its statements. */
const enforcementOfCohort = (
  ledger: Ledger,
  experiment: string,
  cohort: string,
): Promise<Enforcement[]> =>
  enforcementIn(
    ledger,
    () => allTargets(ledger.db),
    () => rollbackOf(ledger.db, experiment, cohort),
    ({ name }) => ledger.db.all(targetCohorts, { target: name, experiment, cohort }),
  );

/** A page of runs can name one large incident many times, so a request shares reads in progress. */
const readsInProgress = new WeakMap<CallerContext, Map<string, Promise<Enforcement[]>>>();

async function enforcementOfAffected(
  context: CallerContext,
  incident: number,
  experiment: string | null,
): Promise<Enforcement[]> {
  if (experiment === null) return [];
  const { ledger } = context;
  const reads = readsInProgress.get(context) ?? new Map<string, Promise<Enforcement[]>>();
  const key = `${incident}/${experiment}`;
  const read =
    reads.get(key) ??
    enforcementIn(
      ledger,
      () => targetsOf(ledger.db, experiment),
      () => listRollbacks(ledger.db, [experiment], incident),
      (target) => targetCohortsOfIncident(ledger.db, target, experiment, incident),
    ).finally(() => reads.delete(key));
  readsInProgress.set(context, reads.set(key, read));
  return read;
}

export async function readHoldEnforcement(
  { ledger }: CallerContext,
  { signal, experiment, cohort, startedAt }: Hold,
): Promise<Enforcement[]> {
  if (signal !== 'ROLLBACK') return [];
  const entries = await enforcementOfCohort(ledger, experiment, cohort);
  return entries.map((entry) =>
    entry.state === 'APPLIED' ? { ...entry, since: Math.max(entry.since, startedAt) } : entry,
  );
}

/** A resolved incident that rolled nothing back has no part in its cohorts' later rollbacks. */
export async function readIncidentEnforcement(
  context: CallerContext,
  incident: Incident,
): Promise<Enforcement[]> {
  if (incident.resolvedAt !== null && incident.action !== 'ROLLBACK') return [];
  const { experiment } = await context.ledger.db.require(jobs, { name: incident.job });
  return enforcementOfAffected(context, incident.id, experiment);
}

/** A message about many resumes does not list them all, so this covers the whole experiment. */
async function unconfirmedResumesIn(ledger: Ledger, experiment: string): Promise<Enforcement[]> {
  const entries = (await targetsOf(ledger.db, experiment)).map(async (target) => {
    const rows = (await unconfirmedCohorts(ledger.db, target, ledger.now())).filter(
      (row) => row.experiment === experiment && !row.rolledBack,
    );
    return rows.length > 0 ? enforcementOf(target, rows) : [];
  });
  return (await Promise.all(entries)).flat();
}

export async function readNotificationEnforcement(
  context: CallerContext,
  { incident, cohort: change, resume }: Notification,
): Promise<Enforcement[]> {
  const { ledger } = context;
  if (incident) return enforcementOfAffected(context, incident.id, incident.experiment);
  if (resume && !resume.trial) return unconfirmedResumesIn(ledger, resume.experiment);
  if (!change) return [];
  return enforcementOfCohort(ledger, change.experiment, change.cohort);
}
