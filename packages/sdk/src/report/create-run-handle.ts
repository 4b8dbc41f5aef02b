import { addCounts } from './add-counts.ts';
import type { Attempt } from './attempt.ts';
import { isValidCode } from './classify-error.ts';
import type { Counts, RunHandle } from './options.ts';
import type { Outcome } from './record-outcome.ts';
import type { ReportCall } from './report-call.ts';

/**
 * Creates the handle that is passed to the work. `successOutcome` returns the outcome to report if
 * the work returns, which depends on its calls of `count` and `skip`.
 *
 * @param ordinal Stands in for the attempt's number until the ledger has assigned one.
 */
export function createRunHandle(
  call: ReportCall,
  attempt: Attempt,
  ordinal: number,
  signal: AbortSignal,
): { run: RunHandle; counts: () => Counts | undefined; successOutcome: () => Outcome } {
  let counts: Counts | undefined;
  let skip: { code: string; elsewhere: true | undefined } | undefined;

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
      get deadline() {
        return call.run?.deadline;
      },
      get attempt() {
        return attempt.number ?? ordinal;
      },
      fallback: attempt.fallback,
      signal,
      count(additions) {
        counts = addCounts(call, counts ?? {}, additions);
      },
      skip(code, options) {
        const elsewhere = options?.elsewhere ? true : undefined;
        skip = { code: isValidCode(code) ? code : 'SKIPPED', elsewhere };
        if (skip.code !== code) {
          call.warn(
            'A skip code must be 1 to 64 characters of A-Z a-z 0-9 _ . -. Sending SKIPPED instead.',
          );
        }
      },
    },
    counts: () => counts,
    successOutcome: () =>
      skip ? { state: 'SKIPPED', ...skip, counts } : { state: 'SUCCEEDED', counts },
  };
}
