import { ExpectWindowDocument } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { Call } from './call.ts';
import { classifyError } from './classify-error.ts';
import type { GuardedRunHandle, ReportOptions, ReportResult, Verify, Work } from './options.ts';
import { Pace } from './pace.ts';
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

  const pace = new Pace(connection.runtime, concurrency);
  const look = options.verify;
  const verify: Verify | undefined = look && ((run) => pace.inTurn(() => look(run)));

  async function runCohort(cohort: string): Promise<CohortResult<T>> {
    const call = new Call(connection, {
      ...options,
      cohort,
      window: expectWindow.at,
      timeout,
      verify,
    });
    try {
      return { cohort, ...(await runCall(call, work as Work<T>, pace)) };
    } catch (error) {
      call.warn(`The cohort ${cohort} failed (${classifyError(error).code}).`);
      return { cohort, status: 'failed', error };
    }
  }

  const results: Promise<CohortResult<T>>[] = [];
  let open = 0;
  let wake: (() => void) | undefined;
  for (const cohort of expectWindow.cohorts) {
    while (open >= pace.mostOpen) await new Promise<void>((resolve) => (wake = resolve));
    open++;
    results.push(
      runCohort(cohort).finally(() => {
        open--;
        wake?.();
      }),
    );
  }
  return Promise.all(results);
}
