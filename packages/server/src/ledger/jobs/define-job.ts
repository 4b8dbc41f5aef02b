import {
  type Caller,
  parseJobInScope,
  requireRole,
  requireWholeExperiment,
} from '../../domain/access/access.ts';
import {
  cohortsOnlyIn,
  type Definition,
  type DefinitionInput,
  describeLoosenings,
  LIMITS_BELOW_GRACE,
  parseChanges,
  requireBelowGrace,
  applyChanges,
  sameDefinition,
  sameSchedule,
} from '../../domain/jobs/definition.ts';
import { requireDecidableRate } from '../../domain/jobs/frequency.ts';
import type { Job, JobVersion } from '../../domain/jobs/job.ts';
import { memberFrom } from '../../domain/planning/due-times.ts';
import { withJobVersion } from '../../domain/planning/expected-run.ts';
import { withNextWindow, planFor } from '../../domain/planning/plan.ts';
import { optional, parseReason } from '../../domain/shared/limits.ts';
import { conflict } from '../../domain/shared/refusal.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { jobs, members, jobVersions, runs } from '../../store/tables/index.ts';
import { groupBy } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf } from '../holds/holds.ts';
import { updateIncidentsOnRollbackEnd } from '../incidents/release-from-incidents.ts';
import type { CallerContext } from '../ledger.ts';
import { allPauses } from '../planning/excuses.ts';
import { applyPlan } from '../planning/plan-windows.ts';
import { withdrawRescheduled } from '../withdrawals/withdraw-decisions.ts';
import { authorizeLoosening } from './authorize-loosening.ts';
import { checkControl } from './check-control.ts';
import {
  DependencyCheck,
  keepingHiddenUpstream,
  requireCoveredUpstream,
} from './check-dependencies.ts';
import { keepingCohorts } from './inline-definitions.ts';
import { clearPendingFreezes, removeCohortsFromJobs } from './remove-cohorts.ts';

export interface JobInput extends DefinitionInput {
  readonly name: string;
  readonly reason?: string | null;
}

/** A new definition, together with the job's stored state. Nothing has been written for it yet. */
export interface PendingDefinition {
  readonly job: Job | undefined;
  /** The job's last version, even if the job was removed. */
  readonly before: JobVersion | undefined;
  /** The current version. Undefined if the job is new or was removed. */
  readonly active: JobVersion | undefined;
  /** The version that this definition would create. */
  readonly jobVersion: JobVersion;
}

export function defineJob(
  { ledger, caller }: CallerContext,
  input: JobInput,
  inline: boolean,
): Promise<Job> {
  requireRole(caller, 'WORKER');
  const name = parseJobInScope(caller, input.name, 'name');
  const changes = parseChanges(input);
  requireCoveredUpstream(caller, changes);
  const reason = optional(input.reason, parseReason);
  const load = async (tx: Transaction): Promise<PendingDefinition> =>
    prepareDefinition(
      tx,
      caller,
      name,
      inline ? await keepingCohorts(tx, name, changes) : changes,
      reason,
    );

  return ledger.write(async (tx) => {
    const pending = await load(tx);
    const { job, before, active, jobVersion } = pending;

    if (job && active && sameDefinition(active, jobVersion)) {
      if (inline || !job.inline) return job;
      tx.put(jobs, { ...job, inline });
      return { ...job, inline };
    }
    if (inline && job && !job.inline) {
      throw conflict(`"${name}" was not last defined inline, so a report cannot redefine it.`);
    }
    checkRate(pending);
    for (const field of LIMITS_BELOW_GRACE) requireBelowGrace(jobVersion, field);
    await authorizeJoiningExperiment(tx, caller, pending);
    const newVersions = new Map([[name, jobVersion]]);
    await checkControl(tx, caller, pending, newVersions);
    await new DependencyCheck(tx, caller, newVersions).check(pending, inline);
    if (before)
      await authorizeLoosening(tx, caller, before, describeLoosenings(before, jobVersion), reason);

    await applyDefinitions(tx, [pending], inline);
    if (inline && active && !sameSchedule(active.schedule, jobVersion.schedule)) {
      await withdrawRescheduled(tx, jobVersion);
    }
    return tx.require(jobs, { name });
  }, load);
}

export async function prepareDefinition(
  tx: Transaction,
  caller: Caller,
  name: string,
  changes: Partial<Definition>,
  reason: string | null,
): Promise<PendingDefinition> {
  const job = await tx.get(jobs, { name });
  const before = job && (await tx.jobVersion(name, job.version));
  const active = job?.removedAt === null ? before : undefined;
  const definition = applyChanges(before, keepingHiddenUpstream(caller, before, changes));
  const keepsSchedule = active && sameSchedule(active.schedule, definition.schedule);
  const jobVersion: JobVersion = {
    ...definition,
    job: name,
    version: (job?.version ?? 0) + 1,
    createdAt: tx.now,
    actor: caller.name,
    reason,
    scheduleSince: keepsSchedule ? active.scheduleSince : tx.now,
  };
  return { job, before, active, jobVersion };
}

/** A job that is already over the limit can still be edited in ways that add no runs. */
export function checkRate({ active, jobVersion }: PendingDefinition): void {
  const { schedule, cohorts, createdAt } = jobVersion;
  const addsNoRuns =
    active && sameSchedule(active.schedule, schedule) && cohorts.length <= active.cohorts.length;
  if (schedule && !addsNoRuns) requireDecidableRate(schedule, cohorts.length, createdAt);
}

export async function authorizeJoiningExperiment(
  tx: Transaction,
  caller: Caller,
  { active, jobVersion: { experiment } }: PendingDefinition,
): Promise<void> {
  if (caller.jobs === null || experiment === null || experiment === active?.experiment) return;
  requireWholeExperiment(caller, experiment, await tx.all(jobs, { experiment }));
}

/**
 * Creates the versions concurrently, so that their look-ups are batched into shared statements.
 * Each definition must be for a different job.
 */
export async function applyDefinitions(
  tx: Transaction,
  definitions: readonly PendingDefinition[],
  inline: boolean,
): Promise<void> {
  await Promise.all(
    definitions.map(async ({ job, active, jobVersion }) => {
      // Windows that have opened belong to the old version, whether or not they are written yet.
      if (job && active) await writeOpenedWindows(tx, job, active);
      saveJobVersion(tx, jobVersion, job, inline);
      await saveMembers(tx, active, jobVersion);
    }),
  );
  await removeCohortsFromJobs(
    tx,
    definitions.flatMap(({ active, jobVersion }) =>
      active
        ? { jobVersion: active, cohorts: cohortsOnlyIn(active.cohorts, jobVersion.cohorts) }
        : [],
    ),
  );
  await Promise.all(definitions.map((pending) => leaveExperiment(tx, pending)));
  await updateFutureRuns(
    tx,
    definitions.flatMap(({ job, jobVersion }) => (job ? [jobVersion] : [])),
  );
  for (const { job, experiment, actor, reason } of definitions.map(
    ({ jobVersion }) => jobVersion,
  )) {
    tx.emit({ type: 'JOB_DEFINED', job, experiment, actor, reason });
  }
}

/** Writes the opened windows that the planner has not written yet, and returns the updated job. */
export async function writeOpenedWindows(
  tx: Transaction,
  job: Job,
  jobVersion: JobVersion,
): Promise<Job> {
  let planned = job;
  // A `within` job may need several plans, because each covers a limited number of cohorts.
  while ((planned.nextWindow ?? Infinity) <= tx.now) {
    await applyPlan(tx, planFor(planned, jobVersion, tx.now));
    planned = await tx.require(jobs, { name: job.name });
  }
  return planned;
}

function saveJobVersion(
  tx: Transaction,
  jobVersion: JobVersion,
  existing: Job | undefined,
  inline: boolean,
): void {
  const { job: name, version, experiment } = jobVersion;
  const job = withNextWindow(
    {
      ...{ name, version, experiment, inline },
      createdAt: existing?.createdAt ?? tx.now,
      removedAt: null,
      plannedThrough: tx.now,
      reportedRevision: existing?.reportedRevision ?? null,
      reportedRevisionSince: existing?.reportedRevisionSince ?? 0,
      ...{ nextWindow: null, nextDeadline: null, scheduleError: null },
    },
    jobVersion,
  );
  tx.put(jobs, job);
  tx.put(jobVersions, jobVersion);
}

/** Adds the new cohorts. If the schedule is new, it applies to every cohort from now on. */
async function saveMembers(
  tx: Transaction,
  before: JobVersion | undefined,
  after: JobVersion,
): Promise<void> {
  const { job, version, schedule } = after;
  const keepsSchedule = before && sameSchedule(before.schedule, schedule);
  await Promise.all(
    cohortsOnlyIn(after.cohorts, keepsSchedule ? before.cohorts : []).map(async (cohort) => {
      const existing = version > 1 ? await tx.get(members, { job, cohort }) : undefined;
      tx.put(members, memberFrom(after, cohort, existing));
    }),
  );
}

async function leaveExperiment(
  tx: Transaction,
  { active, jobVersion }: PendingDefinition,
): Promise<void> {
  if (!active || active.experiment === jobVersion.experiment) return;
  await clearPendingFreezes(tx, active, active.cohorts);
  await updateIncidentsOnRollbackEnd(tx, [jobVersion.job]);
}

/**
 * Moves runs whose window has not opened to the new version. Such runs exist if they were
 * announced, or were reported by a worker whose clock is fast.
 */
export async function updateFutureRuns(
  tx: Transaction,
  versions: readonly JobVersion[],
): Promise<void> {
  if (versions.length === 0) return;
  const job = { $in: versions.map((jobVersion) => jobVersion.job) };
  const futureRuns = await tx.find(runs, { job, window: { $gt: tx.now }, decided: false });
  const byJob = groupBy(futureRuns, (run) => run.job);
  await Promise.all(
    versions.flatMap((jobVersion) =>
      (byJob.get(jobVersion.job) ?? []).map(async (run) => {
        const holds = await holdsOf(tx, jobVersion.experiment, run.cohort);
        saveRun(tx, withJobVersion(jobVersion, run, holds, await allPauses(tx)));
      }),
    ),
  );
}
