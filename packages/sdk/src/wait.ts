import type { Runtime } from './runtime.ts';

/** Settles as the promise does, unless the signal aborts first: then it throws the reason. */
export async function unlessAborted<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Settles as the promise does, or to undefined when the time is up. It leaves no timer behind. */
export async function within<T>(
  runtime: Runtime,
  milliseconds: number,
  promise: Promise<T>,
): Promise<T | undefined> {
  let cancel: (() => void) | undefined;
  const timeUp = new Promise<undefined>((resolve) => {
    cancel = runtime.after(milliseconds, () => resolve(undefined));
  });
  try {
    return await Promise.race([promise, timeUp]);
  } finally {
    cancel?.();
  }
}

export async function sleep(
  runtime: Runtime,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<void> {
  let cancel: (() => void) | undefined;
  const timeUp = new Promise<void>((resolve) => {
    cancel = runtime.after(milliseconds, resolve);
  });
  try {
    await unlessAborted(timeUp, signal);
  } finally {
    cancel?.();
  }
}

/** A pause that doubles with each failure, jittered so that a fleet does not return as one. */
export function backoff(
  runtime: Runtime,
  failures: number,
  { first, longest }: { first: number; longest: number },
): number {
  return Math.min(first * 2 ** failures, longest) * (0.5 + runtime.random() / 2);
}
