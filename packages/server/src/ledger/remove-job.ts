import { jobInScope, requireRole } from '../domain/access.ts';
import type { Job, Policy } from '../domain/job.ts';
import { optional, parseReason } from '../domain/limits.ts';
import { lookAhead } from '../domain/plan.ts';
import { jobs } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import { catchUp } from './define-job.ts';
import { knownJob, suggestingNames } from './find-job.ts';
import type { Call } from './ledger.ts';
import { requireLeaveToLoosen } from './loosening.ts';
import { retireCohorts } from './retire-cohorts.ts';

export function removeJob(
  call: Call,
  input: { readonly name: string; readonly reason?: string | null },
): Promise<Job> {
  const { ledger, caller } = call;
  requireRole(caller, 'ADMIN');
  const name = jobInScope(caller, input.name, 'name');
  const reason = optional(input.reason, parseReason);

  const removal = ledger.write(async (tx) => {
    const job = await knownJob(tx, name);
    if (job.removedAt !== null) return job;
    const policy = await tx.policy(name, job.version);
    await requireLeaveToLoosen(tx, caller, policy, ['removing it'], reason);

    await withdraw(tx, [{ job, policy }], { actor: caller.name, reason });
    return tx.require(jobs, { name });
  });
  return suggestingNames(call, removal);
}

export interface Removal {
  readonly job: Job;
  readonly policy: Policy;
}

/** Removes jobs that are present, and checks nothing. */
export async function withdraw(
  tx: Transaction,
  removals: readonly Removal[],
  by: Pick<Policy, 'actor' | 'reason'>,
): Promise<void> {
  const caughtUp = await Promise.all(
    removals.map(async ({ job, policy }) => ({ job: await catchUp(tx, job, policy), policy })),
  );
  await retireCohorts(
    tx,
    removals.map(({ policy }) => ({ policy, cohorts: policy.cohorts })),
  );
  for (const { job, policy } of caughtUp) {
    tx.put(jobs, lookAhead({ ...job, removedAt: tx.now }, policy));
    tx.emit({ type: 'JOB_REMOVED', job: job.name, experiment: job.experiment, ...by });
  }
}
