import { isRefusal } from '../errors.ts';
import * as api from '../generated/graphql.ts';
import type { Connection } from './connect.ts';
import { errorFromResponse, unavailableError } from './map-errors.ts';
import { sendUndelayed } from './send-undelayed.ts';
import type { send, TryLimits } from './send.ts';

const MAX_BATCH_REPORTS = 1000;
/** Half of the ledger's request size limit. One report is a few kilobytes at most. */
const MAX_BATCH_BYTES = 512 * 1024;

export type ReportKind = keyof api.ReportInput;
export type ReportInputs = { [K in ReportKind]: NonNullable<api.ReportInput[K]> };
export type ReportResponses = Record<
  Exclude<ReportKind, 'start' | 'renew'>,
  api.ReceiptFragment
> & {
  start: api.StartRunMutation['startRun'];
  renew: api.RenewLeaseMutation['renewLease'];
};

/** A report to send, with the callbacks that receive its result. */
export interface PendingReport {
  kind: ReportKind;
  /** Called just before each request is sent, so that `sentAt` is accurate. */
  input(): ReportInputs[ReportKind];
  resolve(response: ReportResponses[ReportKind]): void;
  reject(error: unknown): void;
}

const SINGLE_MUTATIONS = {
  start: api.StartRunDocument,
  renew: api.RenewLeaseDocument,
  complete: api.CompleteRunDocument,
  fail: api.FailRunDocument,
  timeOut: api.TimeOutRunDocument,
  skip: api.SkipRunDocument,
  cancel: api.CancelStartDocument,
};

/**
 * Tries once to send each report, in as few requests as possible. It resolves or rejects every
 * report, and never rejects itself.
 */
export async function sendReports(
  connection: Connection,
  batch: readonly PendingReport[],
  limits: TryLimits,
): Promise<void> {
  const [first, second] = batch;
  if (!first) return;
  try {
    if (!second) first.resolve(await sendSingle(connection, first, limits));
    else if (!(await sendBatch(connection, batch, limits))) {
      const middle = batch.length >> 1;
      const halves = [batch.slice(0, middle), batch.slice(middle)];
      await Promise.all(halves.map((half) => sendReports(connection, half, limits)));
    }
  } catch (error) {
    for (const report of batch) report.reject(error);
  }
}

async function sendSingle(
  connection: Connection,
  report: PendingReport,
  limits: TryLimits,
): Promise<ReportResponses[ReportKind]> {
  const document = SINGLE_MUTATIONS[report.kind] as Parameters<typeof send<object, object>>[1];
  const data = await sendUndelayed(connection, document, () => ({ input: report.input() }), limits);
  const [response] = Object.values(data) as (ReportResponses[ReportKind] | null)[];
  if (!response) throw unavailableError(connection.endpoint(), 'no GraphQL answer');
  return response;
}

/**
 * Resolves to false if the batch must be split, because it is too large or an invalid report made
 * the whole request fail.
 */
async function sendBatch(
  connection: Connection,
  batch: readonly PendingReport[],
  limits: TryLimits,
): Promise<boolean> {
  if (batch.length > MAX_BATCH_REPORTS) return false;
  const variables = (): api.ReportRunsMutationVariables => ({
    reports: batch.map(
      (report) => ({ [report.kind]: report.input() }) as unknown as api.ReportInput,
    ),
  });

  const data = await sendUndelayed(connection, api.ReportRunsDocument, variables, {
    ...limits,
    maxBytes: MAX_BATCH_BYTES,
  }).catch((error: unknown) => {
    // GraphQL validates all the variables together, so one invalid report fails the whole batch.
    if (!isRefusal(error, 'BAD_USER_INPUT')) throw error;
  });
  if (!data) return false;

  const endpoint = connection.endpoint();
  const results = data.reportRuns;
  if (!Array.isArray(results)) throw unavailableError(endpoint, 'no GraphQL answer');
  for (const [index, report] of batch.entries()) {
    const { error, run, start, lease } = results[index] ?? {};
    if (run) report.resolve(start ? { ...start, run } : (lease ?? run));
    else {
      const errors = error && [{ message: error.message, extensions: error }];
      report.reject(errorFromResponse(endpoint, { status: 200, errors }, connection.runtime.now()));
    }
  }
  return true;
}
