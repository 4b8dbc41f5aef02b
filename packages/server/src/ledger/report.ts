import { type Caller, requireRole } from '../domain/access.ts';
import { attemptWithKey, type Evidence, nextAttempt } from '../domain/evidence.ts';
import { isRolledBack } from '../domain/hold.ts';
import { type Instant, iso } from '../domain/instant.ts';
import type { Policy } from '../domain/job.ts';
import { lapse } from '../domain/lease.ts';
import { parseAttemptKey } from '../domain/limits.ts';
import type { Ending } from '../domain/outcome.ts';
import { badInput } from '../domain/refusal.ts';
import type { Run } from '../domain/run.ts';
import { onLedgerClock, type WorkerTimes } from '../domain/worker-times.ts';
import { jobs, runs } from '../store/tables.ts';
import type { Transaction } from '../store/transaction.ts';
import { evidenceOf, saveEvidence } from './evidence.ts';
import { suggestingNames } from './find-job.ts';
import { holdsOf } from './holds.ts';
import type { Call } from './ledger.ts';
import {
  locateRun,
  parseTarget,
  type RunKeyInput,
  runOfAttempt,
  type Target,
} from './locate-run.ts';
import { openIncidentOf } from './review-incidents.ts';
import { isStale, staleRequest } from './stale-request.ts';

export interface ReportInput {
  readonly run: RunKeyInput;
  readonly attemptKey: string;
  readonly times?: WorkerTimes | null;
}

/** A worker's report, with all that the ledger knows of its run when it is heard. */
export interface Report {
  readonly key: string;
  readonly evidence: Evidence;
  /** The version that governs the run. */
  readonly policy: Policy;
  readonly inExperiment: boolean;
  readonly rolledBack: boolean;
  readonly receivedAt: Instant;
  readonly startedAt: Instant | null;
  readonly finishedAt: Instant | null;
  /** Stores the outcome of a transition. Nothing is written until this is called. */
  save(evidence: Evidence): Promise<void>;
}

/** Finds a report's run. It writes nothing, so it also serves to prefetch. */
export async function prepareReport(
  tx: Transaction,
  caller: Caller,
  sent: { readonly target: Target; readonly key: string; readonly times?: WorkerTimes | null },
  receivedAt: Instant,
): Promise<Report> {
  const { target, key } = sent;
  const { startedAt, finishedAt } = onLedgerClock(sent.times, receivedAt);
  const known = await runOfAttempt(tx, target, key);
  const { run, isNew } = known
    ? { run: known, isNew: false }
    : await locateRun(tx, target, startedAt ?? finishedAt ?? receivedAt, finishedAt);
  if (!known && run.opensAt > receivedAt) {
    throw badInput(`window ${iso(run.window)} takes no reports before ${iso(run.opensAt)}.`);
  }

  const stored = await evidenceOf(tx, run);
  const [{ experiment }] = await Promise.all([
    tx.require(jobs, { name: run.job }),
    openIncidentOf(tx, run.job), // For a success to find, without a statement of its own.
  ]);
  return {
    key,
    receivedAt,
    startedAt,
    finishedAt,
    evidence: lapse(stored, receivedAt),
    policy: await tx.policy(run.job, run.policyVersion),
    inExperiment: experiment !== null,
    rolledBack: isRolledBack(await holdsOf(tx, experiment, run.cohort)),
    save(evidence) {
      if (isNew) tx.put(runs, run);
      return saveEvidence(tx, stored, evidence, caller.name);
    },
  };
}

/** What every lifecycle mutation shares: finding the run, and storing what became of it. */
export function hearReport<Result>(
  call: Call,
  input: ReportInput,
  handle: (report: Report, tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const { ledger, caller } = call;
  requireRole(caller, 'WORKER');
  const sent = {
    target: parseTarget(caller, input.run),
    key: parseAttemptKey(input.attemptKey),
    times: input.times,
  };
  const prepare = (tx: Transaction, receivedAt: Instant): Promise<Report> =>
    prepareReport(tx, caller, sent, receivedAt);
  const stale = isStale(call, input.times);
  const apply = async (tx: Transaction, receivedAt: Instant): Promise<Result> => {
    if (stale && (await stale)) throw staleRequest();
    return handle(await prepare(tx, receivedAt), tx);
  };

  return suggestingNames(call, ledger.writeReport(apply, prepare));
}

/** Hears how an attempt ended. If its start was never heard of, this makes the attempt too. */
export const hearEnding = (
  call: Call,
  input: ReportInput,
  transition: (evidence: Evidence, ending: Ending, policy: Policy) => Evidence,
  onChange?: (tx: Transaction, run: Run) => Promise<void>,
): Promise<Run> =>
  hearReport(call, input, async (report, tx) => {
    const { key, evidence, policy, startedAt, receivedAt: recordedAt } = report;
    const attempt =
      attemptWithKey(evidence, key) ??
      nextAttempt(evidence, {
        key,
        startedAt,
        recordedAt,
        guarded: report.inExperiment,
        lease: policy.lease,
      });
    const finishedAt = report.finishedAt ?? recordedAt;

    const after = transition(evidence, { attempt, finishedAt, recordedAt }, policy);
    await report.save(after);
    if (after !== evidence) await onChange?.(tx, after.run);
    return after.run;
  });
