import { isRefusal } from '../errors.ts';
import * as api from '../generated/graphql.ts';
import type { Connection } from './connect.ts';
import { explainAnswer, unavailable } from './explain-failure.ts';
import { send, type TryLimits } from './send.ts';
import { toJson } from './to-json.ts';

const MOST_REPORTS = 1000;
/** Half of what the ledger takes. One report is a few kilobytes at most. */
const MOST_BYTES = 512 * 1024;

export type Kind = keyof api.ReportInput;
export type Inputs = { [K in Kind]: NonNullable<api.ReportInput[K]> };
export type Answers = Record<Exclude<Kind, 'start' | 'renew'>, api.ReceiptFragment> & {
  start: api.StartRunMutation['startRun'];
  renew: api.RenewLeaseMutation['renewLease'];
};

/** A report, and whoever waits for its answer. */
export interface Parcel {
  kind: Kind;
  /** Called as each request leaves, so that its `sentAt` is true. */
  input(): Inputs[Kind];
  resolve(answer: Answers[Kind]): void;
  reject(error: unknown): void;
}

const ALONE = {
  start: api.StartRunDocument,
  renew: api.RenewLeaseDocument,
  complete: api.CompleteRunDocument,
  fail: api.FailRunDocument,
  timeOut: api.TimeOutRunDocument,
  skip: api.SkipRunDocument,
};

/** One try for each report, in as few requests as will do. It settles every parcel, and never rejects. */
export async function sendReports(
  connection: Connection,
  parcels: readonly Parcel[],
  limits: TryLimits,
): Promise<void> {
  const [first, second] = parcels;
  if (!first) return;
  try {
    if (!second) first.resolve(await sendAlone(connection, first, limits));
    else if (!(await sendTogether(connection, parcels, limits))) {
      const middle = parcels.length >> 1;
      const halves = [parcels.slice(0, middle), parcels.slice(middle)];
      await Promise.all(halves.map((half) => sendReports(connection, half, limits)));
    }
  } catch (error) {
    for (const parcel of parcels) parcel.reject(error);
  }
}

async function sendAlone(
  connection: Connection,
  parcel: Parcel,
  limits: TryLimits,
): Promise<Answers[Kind]> {
  const document = ALONE[parcel.kind] as Parameters<typeof send<object, object>>[1];
  const data = await send(connection, document, { input: parcel.input() }, limits);
  const [answer] = Object.values(data) as (Answers[Kind] | null)[];
  if (!answer) throw unavailable(connection.endpoint(), 'no GraphQL answer');
  return answer;
}

/** False if they must be split: there are too many, or one of them spoils the whole request. */
async function sendTogether(
  connection: Connection,
  parcels: readonly Parcel[],
  limits: TryLimits,
): Promise<boolean> {
  if (parcels.length > MOST_REPORTS) return false;
  const reports = parcels.map(
    (parcel) => ({ [parcel.kind]: parcel.input() }) as unknown as api.ReportInput,
  );
  if (!fits(reports)) return false;

  const data = await send(connection, api.ReportRunsDocument, { reports }, limits).catch(
    (error: unknown) => {
      // GraphQL checks the variables as a whole, before the ledger sees any one of them.
      if (!isRefusal(error, 'BAD_USER_INPUT')) throw error;
    },
  );
  if (!data) return false;

  const endpoint = connection.endpoint();
  const results = data.reportRuns;
  if (!Array.isArray(results)) throw unavailable(endpoint, 'no GraphQL answer');
  for (const [index, parcel] of parcels.entries()) {
    const { error, run, start, lease } = results[index] ?? {};
    if (run) parcel.resolve(start ? { ...start, run } : (lease ?? run));
    else {
      const errors = error && [{ message: error.message, extensions: error }];
      parcel.reject(explainAnswer(endpoint, { status: 200, errors }, connection.runtime.now()));
    }
  }
  return true;
}

function fits(reports: api.ReportInput[]): boolean {
  try {
    return Buffer.byteLength(toJson(reports)) <= MOST_BYTES;
  } catch {
    return false;
  }
}
