import { type Caller, requireRole } from '../../domain/access/access.ts';
import { isHalted } from '../../domain/holds/hold.ts';
import { namedOpening, WindowRefusal } from '../../domain/planning/window.ts';
import { type Evidence } from '../../domain/runs/evidence.ts';
import { lapseLeases } from '../../domain/runs/lease.ts';
import type { Run } from '../../domain/runs/run.ts';
import { toLedgerClock, workBeganAt, type WorkerTimes } from '../../domain/runs/worker-times.ts';
import { type Instant, iso } from '../../domain/shared/instant.ts';
import { parseAttemptKey } from '../../domain/shared/limits.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { decisions, jobs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf } from '../holds/holds.ts';
import { openIncidentOf } from '../incidents/review-incidents.ts';
import type { CallerContext } from '../ledger.ts';
import { prefetchPlanning } from '../planning/choose-planner.ts';
import { evidenceOf } from '../shared/evidence-of.ts';
import { withNameSuggestions } from '../shared/suggest-names.ts';
import {
  type LocatedRun,
  locateRun,
  parseTarget,
  type RunKeyInput,
  runOfAttempt,
  type RunTarget,
} from './locate-run.ts';
import { saveEvidence } from './save-evidence.ts';
import { isStale, staleRequestError } from './stale-request.ts';

export interface ReportInput {
  readonly run: RunKeyInput;
  readonly attemptKey: string;
  readonly times?: WorkerTimes | null;
}

/** A worker's report, with the state of its run when the report is handled. */
export interface Report {
  readonly key: string;
  readonly evidence: Evidence;
  /** Whether the run is not stored yet. */
  readonly isNew: boolean;
  readonly inExperiment: boolean;
  /** Whether the cohort is rolled back, and not on trial. */
  readonly halted: boolean;
  readonly receivedAt: Instant;
  readonly startedAt: Instant | null;
  readonly finishedAt: Instant | null;
  /** Stores the result of a transition, and resolves to the run. Nothing is written before this. */
  save(evidence: Evidence): Promise<Run>;
}

interface SentReport {
  readonly target: RunTarget;
  readonly key: string;
  readonly times?: WorkerTimes | null;
  /** Work that has committed is evidence, so it is stored where other reports are refused. */
  readonly isSuccess?: boolean;
}

function requireOpen(located: LocatedRun, receivedAt: Instant): LocatedRun {
  const { window } = located.run;
  const opensAt = Math.min(located.run.opensAt, namedOpening(window));
  if (opensAt <= receivedAt) return located;
  throw new WindowRefusal(window, `does not accept reports before ${iso(opensAt)}.`);
}

async function locateReport(
  tx: Transaction,
  sent: SentReport,
  receivedAt: Instant,
): Promise<LocatedRun> {
  const { target, key, isSuccess = false } = sent;
  const known = await runOfAttempt(tx, target, key);
  if (known) return { run: known, isNew: false };

  const { finishedAt } = toLedgerClock(sent.times, receivedAt);
  const at = workBeganAt(sent.times, receivedAt);
  const options = { finishedAt, includeRemoved: isSuccess };
  try {
    return requireOpen(await locateRun(tx, target, at, options), receivedAt);
  } catch (error) {
    if (!isSuccess || !(error instanceof WindowRefusal)) throw error;
    const { version } = await tx.require(jobs, { name: target.job });
    if (!(await tx.jobVersion(target.job, version)).schedule) throw error;
    // The earlier time is used so that a mistyped backfill cannot hide a miss of the open window.
    return locateRun(tx, { ...target, window: null }, Math.min(at, error.window), options);
  }
}

/** Finds a report's run. It writes nothing, so it is also used to prefetch. */
export async function prepareReport(
  tx: Transaction,
  caller: Caller,
  sent: SentReport,
  receivedAt: Instant,
): Promise<Report> {
  const { key } = sent;
  const { startedAt, finishedAt } = toLedgerClock(sent.times, receivedAt);
  const { run, isNew } = await locateReport(tx, sent, receivedAt);
  const stored = await evidenceOf(tx, run);
  const [{ experiment }] = await Promise.all([
    tx.require(jobs, { name: run.job }),
    openIncidentOf(tx, run.job), // Prefetched, so that a success needs no extra statement.
    prefetchPlanning(tx, run),
    run.decided && tx.get(decisions, { runId: run.id }),
  ]);
  return {
    key,
    isNew,
    receivedAt,
    startedAt,
    finishedAt,
    evidence: lapseLeases(stored, receivedAt),
    inExperiment: experiment !== null,
    halted: isHalted(await holdsOf(tx, experiment, run.cohort)),
    save(evidence) {
      if (isNew) saveRun(tx, run);
      const windowPickedAt =
        sent.target.window === null ? workBeganAt(sent.times, receivedAt) : null;
      const attempts = evidence.attempts.map((attempt) =>
        attempt.number > stored.attempts.length ? { ...attempt, windowPickedAt } : attempt,
      );
      return saveEvidence(tx, stored, { ...evidence, attempts }, caller.name);
    },
  };
}

/**
 * The steps that all reports share: checks the input, finds the run, and calls `handle` in a write.
 */
export function handleReport<Result>(
  context: CallerContext,
  input: ReportInput & Pick<SentReport, 'isSuccess'>,
  handle: (report: Report, tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const { ledger, caller } = context;
  requireRole(caller, 'WORKER');
  const sent = {
    target: parseTarget(caller, input.run),
    key: parseAttemptKey(input.attemptKey),
    times: input.times,
    isSuccess: input.isSuccess,
  };
  const prepare = (tx: Transaction, receivedAt: Instant): Promise<Report> =>
    prepareReport(tx, caller, sent, receivedAt);
  if (input.times) ledger.clock.onReport(input.times.sentAt, ledger.now());
  const stale = isStale(context, input.times);
  const apply = async (tx: Transaction, receivedAt: Instant): Promise<Result> => {
    if (stale && (await stale)) throw staleRequestError();
    return handle(await prepare(tx, receivedAt), tx);
  };

  return withNameSuggestions(context, ledger.write(apply, prepare, caller.jobs));
}
