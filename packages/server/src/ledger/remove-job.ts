import { jobInScope, requireRole } from '../domain/access.ts';
import type { Job } from '../domain/job.ts';
import { optional, parseReason } from '../domain/limits.ts';
import { lookAhead, planFor } from '../domain/plan.ts';
import { jobs } from '../store/tables.ts';
import { knownJob, suggestingNames } from './find-job.ts';
import type { Call } from './ledger.ts';
import { requireLeaveToLoosen } from './loosening.ts';
import { carryOut } from './plan-windows.ts';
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

    const plan = planFor(job, policy, tx.now);
    await carryOut(tx, plan);
    await retireCohorts(tx, policy, policy.cohorts);
    const removed = lookAhead({ ...plan.job, removedAt: tx.now }, policy);
    tx.put(jobs, removed);
    tx.emit({
      type: 'JOB_REMOVED',
      job: name,
      experiment: job.experiment,
      actor: caller.name,
      reason,
    });
    return removed;
  });
  return suggestingNames(call, removal);
}
