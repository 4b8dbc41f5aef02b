const STEP = 250;

/**
 * Moves a test runner's fake clock on until the promise settles, and settles as it does. The clock
 * must cover `setTimeout` and `performance.now`, by which the SDK measures its patience.
 */
export async function fastForward<T>(
  promise: PromiseLike<T>,
  advance: (milliseconds: number) => PromiseLike<unknown>,
): Promise<T> {
  const state = { settled: false };
  const settle = (): boolean => (state.settled = true);
  promise.then(settle, settle);
  while (!state.settled) await advance(STEP);
  return promise;
}
