import type { RunChange } from '../../domain/incidents/run-change.ts';
import {
  fallbackWarning,
  isTooFast,
  retryDeadlineOf,
  TIME_TO_DEFINE_UPSTREAM_MS,
  type Warning,
  type WarningKind,
  warningOf,
} from '../../domain/incidents/warning.ts';
import type { JobVersion } from '../../domain/jobs/job.ts';
import { overlaps } from '../../domain/outages/outage.ts';
import { type Attempt, durationOf, endedAt } from '../../domain/runs/attempt.ts';
import type { Run } from '../../domain/runs/run.ts';
import { scheduleRetryCheck } from '../../store/queries/incidents/run-checks.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { attemptsOf } from '../shared/evidence-of.ts';
import { outagesByJob } from '../shared/outages-by-job.ts';
import { addFailureToIncident } from './add-to-incidents.ts';
import { addWarnings } from './add-warnings.ts';
import { noteImprovement } from './release-from-incidents.ts';
import { openIncidentOf, reviewIncidents } from './review-incidents.ts';

/** What one report starts and ends. */
interface WarningChange {
  readonly starts?: Warning | undefined;
  readonly ends?: readonly WarningKind[];
}

/** The start of a job without `startWithin` costs no look-up. */
async function checkStart(tx: Transaction, run: Run, change: RunChange): Promise<WarningChange> {
  const { startWithin } = await tx.jobVersion(run.job, run.policyVersion);
  return change.recovery || (change.hasStarted && startWithin !== null)
    ? { ends: ['SLOW_START'] }
    : {};
}

/** Without `times`, a start is dated by its arrival, which an outage may have delayed. */
async function mayBeMistimed(tx: Transaction, run: Run, success: Attempt): Promise<boolean> {
  if (success.hasTimes) return false;
  const outages = (await outagesByJob(tx, run.opensAt))(run.job);
  return outages.some((outage) => overlaps(outage, run.opensAt, endedAt(success)));
}

async function checkDuration(tx: Transaction, run: Run, change: RunChange): Promise<WarningChange> {
  const { recovery, isFirstSuccess } = change;
  if (!recovery) return {};
  const jobVersion = await tx.jobVersion(run.job, run.policyVersion);
  if (!isTooFast(recovery, jobVersion)) return { ends: ['TOO_FAST'] };
  // A repeat has little left to do, and a rollback may have cut the work short.
  if (!isFirstSuccess || recovery.halted || (await mayBeMistimed(tx, run, recovery))) return {};
  const details = { limit: jobVersion.minDuration, duration: durationOf(recovery) };
  return { starts: warningOf('TOO_FAST', run, details) };
}

/** A job's row is never deleted, so this saves each later success the look-ups. */
const versionsWithKnownUpstream = new WeakSet<JobVersion>();

async function unknownNamesIn(tx: Transaction, jobVersion: JobVersion): Promise<string[]> {
  if (jobVersion.after.length === 0 || versionsWithKnownUpstream.has(jobVersion)) return [];
  const found = await Promise.all(jobVersion.after.map((name) => tx.get(jobs, { name })));
  const unknown = jobVersion.after.filter((_, index) => !found[index]);
  if (unknown.length === 0) versionsWithKnownUpstream.add(jobVersion);
  return unknown;
}

async function checkUpstreamNames(
  tx: Transaction,
  run: Run,
  { recovery }: RunChange,
): Promise<WarningChange> {
  if (!recovery) return {};
  const { version } = await tx.require(jobs, { name: run.job });
  const unknown = await unknownNamesIn(tx, await tx.jobVersion(run.job, version));
  if (unknown.length === 0) return { ends: ['UNKNOWN_UPSTREAM'] };
  const { after, createdAt } = await tx.jobVersion(run.job, run.policyVersion);
  const names = unknown.filter((name) => after.includes(name));
  const isOverdue = names.length > 0 && tx.now - createdAt >= TIME_TO_DEFINE_UPSTREAM_MS;
  return isOverdue ? { starts: warningOf('UNKNOWN_UPSTREAM', run, { names }) } : {};
}

async function checkFallback(tx: Transaction, run: Run, change: RunChange): Promise<WarningChange> {
  const { recovery, fallback } = change;
  if (recovery || fallback?.state === 'SUCCEEDED' || fallback?.state === 'SKIPPED') {
    return { ends: ['FALLBACK_FAILED'] };
  }
  if (!fallback) return {};
  if (!fallback.willRetry) return { starts: fallbackWarning(run, fallback) };
  await scheduleRetryCheck(tx, run.id, retryDeadlineOf(run, await attemptsOf(tx, run)));
  return {};
}

/** Opens, updates or resolves the job's incident, after a change to a run's attempts. */
export async function updateIncidentOnReport(
  tx: Transaction,
  run: Run,
  change: RunChange,
): Promise<void> {
  const { recovery, failure } = change;
  if (failure) await addFailureToIncident(tx, run, failure);

  const changes: WarningChange[] = [
    await checkStart(tx, run, change),
    await checkDuration(tx, run, change),
    await checkUpstreamNames(tx, run, change),
    await checkFallback(tx, run, change),
  ];
  const improved = await noteImprovement(tx, run, {
    recovered: recovery !== undefined && !failure,
    ends: changes.flatMap(({ ends = [] }) => ends),
  });
  const warnings = changes.flatMap(({ starts }) => (starts ? { run, warning: starts } : []));
  if (warnings.length > 0) await addWarnings(tx, warnings);

  // One review follows both, so that a success with a warning does not resolve the incident first.
  const incident = (improved || warnings.length > 0) && (await openIncidentOf(tx, run.job));
  if (incident && (warnings.length > 0 || incident.failingCount === 0)) {
    await reviewIncidents(tx, [incident]);
  }
}
