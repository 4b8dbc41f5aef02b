import { parseDuration } from '@runledger/duration';
import { messageOf, RunUncertainError } from '../errors.ts';
import { courierOf } from '../spool/courier.ts';
import type { Connection } from '../transport/connect.ts';
import { backoff, sleep } from '../wait.ts';
import { Call } from './call.ts';
import type { Declined, ReportOptions, ReportResult, Work } from './options.ts';
import { readDefinition } from './read-definition.ts';
import { runAttempt } from './run-attempt.ts';
import { startAttempt } from './start-attempt.ts';

const PAUSES_BETWEEN_ATTEMPTS = { first: 1000, longest: 30_000 };

const WHY_NOT: Record<Declined, string> = {
  'already-succeeded': 'It was done already',
  held: 'Another worker took it',
  halted: 'Its cohort is rolled back',
};

export async function report<T>(
  connection: Connection,
  job: string | ReportOptions,
  work: Work<T>,
): Promise<ReportResult<T>> {
  const options = typeof job === 'string' ? { job } : { ...job };
  requireWork(work);
  return runCall(new Call(connection, options, readDefinition(options, connection.runtime)), work);
}

/** Runs a call. Meanwhile it sends what other jobs have kept, since the process may end with it. */
export async function runCall<T>(
  call: Call,
  work: Work<T>,
  onSuccess?: () => void,
): Promise<ReportResult<T>> {
  const { connection, options } = call;
  const sendKept = async (): Promise<void> =>
    courierOf(connection).sendBeside(connection, options.job);
  // Bad settings are for the call to tell of.
  const errand = sendKept().catch(() => undefined);
  try {
    return await makeAttempts(call, work, onSuccess);
  } finally {
    await errand;
  }
}

/** Goes on until one succeeds, the ledger declines, or no more are allowed. */
async function makeAttempts<T>(
  call: Call,
  work: Work<T>,
  onSuccess?: () => void,
): Promise<ReportResult<T>> {
  const timeout = readTimeout(call);
  let attempt = await startAttempt(call);

  for (let ordinal = 1; typeof attempt !== 'string'; ordinal++) {
    const result = await runAttempt(call, attempt, { work, timeout, ordinal, onSuccess });
    if ('value' in result) return { status: 'completed', ...result };
    if (!result.retry) throw result.error;

    await sleep(call.runtime, backoff(call.runtime, ordinal - 1, PAUSES_BETWEEN_ATTEMPTS));
    attempt = await startAttempt(call).catch((error: unknown) => {
      if (error instanceof RunUncertainError) throw error;
      call.warn(`Its retry could not start. ${messageOf(error)}`);
      throw result.error;
    });
  }

  call.warn(`${WHY_NOT[attempt]}, so the work was not started.`);
  return { status: attempt };
}

/** Checked before anything is sent: the TypeError would otherwise be recorded as a failed run. */
export function requireWork(work: unknown): void {
  if (typeof work !== 'function') {
    throw new TypeError('The work must be a function, as in report(job, () => doWork()).');
  }
}

/** In milliseconds. A bad one is thrown, unless that would stop plain work. */
export function readTimeout(call: Call): number {
  const { timeout } = call.options;
  try {
    const length = typeof timeout === 'string' ? parseDuration(timeout) : (timeout ?? Infinity);
    if (length > 0) return length;
    throw new RangeError(`A timeout must be above zero, not ${String(timeout)}.`);
  } catch (error) {
    if (call.guarded) throw error;
    call.warn(`The work runs with no timeout. ${messageOf(error)}`);
    return Infinity;
  }
}
