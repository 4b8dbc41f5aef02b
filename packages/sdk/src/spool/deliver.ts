import { isRefusal, LedgerRefusedError } from '../errors.ts';
import type { ReceiptFragment } from '../generated/graphql.ts';
import { sendReport } from '../transport/batcher.ts';
import type { Connection } from '../transport/connect.ts';
import { isRetryable } from '../transport/retry.ts';
import type { TryLimits } from '../transport/send.ts';
import type { Result, StampedReport } from './queued-report.ts';

/**
 * A refusal may be temporary, as when the job is not defined yet or a clock is wrong. So a success
 * is dropped only if the ledger refuses it when it is this old.
 */
const REFUSED_SUCCESS_LIFETIME_MS = 7 * 86_400_000;

/**
 * What to leave out of an outcome that is refused as invalid, in the order in which it is tried.
 * Counts are kept for as long as possible, because a success without them may fall below `atLeast`.
 */
const OPTIONAL_FIELDS = [
  ['revision'],
  ['snapshot'],
  ['revision', 'snapshot'],
  ['counts'],
  ['revision', 'snapshot', 'counts'],
];

const ageOf = ({ runtime }: Connection, { stampedAt }: StampedReport): number =>
  Math.round(runtime.monotonic() - stampedAt);

/** Moves `sentAt` to the present, as it would read on the wall clock that stamped the report. */
function inputOf(connection: Connection, report: StampedReport): StampedReport['input'] {
  const { input } = report;
  if (!input.times) return input;
  const sentAt = new Date(new Date(input.times.sentAt).getTime() + ageOf(connection, report));
  return { ...input, times: { ...input.times, sentAt } };
}

/**
 * Tries once to send the newest undelivered definition of each job. Resolves to the error of each
 * job whose reports are to be tried without it.
 */
export async function sendDefinitions(
  connection: Connection,
  reports: readonly StampedReport[],
  limits: TryLimits,
): Promise<Map<string, unknown>> {
  const withDefinition = reports.filter(({ definition }) => definition);
  const newest = new Map(withDefinition.map((report) => [report.input.run.job, report]));
  const errors = [...newest].map(async ([job, report]): Promise<[string, unknown]> => {
    const { sentAt = 0, startedAt, firstStartedAt } = inputOf(connection, report).times ?? {};
    const ageMs = +new Date(sentAt) - +new Date(firstStartedAt ?? startedAt ?? sentAt);
    return [job, await report.definition?.send(connection, limits, ageMs)];
  });
  const result = new Map(await Promise.all(errors));
  for (const report of withDefinition) {
    report.definition = newest.get(report.input.run.job)?.definition;
  }
  return result;
}

async function sendValidFields(
  connection: Connection,
  report: StampedReport,
  limits: TryLimits,
): Promise<ReceiptFragment> {
  const sendWithout = (fields: string[]): Promise<ReceiptFragment> => {
    const omitted = Object.fromEntries(fields.map((field) => [field, undefined]));
    const input = (): StampedReport['input'] => ({ ...inputOf(connection, report), ...omitted });
    return sendReport(connection, report.kind, input, limits);
  };
  const ifInvalid = (error: unknown): LedgerRefusedError => {
    if (isRefusal(error, 'BAD_USER_INPUT')) return error;
    throw error;
  };

  const answer = await sendWithout([]).catch(ifInvalid);
  if (!(answer instanceof LedgerRefusedError)) return answer;
  const isSet = (field: string): boolean => Reflect.get(report.input, field) != null;
  const choices = new Set(OPTIONAL_FIELDS.map((fields) => fields.filter(isSet).join(' and ')));
  for (const choice of [...choices].filter(Boolean)) {
    const receipt = await sendWithout(choice.split(' and ')).catch(ifInvalid);
    if (receipt instanceof LedgerRefusedError) continue;
    connection.warn(
      `${receipt.id}: The outcome was recorded without its ${choice}. ${answer.message}`,
    );
    return receipt;
  }
  throw answer;
}

/**
 * Tries once to send a report, and throws if the ledger is unavailable. A report that arrives twice
 * counts once, so processes that share a folder need no locks.
 *
 * @param definitionError Thrown in place of a refusal, which the missing definition may have caused.
 */
export async function deliver(
  connection: Connection,
  report: StampedReport,
  limits: TryLimits,
  definitionError: unknown,
): Promise<Result> {
  try {
    return { status: 'sent', receipt: await sendValidFields(connection, report, limits) };
  } catch (error) {
    if (isRetryable(error) || !(error instanceof LedgerRefusedError)) throw error;
    if (definitionError instanceof Error) throw definitionError;
    const mayBeAcceptedLater =
      !isRefusal(error, 'BAD_USER_INPUT', 'NOT_FOUND', 'CONFLICT') ||
      report.definition?.state === 'unauthorised' ||
      (report.kind === 'complete' && ageOf(connection, report) < REFUSED_SUCCESS_LIFETIME_MS);
    return { status: mayBeAcceptedLater ? 'left' : 'dropped', error };
  }
}
