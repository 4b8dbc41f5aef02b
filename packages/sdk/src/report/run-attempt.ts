import { formatDuration } from '@runledger/duration';
import { RunTimeoutError } from '../errors.ts';
import { within } from '../wait.ts';
import type { Call } from './call.ts';
import { classifyError } from './classify-error.ts';
import { keepLease } from './keep-lease.ts';
import { openHandle } from './open-handle.ts';
import type { Work } from './options.ts';
import { recordOutcome, type Outcome } from './record-outcome.ts';
import type { Attempt } from './start-attempt.ts';

/** Work that has timed out is retried only if it stops this soon, so that two never overlap. */
const TIME_TO_STOP = 1000;

/** Nobody sees it. The default reason would cost a stack trace for each attempt. */
const OVER = new Error('The attempt is over.');

export interface Plan<T> {
  work: Work<T>;
  timeout: number;
  /** Which attempt of this call it is, from 1. */
  ordinal: number;
  /** Called once the work has succeeded, before that is reported. */
  onSuccess?: (() => void) | undefined;
}

/** `at` is monotonic. */
type Ending<T> = { value: T; at: number } | { error: unknown; at: number };

export type AttemptResult<T> = { value: T; recorded: boolean } | { error: unknown; retry: boolean };

/** Runs the work once, under its lease and its timeout, and records how it ended. */
export async function runAttempt<T>(
  call: Call,
  attempt: Attempt,
  { work, timeout, ordinal, onSuccess }: Plan<T>,
): Promise<AttemptResult<T>> {
  const { runtime, options } = call;
  const stop = new AbortController();
  const { run, success } = openHandle(call, () => attempt.number ?? ordinal, stop.signal);

  void keepLease(call, attempt, (why) => {
    if (stop.signal.aborted) return;
    call.warn(`${why} The work is told to stop.`);
    stop.abort(new DOMException(why, 'AbortError'));
  });

  runtime.running.add(run);
  const ending = Promise.resolve(run)
    .then(work)
    .then(
      (value): Ending<T> => ({ value, at: runtime.monotonic() }),
      (error: unknown): Ending<T> => ({ error, at: runtime.monotonic() }),
    )
    .finally(() => runtime.running.delete(run));

  const ended = await within(runtime, timeout, ending);
  attempt.over.abort(OVER);
  if (ended && 'value' in ended) {
    onSuccess?.();
    return {
      value: ended.value,
      recorded: await recordOutcome(call, attempt, success(), ended.at),
    };
  }

  const retriesLeft = ordinal <= (options.retries ?? 0) && !stop.signal.aborted;
  const mayRepeatUncertain = !call.guarded || Boolean(options.verify ?? options.idempotent);

  async function fail(error: unknown, at: number, mayRetry: boolean): Promise<AttemptResult<T>> {
    const { code, uncertain } = classifyError(error);
    const repeatable = !uncertain || mayRepeatUncertain;
    const ruling = call.judge?.(error, repeatable);
    const retry = mayRetry && repeatable && !ruling?.final;
    const outcome: Outcome = {
      state: uncertain ? 'UNCERTAIN' : 'FAILED',
      errorCode: ruling?.code ?? code,
      willRetry: retry || (ruling?.willRetry ?? (repeatable && options.willRetry === true)),
    };
    const recorded = await recordOutcome(call, attempt, outcome, at);
    // A guarded attempt whose end the ledger has not heard of still holds the run.
    return { error, retry: retry && (recorded || !call.guarded) };
  }

  if (ended) return fail(ended.error, ended.at, retriesLeft);

  const timedOutAt = runtime.monotonic();
  const error = new RunTimeoutError(
    `${run.id ?? options.job} did not finish within ${formatDuration(timeout)}.`,
  );
  stop.abort(error);
  void ending.then((late) => 'value' in late && recordOutcome(call, attempt, success(), late.at));

  const stopped =
    retriesLeft && mayRepeatUncertain && (await within(runtime, TIME_TO_STOP, ending));
  return fail(error, timedOutAt, typeof stopped === 'object' && 'error' in stopped);
}
