import { requireRole } from '../../domain/access/access.ts';
import type { Run } from '../../domain/runs/run.ts';
import { MAX_PAGE_SIZE, parseCount } from '../../domain/shared/limits.ts';
import { badInput, Refusal } from '../../domain/shared/refusal.ts';
import type { CallerContext } from '../ledger.ts';
import { cancelStart, completeRun, failRun, timeOutRun } from './end-run.ts';
import { type Lease, renewLease } from './renew-lease.ts';
import { skipRun } from './skip-run.ts';
import { startRun, type StartRunResult } from './start-run.ts';

type InputOf<Handler extends (context: CallerContext, input: never) => unknown> =
  Parameters<Handler>[1] | null;

/** Exactly one field must be set. */
export interface AnyReport {
  readonly start?: InputOf<typeof startRun>;
  readonly renew?: InputOf<typeof renewLease>;
  readonly complete?: InputOf<typeof completeRun>;
  readonly fail?: InputOf<typeof failRun>;
  readonly timeOut?: InputOf<typeof timeOutRun>;
  readonly skip?: InputOf<typeof skipRun>;
  readonly cancel?: InputOf<typeof cancelStart>;
}

export interface ReportResult {
  readonly error?: Refusal;
  readonly run?: Run;
  readonly start?: StartRunResult;
  readonly lease?: Lease;
}

async function dispatch(context: CallerContext, report: AnyReport): Promise<ReportResult> {
  if (report.start) {
    const start = await startRun(context, report.start);
    return { run: start.run, start };
  }
  if (report.renew) {
    const lease = await renewLease(context, report.renew);
    return { run: lease.run, lease };
  }
  if (report.complete) return { run: await completeRun(context, report.complete) };
  if (report.fail) return { run: await failRun(context, report.fail) };
  if (report.timeOut) return { run: await timeOutRun(context, report.timeOut) };
  if (report.skip) return { run: await skipRun(context, report.skip) };
  if (report.cancel) return { run: await cancelStart(context, report.cancel) };
  throw badInput('A report must have exactly one field.');
}

/**
 * Turns a refusal into that report's result. A failure of the ledger itself says nothing about the
 * report, so it fails the whole batch, which the client then sends again.
 */
function toErrorResult(error: unknown): ReportResult {
  if (error instanceof Refusal && error.code !== 'UNAVAILABLE') return { error };
  throw error;
}

/** Handles each report as if it had been sent alone, in the order given. */
export function reportRuns(
  context: CallerContext,
  reports: readonly AnyReport[],
): Promise<ReportResult[]> {
  requireRole(context.caller, 'WORKER');
  parseCount('The number of reports', reports.length, 0, MAX_PAGE_SIZE);
  return context.ledger.admission.withBatch(context.caller, reports.length, () =>
    Promise.all(reports.map((report) => dispatch(context, report).catch(toErrorResult))),
  );
}
