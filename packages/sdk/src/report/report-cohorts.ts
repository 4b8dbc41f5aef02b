import { ExpectWindowDocument } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { Call } from './call.ts';
import { classifyError } from './classify-error.ts';
import type { GuardedRunHandle, ReportOptions, ReportResult, Work } from './options.ts';
import { readDefinition } from './read-definition.ts';
import { readTimeout, requireWork, runCall } from './report.ts';

export interface CohortsOptions extends Omit<ReportOptions, 'cohort' | 'once'> {
  /** How many cohorts' work runs at a time. Default: 8. */
  concurrency?: number | undefined;
}

/** `failed` carries what `report` would have thrown. */
export type CohortResult<T> = { cohort: string } & (
  ReportResult<T> | { status: 'failed'; error: unknown }
);

/** Pins one window, then runs each of its cohorts as a guarded call of its own. */
export async function reportCohorts<T>(
  connection: Connection,
  job: string | CohortsOptions,
  work: Work<T, GuardedRunHandle>,
): Promise<CohortResult<T>[]> {
  const { concurrency = 8, ...given }: CohortsOptions = typeof job === 'string' ? { job } : job;
  const options = { ...given, once: true };
  if (!(concurrency >= 1)) throw new RangeError('concurrency must be 1 or more.');
  requireWork(work);

  const announcement = new Call(connection, options, readDefinition(options, connection.runtime));
  const timeout = readTimeout(announcement);
  const { expectWindow } = await announcement.deliver(ExpectWindowDocument, () => ({
    job: options.job,
    window: options.window,
    revision: options.revision,
    snapshot: options.snapshot,
  }));

  async function runCohort(cohort: string, onSuccess: () => void): Promise<CohortResult<T>> {
    const call = new Call(connection, { ...options, cohort, window: expectWindow.at, timeout });
    try {
      return { cohort, ...(await runCall(call, work as Work<T>, onSuccess)) };
    } catch (error) {
      call.warn(`The cohort ${cohort} failed (${classifyError(error).code}).`);
      return { cohort, status: 'failed', error };
    }
  }

  // A lane goes on as soon as its work has succeeded, so that outcome and next start share a batch.
  // No cohort is started ahead of its turn: a crash would leave it UNCERTAIN though it never ran.
  const results: Promise<CohortResult<T>>[] = [];
  const waiting = expectWindow.cohorts.values();
  const lanes = Array.from(
    { length: Math.min(concurrency, expectWindow.cohorts.length) },
    async () => {
      for (const cohort of waiting) {
        await new Promise<void>((goOn) => results.push(runCohort(cohort, goOn).finally(goOn)));
      }
    },
  );
  await Promise.all(lanes);
  return Promise.all(results);
}
