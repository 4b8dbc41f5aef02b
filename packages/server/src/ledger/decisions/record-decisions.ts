import { parseJobInScope, requireRole } from '../../domain/access/access.ts';
import {
  checkDecision,
  createDecision,
  type DecisionStatus,
  type ProposedDecision,
} from '../../domain/decisions/decision.ts';
import { parseRunId, runId } from '../../domain/runs/run.ts';
import { MAX_PAGE_SIZE, parseCount } from '../../domain/shared/limits.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { decisions, runs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { loadContextsWithPeers } from '../circumstances/decision-context.ts';
import { reviewTrial } from '../gates/review-trial.ts';
import { placeHoldsFor } from '../holds/decided-holds.ts';
import { failTrialsFor } from '../holds/trials.ts';
import { addBreachesToIncidents, type Breach } from '../incidents/add-to-incidents.ts';
import type { CallerContext } from '../ledger.ts';
import { runEventFields } from '../runs/evidence.ts';
import { reviewKeptRollback } from '../withdrawals/review-holds.ts';

export interface DecisionResult {
  readonly runId: string;
  readonly status: DecisionStatus;
}

/**
 * Checks each proposed decision against the evidence, and stores it and its effects in the same
 * transaction.
 */
export function recordDecisions(
  { ledger, caller }: CallerContext,
  proposedDecisions: readonly ProposedDecision[],
): Promise<DecisionResult[]> {
  requireRole(caller, 'WATCHDOG');
  parseCount('The number of decisions', proposedDecisions.length, 0, MAX_PAGE_SIZE);
  const requests = proposedDecisions.map((proposed) => {
    const key = parseRunId(proposed.runId);
    parseJobInScope(caller, key.job);
    return { proposed, id: runId(key) };
  });

  // A run must be due at `receivedAt`, so a decision cannot overtake a report queued before it.
  return ledger.write(async (tx, receivedAt) => {
    const found = (await Promise.all(requests.map(({ id }) => tx.all(runs, { id })))).flat();
    const contexts = new Map(
      (await loadContextsWithPeers(tx, found, tx.now)).map(({ run, context }) => [run.id, context]),
    );

    const results: DecisionResult[] = [];
    const breaches: Breach[] = [];
    for (const { proposed, id } of requests) {
      const [run, context] = [await tx.get(runs, { id }), contexts.get(id)];
      const status = run ? checkDecision(proposed, run, receivedAt) : 'NOT_DUE';
      if (run && context && status === 'RECORDED') {
        const actor = caller.name;
        const seq = tx.emit({
          type: 'DECISION_RECORDED',
          ...(await runEventFields(tx, run)),
          actor,
        });
        const decision = createDecision(run, proposed, context, { seq, actor, observedAt: tx.now });
        saveRun(tx, { ...run, decided: true });
        breaches.push({ run, decision, context });
      }
      results.push({ runId: proposed.runId, status });
    }
    await applyDecisions(tx, breaches);
    return results;
  });
}

/** People must hear of a failed trial, so the job's tolerance does not cover its breach. */
const asFailedTrial = ({ run, decision, context }: Breach): Breach => ({
  run,
  decision: {
    ...decision,
    explanation: `${String(decision.explanation)}; it also failed the cohort's trial`,
  },
  context: { ...context, earlierBreaches: Infinity },
});

async function applyDecisions(tx: Transaction, decided: readonly Breach[]): Promise<void> {
  const failedTrials = await failTrialsFor(
    tx,
    decided.map(({ decision }) => decision),
  );
  const breaches = decided.map((each) =>
    failedTrials.has(each.run.id) ? asFailedTrial(each) : each,
  );
  const made = breaches.map(({ decision }) => decision);
  const placements = await placeHoldsFor(tx, made);
  for (const decision of made) {
    tx.put(decisions, { ...decision, holdId: placements.get(decision.runId)?.holdId ?? null });
  }
  await addBreachesToIncidents(
    tx,
    breaches,
    (id) => failedTrials.has(id) || (placements.get(id)?.isNew ?? false),
  );
  // An undecided breach keeps a withdrawn rollback in force and a trial going, so its decision may
  // end either.
  for (const { experiment, cohort } of made) {
    await reviewKeptRollback(tx, experiment, cohort);
    await reviewTrial(tx, experiment, cohort);
  }
}
