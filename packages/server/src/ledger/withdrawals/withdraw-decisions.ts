// A decision is withdrawn when later evidence disproves it. `review-holds.ts` then ends its hold.
import { clearsItself, decide, isBreach } from '@runledger/rules';
import type { Decision } from '../../domain/decisions/decision.ts';
import {
  disproofOf,
  isRescheduled,
  mayRevealTrouble,
  type Withdrawal,
  WITHDRAWAL_REASONS,
} from '../../domain/decisions/withdrawal.ts';
import type { JobVersion } from '../../domain/jobs/job.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import {
  decidedSinceLastReport,
  softenableDecisionsBehind,
  softenableDecisionsSince,
  standingDecisionsAfter,
} from '../../store/queries/decisions/withdrawals.ts';
import { decisions, holds, jobs, runs, upstreamJobs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { loadContextsWithUpstream } from '../circumstances/decision-context.ts';
import { placeHoldsFor } from '../holds/decided-holds.ts';
import { noteWithdrawal } from '../incidents/release-from-incidents.ts';
import { reviewHold, reviewKeptRollback } from './review-holds.ts';

/** Marks standing decisions as withdrawn, and ends the holds that have no other grounds. */
export async function withdrawDecisions(
  tx: Transaction,
  disproved: readonly Decision[],
  withdrawal: Withdrawal,
): Promise<void> {
  const reason = WITHDRAWAL_REASONS[withdrawal];
  for (const decision of disproved) {
    const { job, experiment, cohort, runId } = decision;
    tx.put(decisions, { ...decision, withdrawnAt: tx.now, withdrawal });
    tx.emit({ type: 'DECISION_WITHDRAWN', job, experiment, cohort, runId, reason });
    if (decision.holdId === null) await noteWithdrawal(tx, decision, withdrawal);
  }
  const holdIds = new Set(disproved.flatMap(({ holdId }) => holdId ?? []));
  // A hold that has ended may have been pruned.
  for (const hold of await Promise.all([...holdIds].map((id) => tx.get(holds, { id })))) {
    if (hold?.endedAt === null) await reviewHold(tx, hold, withdrawal);
  }
}

const isSoftenable = (decision: Decision): boolean =>
  decision.action !== 'ALERT' && !clearsItself(decision);

/** An outage can explain only a breach that its worker did not report as a failure. */
const isSoftenedBy = (rule: 'UPSTREAM' | 'OUTAGE', decision: Decision): boolean =>
  isSoftenable(decision) && (rule === 'UPSTREAM' || decision.finding !== 'FAILED');

/**
 * Applies the rules again, and withdraws the decisions that tolerance, upstream trouble or an outage
 * now covers.
 */
async function decideAgain(tx: Transaction, standing: readonly Decision[]): Promise<void> {
  const candidates = standing.filter(({ rule }) => rule !== null && rule !== 'TOLERATED');
  const found = await Promise.all(candidates.map(({ runId }) => tx.require(runs, { id: runId })));
  const contexts = await loadContextsWithUpstream(tx, found, tx.now);
  const rulings = contexts.map(({ run, context }, index) => ({
    decision: candidates[index] as Decision,
    ruling: decide(run, context.jobVersion, context),
  }));

  for (const rule of ['UPSTREAM', 'OUTAGE'] as const) {
    const explained = rulings.filter(
      ({ decision, ruling }) => ruling.rule === rule && isSoftenedBy(rule, decision),
    );
    // The freeze comes first, so that the cohort is never announced as resumed in between.
    await placeHoldsFor(
      tx,
      explained.map(({ decision, ruling }) => ({ ...decision, ...ruling })),
    );
    await withdrawDecisions(
      tx,
      explained.map(({ decision }) => decision),
      rule,
    );
  }
  await withdrawDecisions(
    tx,
    rulings.flatMap(({ decision, ruling }) => (ruling.rule === 'TOLERATED' ? decision : [])),
    'TOLERATED',
  );
}

/** Call this when an outage has been recorded or extended. */
export async function softenDecisionsAfterOutage(
  tx: Transaction,
  { startedAt }: { readonly startedAt: Instant },
): Promise<void> {
  await decideAgain(tx, await softenableDecisionsSince(tx, startedAt));
}

/** A report this soon after its window is live. It is not worth a query for breaches since then. */
const LIVE_REPORT_MS = 1000;

/** Withdraws the decisions for later runs that needed this one, if its trouble is news. */
async function reviewDecisionsBehind(tx: Transaction, before: Run, run: Run): Promise<void> {
  if (tx.now - run.window < LIVE_REPORT_MS) return;
  if (!mayRevealTrouble(before, run, await tx.jobVersion(run.job, run.policyVersion))) return;
  if (await tx.get(upstreamJobs, { name: run.job })) {
    await decideAgain(tx, await softenableDecisionsBehind(tx, run));
  }
}

/** Call this when a run's evidence has changed. For a live report of a run that is not yet due, it only looks up rows. */
export async function reviewDecisionsOn(tx: Transaction, before: Run, run: Run): Promise<void> {
  const job = await tx.require(jobs, { name: run.job });
  const disproof = disproofOf(run);
  const decision = run.decided ? await tx.get(decisions, { runId: run.id }) : undefined;
  if (decision?.withdrawnAt === null) {
    if (disproof) await withdrawDecisions(tx, [decision], disproof);
    else if (run.state !== before.state && isSoftenable(decision)) {
      await decideAgain(tx, [decision]);
    }
  }
  if (disproof && isBreach(before, tx.now)) {
    const versions = [run.policyVersion, job.version].map((each) => tx.jobVersion(run.job, each));
    if ((await Promise.all(versions)).some(({ tolerance }) => tolerance > 0)) {
      await decideAgain(tx, await standingDecisionsAfter(tx, run));
    }
  }
  await reviewDecisionsBehind(tx, before, run);
  await reviewKeptRollback(tx, job.experiment, run.cohort);
}

/**
 * Call this when a report has brought a new inline schedule. Its worker had moved to that schedule,
 * so the old schedule's windows since the job's last report were never going to run.
 */
export async function withdrawRescheduled(tx: Transaction, current: JobVersion): Promise<void> {
  const missed = await decidedSinceLastReport(tx, current.job);
  const moved = missed.filter((run) => isRescheduled(run, current));
  await withdrawDecisions(
    tx,
    await Promise.all(moved.map(({ id }) => tx.require(decisions, { runId: id }))),
    'RESCHEDULED',
  );
}
