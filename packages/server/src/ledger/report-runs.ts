import { requireRole } from '../domain/access.ts';
import { MAX_PAGE, parseCount } from '../domain/limits.ts';
import { badInput, Refusal } from '../domain/refusal.ts';
import type { Run } from '../domain/run.ts';
import { completeRun, failRun, timeOutRun } from './end-run.ts';
import type { Call } from './ledger.ts';
import { type Lease, renewLease } from './renew-lease.ts';
import { skipRun } from './skip-run.ts';
import { startRun, type StartRunResult } from './start-run.ts';

type InputOf<Hear extends (call: Call, input: never) => unknown> = Parameters<Hear>[1] | null;

/** Has exactly one of its fields. */
export interface AnyReport {
  readonly start?: InputOf<typeof startRun>;
  readonly renew?: InputOf<typeof renewLease>;
  readonly complete?: InputOf<typeof completeRun>;
  readonly fail?: InputOf<typeof failRun>;
  readonly timeOut?: InputOf<typeof timeOutRun>;
  readonly skip?: InputOf<typeof skipRun>;
}

export interface ReportResult {
  readonly error?: Refusal;
  readonly run?: Run;
  readonly start?: StartRunResult;
  readonly lease?: Lease;
}

async function hear(call: Call, report: AnyReport): Promise<ReportResult> {
  if (report.start) {
    const start = await startRun(call, report.start);
    return { run: start.run, start };
  }
  if (report.renew) {
    const lease = await renewLease(call, report.renew);
    return { run: lease.run, lease };
  }
  if (report.complete) return { run: await completeRun(call, report.complete) };
  if (report.fail) return { run: await failRun(call, report.fail) };
  if (report.timeOut) return { run: await timeOutRun(call, report.timeOut) };
  if (report.skip) return { run: await skipRun(call, report.skip) };
  throw badInput('A report must have exactly one field.');
}

/** Trouble of the ledger's own is no verdict on a report. It fails the batch, to be sent again. */
function asResult(error: unknown): ReportResult {
  if (error instanceof Refusal && error.code !== 'UNAVAILABLE') return { error };
  throw error;
}

/** Hears each report as if it had come alone, in the order given. */
export function reportRuns(call: Call, reports: readonly AnyReport[]): Promise<ReportResult[]> {
  requireRole(call.caller, 'WORKER');
  parseCount('The number of reports', reports.length, 0, MAX_PAGE);
  call.ledger.admission.admitBatch(reports.length);
  return Promise.all(reports.map((report) => hear(call, report).catch(asResult)));
}
