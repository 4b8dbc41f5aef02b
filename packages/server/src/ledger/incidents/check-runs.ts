// Warns of what did not happen in time: a run's start, or the retry of its fallback.
import { rollbacksDuring } from '../../domain/holds/hold.ts';
import { fallbackWarning, startDeadlineOf, warningOf } from '../../domain/incidents/warning.ts';
import { isWithin } from '../../domain/planning/due-times.ts';
import { decidingFallback } from '../../domain/runs/derive-run.ts';
import { type Run, runId } from '../../domain/runs/run.ts';
import {
  isAnyCheckDue,
  takeRunsAwaitingRetry,
  takeUnstartedRuns,
} from '../../store/queries/incidents/run-checks.ts';
import { members, runs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { explainedByOutage } from '../circumstances/decision-context.ts';
import { holdsOf } from '../holds/holds.ts';
import type { Ledger } from '../ledger.ts';
import { attemptsOf } from '../shared/evidence-of.ts';
import { addWarnings, type RunWarning } from './add-warnings.ts';

const RUNS_PER_TRANSACTION = 1000;

/** On a `within` schedule, work that began before a window fell due can still meet it. */
async function hasWorkInProgress(tx: Transaction, { job, cohort }: Run): Promise<boolean> {
  const { openWindows } = await tx.require(members, { job, cohort });
  const open = await Promise.all(
    openWindows.map((window) => tx.get(runs, { id: runId({ job, cohort, window }) })),
  );
  return open.some((run) => run?.state === 'RUNNING' && run.deadline > tx.now);
}

async function slowStartOf(tx: Transaction, run: Run): Promise<RunWarning[]> {
  const jobVersion = await tx.jobVersion(run.job, run.policyVersion);
  // Past its deadline the run is a breach, and is announced as one.
  if (startDeadlineOf(run, jobVersion) === null || run.deadline <= tx.now) return [];
  // A withdrawn rollback leaves the run required, but may have stopped its worker.
  const holds = await holdsOf(tx, jobVersion.experiment, run.cohort);
  if (rollbacksDuring(holds, run.window, run.deadline).length > 0) return [];
  if (isWithin(jobVersion) && (await hasWorkInProgress(tx, run))) return [];
  return [{ run, warning: warningOf('SLOW_START', run, { limit: jobVersion.startWithin }) }];
}

/** An outage excuses a missing start in the cases in which it would excuse a missed deadline. */
async function slowStartsAmong(tx: Transaction, unstarted: readonly Run[]): Promise<RunWarning[]> {
  const slow = (await Promise.all(unstarted.map((run) => slowStartOf(tx, run)))).flat();
  if (slow.length === 0) return slow;
  const explained = await explainedByOutage(
    tx,
    slow.map(({ run, warning }) => ({ ...run, deadline: run.window + (warning.limit ?? 0) })),
    tx.now,
  );
  return slow.filter(({ run }) => !explained.has(run.id));
}

async function missingRetryOf(tx: Transaction, run: Run): Promise<RunWarning[]> {
  const fallback = decidingFallback(await attemptsOf(tx, run));
  const hasFailed = fallback?.state === 'FAILED' || fallback?.state === 'UNCERTAIN';
  const isMissing = hasFailed && fallback.willRetry && run.state !== 'SUCCEEDED';
  return isMissing ? [{ run, warning: fallbackWarning(run, fallback) }] : [];
}

/** Makes every check that is due. The warnings are announced together by the next review. */
export async function checkRuns(ledger: Ledger): Promise<void> {
  // A report may be waiting at another server whose heartbeat has not passed this time yet.
  const dueBy = ledger.availability.knownUntil(ledger.now());
  for (let isDue = await isAnyCheckDue(ledger.db, dueBy); isDue;) {
    isDue = await ledger.write(async (tx) => {
      const time = Math.min(dueBy, tx.now);
      const unstarted = await takeUnstartedRuns(tx, time, RUNS_PER_TRANSACTION);
      const awaiting = await takeRunsAwaitingRetry(tx, time, RUNS_PER_TRANSACTION);
      const missing = await Promise.all(awaiting.map((run) => missingRetryOf(tx, run)));
      await addWarnings(tx, [...(await slowStartsAmong(tx, unstarted)), ...missing.flat()]);
      return Math.max(unstarted.length, awaiting.length) === RUNS_PER_TRANSACTION;
    });
  }
}
