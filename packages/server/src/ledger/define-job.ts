import { jobInScope, requireRole, requireWholeExperiment } from '../domain/access.ts';
import {
  cohortsOnlyIn,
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

export function defineJob(
  { ledger, caller }: Call,
  input: JobInput,
  inline: boolean,
): Promise<Job> {
  requireRole(caller, 'WORKER');
  const name = jobInScope(caller, input.name, 'name');
  const changes = parseChanges(input);
  const reason = optional(input.reason, parseReason);

  const load = async (tx: Transaction): Promise<{ job?: Job; before?: Policy }> => {
    const job = await tx.get(jobs, { name });
    return { job, before: job && (await tx.policy(name, job.version)) };
  };

  return ledger.write(async (tx) => {
    const { job, before } = await load(tx);
    const definition = revise(before, changes);
    const present = job?.removedAt === null ? before : undefined;

    if (job && present && sameDefinition(present, definition)) {
      if (inline || !job.inline) return job;
      tx.put(jobs, { ...job, inline });
      return { ...job, inline };
    }
    if (inline && job && !job.inline) {
      throw conflict(`"${name}" was not last defined inline, so a report cannot redefine it.`);
    }
    const { experiment } = definition;
    if (experiment !== null && experiment !== present?.experiment) {
      requireWholeExperiment(caller, experiment, await tx.all(jobs, { experiment }));
    }
    if (before)
      await requireLeaveToLoosen(tx, caller, before, loosenings(before, definition), reason);

    // Windows that have opened belong to the old version, whether or not they are written yet.
    if (job && present) await carryOut(tx, planFor(job, present, tx.now));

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
    const defined = putInForce(tx, policy, job, inline);
    await moveCohorts(tx, present, policy);
    if (job) await governRunsToCome(tx, policy);
    tx.emit({ type: 'JOB_DEFINED', job: name, experiment, actor: caller.name, reason });
    return defined;
  }, load);
}

function putInForce(tx: Transaction, policy: Policy, was: Job | undefined, inline: boolean): Job {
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
  return job;
}

async function moveCohorts(
  tx: Transaction,
  before: Policy | undefined,
  after: Policy,
): Promise<void> {
  for (const cohort of cohortsOnlyIn(after.cohorts, before?.cohorts ?? [])) {
    const unset = { removedAt: null, succeededAt: null, nextWindow: null };
    tx.put(members, { job: after.job, cohort, addedAt: tx.now, ...unset });
  }
  await startPhases(tx, after);
  if (!before) return;
  await retireCohorts(tx, before, cohortsOnlyIn(before.cohorts, after.cohorts));
  if (before.experiment === after.experiment) return;
  await clearOutageFreezes(tx, before, before.cohorts);
  await noteRollbackLifted(tx, [after.job]);
}

/** Some runs are written ahead of their window: announced ones, and those of fast clocks. */
async function governRunsToCome(tx: Transaction, policy: Policy): Promise<void> {
  const toCome = await tx.find(runs, { job: policy.job, window: { $gt: tx.now }, decided: false });
  await Promise.all(
    toCome.map(async (run) => {
      const holds = await holdsOf(tx, policy.experiment, run.cohort);
      tx.put(runs, governedBy(policy, run, holds, await allPauses(tx)));
    }),
  );
}
