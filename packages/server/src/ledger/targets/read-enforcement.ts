import { type Hold, isRolledBack } from '../../domain/hold.ts';
import type { Incident } from '../../domain/incidents/incident.ts';
import type { Notification } from '../../domain/outbox/notification.ts';
import { type Enforcement, enforcementOf } from '../../domain/targets/enforcement.ts';
import { changedCohorts, type Rollback, withChanges } from '../../domain/targets/target-cohort.ts';
import type { Target } from '../../domain/targets/target.ts';
import { affectedCohorts, jobs, targetCohorts } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import { holdsOf } from '../holds/holds.ts';
import type { CallerContext, Ledger } from '../ledger.ts';
import { unconfirmedCohorts } from './sync-target.ts';
import { allTargets } from './target-access.ts';

const targetsOf = async (db: Reader, experiment: string): Promise<Target[]> =>
  (await allTargets(db)).filter(({ experiments }) => experiments.includes(experiment));

async function rollbackOf(db: Reader, experiment: string, cohort: string): Promise<Rollback[]> {
  const active = (await holdsOf(db, experiment, cohort)).filter((hold) => isRolledBack([hold]));
  if (active.length === 0) return [];
  return [{ experiment, cohort, startedAt: Math.min(...active.map((hold) => hold.startedAt)) }];
}

/**
 * One entry for each target in which any of the cohorts is, or should be, off. It uses only
 * look-ups, so that a page of holds shares its statements.
 */
async function enforcementOfCohorts(
  ledger: Ledger,
  experiment: string,
  readCohorts: () => Promise<readonly string[]>,
): Promise<Enforcement[]> {
  const { db } = ledger;
  const serving = await targetsOf(db, experiment);
  if (serving.length === 0) return [];
  const cohorts = await readCohorts();
  const rollbacks = await Promise.all(cohorts.map((cohort) => rollbackOf(db, experiment, cohort)));

  const entries = serving.map(async (target) => {
    const found = await Promise.all(
      cohorts.map((cohort) => db.all(targetCohorts, { target: target.name, experiment, cohort })),
    );
    const stored = found.flat();
    const rows = withChanges(
      stored,
      changedCohorts(target, stored, rollbacks.flat(), ledger.now()),
    );
    return rows.length > 0 ? enforcementOf(target, rows) : [];
  });
  return (await Promise.all(entries)).flat();
}

const enforcementOfAffected = (
  ledger: Ledger,
  incident: number,
  experiment: string | null,
): Promise<Enforcement[]> =>
  experiment === null
    ? Promise.resolve([])
    : enforcementOfCohorts(ledger, experiment, async () =>
        (await ledger.db.all(affectedCohorts, { incident })).map(({ cohort }) => cohort),
      );

export async function readHoldEnforcement(
  { ledger }: CallerContext,
  { signal, experiment, cohort, startedAt }: Hold,
): Promise<Enforcement[]> {
  if (signal !== 'ROLLBACK') return [];
  const entries = await enforcementOfCohorts(ledger, experiment, () => Promise.resolve([cohort]));
  return entries.map((entry) =>
    entry.state === 'APPLIED' ? { ...entry, since: Math.max(entry.since, startedAt) } : entry,
  );
}

/** A resolved incident that rolled nothing back has no part in its cohorts' later rollbacks. */
export async function readIncidentEnforcement(
  { ledger }: CallerContext,
  incident: Incident,
): Promise<Enforcement[]> {
  if (incident.resolvedAt !== null && incident.action !== 'ROLLBACK') return [];
  const { experiment } = await ledger.db.require(jobs, { name: incident.job });
  return enforcementOfAffected(ledger, incident.id, experiment);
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
  { ledger }: CallerContext,
  { incident, cohort: change, resume }: Notification,
): Promise<Enforcement[]> {
  if (incident) return enforcementOfAffected(ledger, incident.id, incident.experiment);
  if (resume && !resume.trial) return unconfirmedResumesIn(ledger, resume.experiment);
  if (!change) return [];
  return enforcementOfCohorts(ledger, change.experiment, () => Promise.resolve([change.cohort]));
}
