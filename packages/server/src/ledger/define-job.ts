import { type Caller, jobInScope, requireRole, requireWholeExperiment } from '../domain/access.ts';
import {
  cohortsOnlyIn,
  type Definition,
  type DefinitionInput,
  loosenings,
  parseChanges,
  revise,
  sameDefinition,
  sameSchedule,
} from '../domain/definition.ts';
import { governedBy } from '../domain/expected-run.ts';
import type { Job, Policy } from '../domain/job.ts';
import { optional, parseReason } from '../domain/limits.ts';
import { lookAhead, planFor } from '../domain/plan.ts';
import { conflict } from '../domain/refusal.ts';
import { groupBy } from '../store/reader.ts';
import { jobs, members, policies, runs } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import { allPauses } from './excuses.ts';
import { holdsOf } from './holds.ts';
import { noteRollbackLifted } from './leave-incidents.ts';
import type { Call } from './ledger.ts';
import { requireLeaveToLoosen } from './loosening.ts';
import { carryOut } from './plan-windows.ts';
import { clearOutageFreezes, retireCohorts } from './retire-cohorts.ts';
import { startPhases } from './unphased.ts';

export interface JobInput extends DefinitionInput {
  readonly name: string;
  readonly reason?: string | null;
}

/** A definition beside what stands. Nothing has been written for it yet. */
export interface Proposal {
  readonly job: Job | undefined;
  /** The job's last version, even if the job was removed. */
  readonly before: Policy | undefined;
  /** The version in force. */
  readonly present: Policy | undefined;
  /** The version that it would become. */
  readonly policy: Policy;
}

export function defineJob(
  { ledger, caller }: Call,
  input: JobInput,
  inline: boolean,
): Promise<Job> {
  requireRole(caller, 'WORKER');
  const name = jobInScope(caller, input.name, 'name');
  const changes = parseChanges(input);
  const reason = optional(input.reason, parseReason);
  const load = (tx: Transaction): Promise<Proposal> => propose(tx, caller, name, changes, reason);

  return ledger.write(async (tx) => {
    const proposal = await load(tx);
    const { job, before, present, policy } = proposal;

    if (job && present && sameDefinition(present, policy)) {
      if (inline || !job.inline) return job;
      tx.put(jobs, { ...job, inline });
      return { ...job, inline };
    }
    if (inline && job && !job.inline) {
      throw conflict(`"${name}" was not last defined inline, so a report cannot redefine it.`);
    }
    await requireLeaveToJoin(tx, caller, proposal);
    if (before) await requireLeaveToLoosen(tx, caller, before, loosenings(before, policy), reason);

    await enact(tx, [proposal], inline);
    return tx.require(jobs, { name });
  }, load);
}

export async function propose(
  tx: Transaction,
  caller: Caller,
  name: string,
  changes: Partial<Definition>,
  reason: string | null,
): Promise<Proposal> {
  const job = await tx.get(jobs, { name });
  const before = job && (await tx.policy(name, job.version));
  const present = job?.removedAt === null ? before : undefined;
  const definition = revise(before, changes);
  const keepsSchedule = present && sameSchedule(present.schedule, definition.schedule);
  const policy: Policy = {
    ...definition,
    job: name,
    version: (job?.version ?? 0) + 1,
    createdAt: tx.now,
    actor: caller.name,
    reason,
    scheduleSince: keepsSchedule ? present.scheduleSince : tx.now,
  };
  return { job, before, present, policy };
}

export async function requireLeaveToJoin(
  tx: Transaction,
  caller: Caller,
  { present, policy: { experiment } }: Proposal,
): Promise<void> {
  if (caller.jobs === null || experiment === null || experiment === present?.experiment) return;
  requireWholeExperiment(caller, experiment, await tx.all(jobs, { experiment }));
}

/** Makes the versions, each of another job, side by side so that their look-ups share statements. */
export async function enact(
  tx: Transaction,
  proposals: readonly Proposal[],
  inline: boolean,
): Promise<void> {
  await Promise.all(
    proposals.map(async ({ job, present, policy }) => {
      // Windows that have opened belong to the old version, whether or not they are written yet.
      if (job && present) await catchUp(tx, job, present);
      putInForce(tx, policy, job, inline);
      await admitCohorts(tx, present, policy);
    }),
  );
  await retireCohorts(
    tx,
    proposals.flatMap(({ present, policy }) =>
      present ? { policy: present, cohorts: cohortsOnlyIn(present.cohorts, policy.cohorts) } : [],
    ),
  );
  await Promise.all(proposals.map((proposal) => leaveExperiment(tx, proposal)));
  await governRunsToCome(
    tx,
    proposals.flatMap(({ job, policy }) => (job ? [policy] : [])),
  );
  for (const { job, experiment, actor, reason } of proposals.map(({ policy }) => policy)) {
    tx.emit({ type: 'JOB_DEFINED', job, experiment, actor, reason });
  }
}

/** Writes the windows that have opened, if the planner has yet to, and answers with the job then. */
export async function catchUp(tx: Transaction, job: Job, policy: Policy): Promise<Job> {
  let planned = job;
  // With no fixed phase, one plan takes in only so many cohorts.
  while ((planned.nextWindow ?? Infinity) <= tx.now) {
    await carryOut(tx, planFor(planned, policy, tx.now));
    planned = await tx.require(jobs, { name: job.name });
  }
  return planned;
}

function putInForce(tx: Transaction, policy: Policy, was: Job | undefined, inline: boolean): void {
  const { job: name, version, experiment } = policy;
  const job = lookAhead(
    {
      ...{ name, version, experiment, inline },
      createdAt: was?.createdAt ?? tx.now,
      removedAt: null,
      plannedThrough: tx.now,
      reportedRevision: was?.reportedRevision ?? null,
      ...{ nextWindow: null, nextDeadline: null, scheduleError: null },
    },
    policy,
  );
  tx.put(jobs, job);
  tx.put(policies, policy);
}

async function admitCohorts(
  tx: Transaction,
  before: Policy | undefined,
  after: Policy,
): Promise<void> {
  for (const cohort of cohortsOnlyIn(after.cohorts, before?.cohorts ?? [])) {
    const unset = { removedAt: null, succeededAt: null, nextWindow: null };
    tx.put(members, { job: after.job, cohort, addedAt: tx.now, ...unset });
  }
  await startPhases(tx, after);
}

async function leaveExperiment(tx: Transaction, { present, policy }: Proposal): Promise<void> {
  if (!present || present.experiment === policy.experiment) return;
  await clearOutageFreezes(tx, present, present.cohorts);
  await noteRollbackLifted(tx, [policy.job]);
}

/** Some runs are written ahead of their window: announced ones, and those of fast clocks. */
async function governRunsToCome(tx: Transaction, versions: readonly Policy[]): Promise<void> {
  if (versions.length === 0) return;
  const job = { $in: versions.map((policy) => policy.job) };
  const toCome = await tx.find(runs, { job, window: { $gt: tx.now }, decided: false });
  const byJob = groupBy(toCome, (run) => run.job);
  await Promise.all(
    versions.flatMap((policy) =>
      (byJob.get(policy.job) ?? []).map(async (run) => {
        const holds = await holdsOf(tx, policy.experiment, run.cohort);
        tx.put(runs, governedBy(policy, run, holds, await allPauses(tx)));
      }),
    ),
  );
}
