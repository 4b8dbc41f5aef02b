import { requireRole, requireWholeExperiment } from '../domain/access.ts';
import type { Gate } from '../domain/gate.ts';
import { type Hold, isStanding } from '../domain/hold.ts';
import { hasCohort, type Job } from '../domain/job.ts';
import { parseName, parseReason } from '../domain/limits.ts';
import { holds, runs } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import { reconsiderExcuses } from './excuses.ts';
import { suggestingNames } from './find-job.ts';
import { excuseRolledBack, holdsOf, placeHold } from './holds.ts';
import { noteRollbackLifted } from './leave-incidents.ts';
import type { Call } from './ledger.ts';
import { notifyCohort } from './notify-cohort.ts';
import { cohortGates, jobsOfExperiment, namesOf, unknownCohort } from './read-gate.ts';

export interface SteerInput {
  readonly experiment: string;
  readonly cohort: string;
  readonly reason: string;
}

type Order = SteerInput & { readonly actor: string };

const REMOVED: Gate = { signal: 'WAIT', reason: 'No job has this cohort at present.', job: null };

/** Carries out an operator's order, and answers with the cohort's gate after it. */
async function steer(
  call: Call,
  input: SteerInput,
  carryOut: (tx: Transaction, order: Order, standing: Hold[], jobs: Job[]) => Promise<void>,
): Promise<Gate> {
  const { ledger, caller } = call;
  requireRole(caller, 'ADMIN');
  const experiment = parseName('experiment', input.experiment);
  const cohort = parseName('cohort', input.cohort);
  const order = { experiment, cohort, reason: parseReason(input.reason), actor: caller.name };

  const done = ledger.write(async (tx) => {
    const jobs = await jobsOfExperiment(tx, caller, experiment);
    requireWholeExperiment(caller, experiment, jobs);
    const standing = (await holdsOf(tx, experiment, cohort)).filter(isStanding);
    const policies = await Promise.all(jobs.map(({ name, version }) => tx.policy(name, version)));
    if (standing.length === 0 && !policies.some((policy) => hasCohort(policy, cohort))) {
      throw await unknownCohort(tx, caller, { experiment, cohort, jobs });
    }
    await carryOut(tx, order, standing, jobs);
  });
  await suggestingNames(call, done);
  return (await cohortGates(call, experiment, [cohort])).get(cohort) ?? REMOVED;
}

export const holdCohort = (call: Call, signal: Hold['signal'], input: SteerInput): Promise<Gate> =>
  steer(call, input, async (tx, order) => {
    await placeHold(tx, { ...order, signal, job: null, runId: null, clearsFrom: null });
    if (signal === 'ROLLBACK') await excuseRolledBack(tx, [order]);
  });

/** With nothing to end it does nothing, so a repeat cannot soften the windows opened since. */
export const resumeCohort = (call: Call, input: SteerInput): Promise<Gate> =>
  steer(call, input, async (tx, order, standing, jobs) => {
    if (standing.length === 0) return;
    for (const hold of standing) tx.put(holds, { ...hold, endedAt: tx.now });
    tx.emit({ type: 'COHORT_RESUMED', ...order });
    await notifyCohort(tx, { before: standing, after: [] }, order);

    // Runs written ahead of their window are owed again, unless the rollback stopped a worker.
    const owedAgain = await tx.find(runs, {
      job: { $in: namesOf(jobs) },
      cohort: order.cohort,
      window: { $gte: tx.now },
      excuse: 'ROLLED_BACK',
      refusedStarts: 0,
      attemptCount: 0,
    });
    await reconsiderExcuses(tx, owedAgain);
    await noteRollbackLifted(tx, namesOf(jobs));
  });
