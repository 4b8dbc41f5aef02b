import { currentRevisionOf } from '../../domain/jobs/job.ts';
import { findBlockingRun } from '../../domain/planning/overlap.ts';
import type { Attempt } from '../../domain/runs/attempt.ts';
import { attemptWithKey } from '../../domain/runs/evidence.ts';
import { lapseLeases } from '../../domain/runs/lease.ts';
import type { Run } from '../../domain/runs/run.ts';
import {
  reasonToRefuse,
  type StartRequest,
  start,
  type StartStatus,
} from '../../domain/runs/start.ts';
import { optionalReference } from '../../domain/shared/limits.ts';
import { Refusal } from '../../domain/shared/refusal.ts';
import { describeStandstill } from '../../domain/status/standstill.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import type { CallerContext } from '../ledger.ts';
import { plannerOf } from '../planning/choose-planner.ts';
import { runEventFields } from './evidence.ts';
import { handleReport, type Report, type ReportInput } from './handle-report.ts';
import { runByWorkerClock } from './run-by-worker-clock.ts';
import { saveEvidence } from './save-evidence.ts';

export interface StartRunInput extends ReportInput {
  readonly revision?: string | null;
  readonly snapshot?: string | null;
  readonly idempotent?: boolean | null;
  readonly plain?: boolean | null;
}

export interface StartRunResult {
  readonly status: StartStatus;
  readonly run: Run;
  /** The caller's own attempt, if it may go ahead. */
  readonly attempt: Attempt | undefined;
}

/** Refuses a guarded start if the same work is in progress in another run, and returns that run. */
async function refuseIfOverlapping(
  tx: Transaction,
  { evidence: own, key, receivedAt }: Report,
  request: StartRequest,
  actor: string,
): Promise<{ status: StartStatus; run: Run } | undefined> {
  if (!request.guarded || attemptWithKey(own, key) || reasonToRefuse(own, request))
    return undefined;
  const others = await (await plannerOf(tx, own.run.job)).overlappingRuns(tx, own.run);
  const blocking = findBlockingRun(others, request.idempotent, receivedAt);
  if (!blocking) return undefined;

  const lapsed = lapseLeases(blocking.evidence, receivedAt);
  const refused = {
    ...lapsed,
    run: { ...lapsed.run, refusedStarts: lapsed.run.refusedStarts + 1 },
  };
  return {
    status: blocking.status,
    run: await saveEvidence(tx, blocking.evidence, refused, actor),
  };
}

/** While the ledger's clock is ahead, a start must not repeat the work of its true window. */
async function refuseIfDoneInTrueWindow(
  tx: Transaction,
  { evidence: own, key, receivedAt }: Report,
  request: StartRequest,
  { run, times }: StartRunInput,
): Promise<{ status: StartStatus; run: Run } | undefined> {
  if (!request.guarded || request.rolledBack || !times || run.window != null) return undefined;
  if (attemptWithKey(own, key)) return undefined;
  const other = await runByWorkerClock(tx, own.run, times, receivedAt);
  const status = other && other.run.id !== own.run.id && reasonToRefuse(other, request);
  return status ? { status, run: other.run } : undefined;
}

async function refusalOf(
  tx: Transaction,
  { status, run }: { status: StartStatus; run: Run },
  actor: string,
): Promise<StartRunResult> {
  tx.emit({ type: 'START_REFUSED', ...(await runEventFields(tx, run)), actor, reason: status });
  return { status, run, attempt: undefined };
}

export function startRun(context: CallerContext, input: StartRunInput): Promise<StartRunResult> {
  const revision = optionalReference('revision', input.revision);
  const snapshot = optionalReference('snapshot', input.snapshot);

  return handleReport(context, input, async (report, tx) => {
    const { key, rolledBack } = report;
    const job = await tx.require(jobs, { name: report.evidence.run.job });
    const request = {
      ...{ key, rolledBack, revision, snapshot },
      guarded: report.inExperiment || !input.plain,
      idempotent: input.idempotent ?? false,
      startedAt: report.startedAt ?? report.receivedAt,
      hasTimes: input.times != null,
      opensRun: report.isNew && report.evidence.run.early,
      currentRevision: currentRevisionOf(job, await tx.jobVersion(job.name, job.version)),
    };
    const actor = context.caller.name;
    const overlap =
      (await refuseIfOverlapping(tx, report, request, actor)) ??
      (await refuseIfDoneInTrueWindow(tx, report, request, input));
    if (overlap) return refusalOf(tx, overlap, actor);

    const { status, evidence } = start(report.evidence, request, tx.now);
    if (status === 'ALREADY_SUCCEEDED' && !input.plain && input.run.window == null) {
      // No window opens while the ledger's time has stopped, so the success may be of earlier work.
      const timeStoppedMessage = describeStandstill(tx.now - tx.clock);
      if (timeStoppedMessage) throw new Refusal('UNAVAILABLE', timeStoppedMessage);
    }
    const run = await report.save(evidence);
    if (status === 'STARTED') return { status, run, attempt: attemptWithKey(evidence, key) };
    return refusalOf(tx, { status, run }, actor);
  });
}
