import { type Clock, systemClock } from '../clock.ts';
import { labelOf, limitRetryAfter, toStorableLine } from '../safe-error.ts';
import { type NamedTarget, type TargetContext, TargetError } from './target.ts';

/** Shorter than the ledger's lease on a target, so that two watchdogs never write at once. */
export const TARGET_TIMEOUT_MS = 20_000;

const TIMED_OUT = 'No answer in time.';

export interface CallOptions {
  readonly name: string;
  readonly clock: Clock;
  readonly fetch: typeof fetch;
  /** The monotonic time at which to give up. */
  readonly deadline: number;
  readonly signal?: AbortSignal;
}

function sanitiseError(error: unknown): TargetError {
  if (!(error instanceof TargetError))
    return new TargetError(`The target threw ${labelOf(error)}.`);
  return new TargetError(toStorableLine(error.message) || 'The target failed.', {
    retryAfter: limitRetryAfter(error.retryAfter),
  });
}

/**
 * Runs some calls to a target, and resolves to the error if they failed. It times out even if the
 * target ignores its signal.
 *
 * @param work Must call `requireTime` before a write. After a stall, the timer may not have fired.
 */
export async function callTarget(
  { name, clock, fetch, deadline, signal: stop }: CallOptions,
  work: (context: TargetContext, requireTime: () => void) => Promise<unknown>,
): Promise<TargetError | undefined> {
  const controller = new AbortController();
  const { signal } = controller;
  const abort = (): void => controller.abort();
  const requireTime = (): void => {
    if (signal.aborted || clock.monotonic() >= deadline) throw new TargetError(TIMED_OUT);
  };
  const context: TargetContext = {
    name,
    signal,
    async fetch(input, init) {
      requireTime();
      const signals = init?.signal ? [signal, init.signal] : [signal];
      return fetch(input, { ...init, signal: AbortSignal.any(signals) });
    },
  };

  stop?.addEventListener('abort', abort);
  try {
    return await Promise.race([
      work(context, requireTime).then(() => undefined),
      clock.sleep(deadline - clock.monotonic(), signal).then(() => new TargetError(TIMED_OUT)),
    ]);
  } catch (error) {
    return sanitiseError(error);
  } finally {
    stop?.removeEventListener('abort', abort);
    abort();
  }
}

/** Checks access without the ledger and without changing a flag. Resolves to the error, if any. */
export const checkTarget = ({ name, target }: NamedTarget): Promise<TargetError | undefined> =>
  callTarget(
    { name, clock: systemClock, fetch, deadline: systemClock.monotonic() + TARGET_TIMEOUT_MS },
    async (context) => {
      if (target.check) await target.check(context);
      else if (target.read) await target.read(context);
      else throw new TargetError('The target has neither check nor read.');
    },
  );
