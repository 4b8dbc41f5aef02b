import { addCounts } from './add-counts.ts';
import type { Call } from './call.ts';
import { isCode } from './classify-error.ts';
import type { Counts, RunHandle } from './options.ts';
import type { Outcome } from './record-outcome.ts';

/** Makes what the work is given, and the way to read back what it said of its success. */
export function openHandle(
  call: Call,
  attemptNumber: () => number,
  signal: AbortSignal,
): { run: RunHandle; success: () => Outcome } {
  let counts: Counts | undefined;
  let skipCode: string | undefined;

  return {
    run: {
      get id() {
        return call.run?.id;
      },
      get cohort() {
        return call.run?.cohort;
      },
      get window() {
        return call.run?.window;
      },
      get attempt() {
        return attemptNumber();
      },
      signal,
      count(more) {
        counts = addCounts(call, counts ?? {}, more);
      },
      skip(code) {
        skipCode = isCode(code) ? code : 'SKIPPED';
        if (skipCode !== code)
          call.warn('A code is 1 to 64 of A-Z a-z 0-9 _ . -, so SKIPPED is sent.');
      },
    },
    success: () =>
      skipCode ? { state: 'SKIPPED', code: skipCode } : { state: 'SUCCEEDED', counts },
  };
}
