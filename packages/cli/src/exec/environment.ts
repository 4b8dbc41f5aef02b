import type { RunHandle } from '@runledger/sdk';

type RunIdentity = Partial<Pick<RunHandle, 'id' | 'cohort' | 'window' | 'attempt' | 'fallback'>>;

/**
 * Unsets the variable of each unknown field, so that a nested command never inherits an outer run's
 * value.
 */
export const runEnvironment = (
  { id, cohort, window, attempt, fallback }: RunIdentity,
  countsFile?: string,
): NodeJS.ProcessEnv => ({
  ...process.env,
  RUNLEDGER_RUN_ID: id,
  RUNLEDGER_COHORT: cohort,
  RUNLEDGER_WINDOW: window,
  RUNLEDGER_ATTEMPT: attempt?.toString(),
  RUNLEDGER_FALLBACK: fallback ? '1' : undefined,
  RUNLEDGER_COUNTS_FILE: countsFile,
});
