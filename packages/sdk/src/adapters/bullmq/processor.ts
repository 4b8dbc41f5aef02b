import { DelayedError, UnrecoverableError, type Job } from 'bullmq';
import { checkOptions, type AcceptedOptions } from '../../definition/check-options.ts';
import { ALL_OPTIONS } from '../../definition/known-options.ts';
import { readDefinition } from '../../definition/read-definition.ts';
import { warnOnce } from '../../definition/warn-once.ts';
import { isRefusal, messageOf } from '../../errors.ts';
import type { JobInput } from '../../generated/graphql.ts';
import { requireValidFallback } from '../../report/fallback.ts';
import type { GuardedRunHandle, ReportOptions, RunHandle } from '../../report/options.ts';
import { ReportCall } from '../../report/report-call.ts';
import { requireWork, runCall } from '../../report/report.ts';
import { systemRuntime } from '../../runtime.ts';
import { connect, type Connection } from '../../transport/connect.ts';
import { findPendingDefinition } from '../define-in-background.ts';
import type { AdapterOptions } from '../options.ts';
import { graceOf, noteQueueOfJob } from './known-schedulers.ts';
import { retryPolicyFor } from './retry-policy.ts';
import { scheduledInstantOf } from './scheduled-instant.ts';

const REQUEUE_DELAY_MS = 1000;
/**
 * A scheduler's first job can reach a worker before its definition reaches the ledger. For this
 * long, that job is requeued if the ledger refuses its guarded start.
 */
const DEFINITION_WAIT_MS = 5000;
/**
 * A job that starts more than this before its instant is treated as promoted. A smaller difference
 * may be another worker's fast clock, and the ledger accepts a window this long before it opens.
 */
const MAX_CLOCK_SKEW_MS = 5 * 60_000;

const ACCEPTED_BY_PROCESSOR: AcceptedOptions = { names: ALL_OPTIONS };

type Args<QueueJob> = [job: QueueJob, token?: string, signal?: AbortSignal];

/** Options for every job of a queue. Each job is reported under the id of its job scheduler. */
export type ProcessorOptions<QueueJob = Job, FallbackResult = never> = Omit<
  AdapterOptions<Args<QueueJob>, FallbackResult>,
  'job'
>;

/** Options for one job of a queue. */
export interface JobOptions<QueueJob = Job, FallbackResult = never>
  extends ProcessorOptions<QueueJob, FallbackResult>, Pick<ReportOptions, 'window'> {
  /**
   * The job's name in the ledger. Default: the id of the job scheduler that created the queue job.
   * With neither, the work runs but is not reported.
   */
  job?: string | undefined;
}

/**
 * Creates a processor for a BullMQ `Worker`. It reports each scheduled job for the instant that the
 * job was scheduled for.
 */
export function processor<QueueJob extends Job = Job, Result = unknown, FallbackResult = Result>(
  options:
    | ProcessorOptions<QueueJob, FallbackResult>
    | ((job: QueueJob) => JobOptions<QueueJob, FallbackResult>),
  work: (run: RunHandle, ...args: Args<QueueJob>) => Result | PromiseLike<Result>,
): (...args: Args<QueueJob>) => Promise<Result | FallbackResult | undefined> {
  requireWork(work, typeof options === 'function' ? {} : options);

  return async (job, token, signal) => {
    const jobOptions: JobOptions<QueueJob, FallbackResult> =
      typeof options === 'function' ? options(job) : options;
    requireValidFallback(jobOptions);
    const name = jobOptions.job ?? job.repeatJobKey;
    if (name === undefined) return work(createUnreportedHandle(job, signal), job, token, signal);

    const connection = connect(jobOptions, systemRuntime);
    const { fallback } = jobOptions;
    const reportOptions = {
      ...jobOptions,
      fallback: fallback && ((run: GuardedRunHandle): unknown => fallback(run, job, token, signal)),
      job: name,
      window: jobOptions.window ?? windowOf(job, connection),
    };
    checkOptions(reportOptions, connection.warn, ACCEPTED_BY_PROCESSOR);
    if ((jobOptions.job ?? jobOptions.cohort) === undefined) {
      noteQueueOfJob(connection, name, job.queueQualifiedName);
    }
    const definition = definitionOf(reportOptions, connection);
    // The scheduler's grace sets how long a guarded start waits. It is no part of the definition.
    const grace = jobOptions.grace ?? (await graceOf(job));
    const call = new ReportCall(connection, { ...reportOptions, grace }, definition);
    call.retryPolicy = retryPolicyFor(job, jobOptions.willRetry);
    call.waitForLiveHolder = false; // The queue offers the job again.

    async function requeue(): Promise<never> {
      await job.moveToDelayed(Date.now() + REQUEUE_DELAY_MS, token);
      throw new DelayedError();
    }

    const result = await runCall(call, (run) => work(run, job, token, signal)).catch(
      (error: unknown) => {
        const definitionMayBePending = call.guarded && !call.run && isRecentFirstJob(job);
        if (definitionMayBePending && isRefusal(error, 'NOT_FOUND', 'BAD_USER_INPUT')) {
          return requeue();
        }
        throw error;
      },
    );
    switch (result.status) {
      case 'completed':
        // The ledger's answer never changes the result of plain work.
        if (result.incomplete && call.guarded) throw incompleteError(name);
        return result.value;
      case 'fallback':
        return result.value as FallbackResult;
      case 'already-succeeded':
      case 'fallback-committed':
        return undefined;
      // The worker that holds the run may still fail, and then only this job can complete the run.
      case 'held':
        return requeue();
      // Completing the job would tell the queue's listeners that the work was done.
      case 'halted':
        throw new UnrecoverableError(`${name} did not run, because its cohort is rolled back.`);
      case 'incomplete':
        throw incompleteError(name);
    }
  };
}

/** The work has committed, so the ledger would refuse a retry. */
const incompleteError = (name: string): Error =>
  new UnrecoverableError(
    `${name} is incomplete: its work committed with counts below \`atLeast\`.`,
  );

function definitionOf(options: ReportOptions, connection: Connection): JobInput | undefined {
  try {
    return findPendingDefinition(options)?.input ?? readDefinition(options, connection.runtime);
  } catch (error) {
    const message = `${options.job}: The inline definition was not applied. ${messageOf(error)}`;
    warnOnce(connection.warn, message);
    return undefined;
  }
}

/** Returns undefined for a job that runs on demand and not at a scheduled time. */
function windowOf(job: Job, connection: Connection): Date | undefined {
  const instant = scheduledInstantOf(job);
  if (instant === undefined) return undefined;

  const { pattern, count } = repeatOf(job);
  const ranImmediately = pattern !== undefined && count === 1 && instant <= job.timestamp;
  if (ranImmediately) return undefined;

  const window = new Date(instant);
  if (instant - Date.now() <= MAX_CLOCK_SKEW_MS) return window;
  connection.warn(
    `${String(job.repeatJobKey)}: The job for ${window.toISOString()} was promoted. ` +
      'BullMQ will not create a replacement, so that window may be missed.',
  );
  return undefined;
}

const repeatOf = (job: Job): { pattern?: string; count?: number } =>
  (job.opts as { repeat?: object }).repeat ?? {};

const isRecentFirstJob = (job: Job): boolean =>
  repeatOf(job).count === 1 && Date.now() - job.timestamp < DEFINITION_WAIT_MS;

const createUnreportedHandle = (job: Job, signal = new AbortController().signal): RunHandle => ({
  ...{ id: undefined, cohort: undefined, window: undefined, deadline: undefined },
  attempt: job.attemptsMade + 1,
  fallback: false,
  signal,
  count: () => undefined,
  skip: () => undefined,
});
