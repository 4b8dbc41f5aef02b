import { DelayedError, UnrecoverableError, type Job } from 'bullmq';
import { isRefusal } from '../../errors.ts';
import { Call } from '../../report/call.ts';
import type { ReportOptions, RunHandle } from '../../report/options.ts';
import { readDefinition } from '../../report/read-definition.ts';
import { requireWork, runCall } from '../../report/report.ts';
import { systemRuntime } from '../../runtime.ts';
import { connect, type Connection } from '../../transport/connect.ts';
import { undeliveredDefinition } from '../define-early.ts';
import type { AdapterOptions } from '../options.ts';
import { instantOf } from './instant-of.ts';
import { judgeFor } from './judge-error.ts';

const LOOK_AGAIN = 1000;
/** A scheduler's first job can reach a worker before its definition reaches the ledger. */
const TIME_TO_DEFINE = 5000;
/** A job that starts earlier than this was promoted. Less is put down to the workers' clocks. */
const EARLY = 1000;

/** For every job of a queue. Each is reported under the id of the scheduler that made it. */
export type ProcessorOptions = Omit<AdapterOptions, 'job'>;

/** For one job of a queue. */
export interface JobOptions extends ProcessorOptions, Pick<ReportOptions, 'window'> {
  /** Default: the id of the scheduler that made it. With neither, it is not reported. */
  job?: string | undefined;
}

/** A processor for a Worker, which reports each scheduled job for the instant it was made for. */
export function processor<QueueJob extends Job = Job, Result = unknown>(
  options: ProcessorOptions | ((job: QueueJob) => JobOptions),
  work: (
    run: RunHandle,
    job: QueueJob,
    token?: string,
    signal?: AbortSignal,
  ) => Result | PromiseLike<Result>,
): (job: QueueJob, token?: string, signal?: AbortSignal) => Promise<Result | undefined> {
  requireWork(work);

  return async (job, token, signal) => {
    const given: JobOptions = typeof options === 'function' ? options(job) : options;
    const name = given.job ?? job.repeatJobKey;
    if (name === undefined) return work(unreported(job, signal), job, token, signal);

    const connection = connect(given, systemRuntime);
    const named = { ...given, job: name, window: given.window ?? windowOf(job, connection) };
    const definition = undeliveredDefinition(named)?.input ?? readDefinition(named, systemRuntime);
    const call = new Call(connection, named, definition);
    call.judge = judgeFor(job, given.willRetry);

    async function comeBackLater(): Promise<never> {
      await job.moveToDelayed(Date.now() + LOOK_AGAIN, token);
      throw new DelayedError();
    }

    const result = await runCall(call, (run) => work(run, job, token, signal)).catch(
      (error: unknown) => {
        const unknownYet = call.guarded && !call.run && isFresh(job);
        if (unknownYet && isRefusal(error, 'NOT_FOUND', 'BAD_USER_INPUT')) return comeBackLater();
        throw error;
      },
    );
    switch (result.status) {
      case 'completed':
        return result.value;
      case 'already-succeeded':
        return undefined;
      // The holder may yet fail, and then this job is the run's only way to be done.
      case 'held':
        return comeBackLater();
      // Completing it would tell the queue's listeners that the work was done.
      case 'halted':
        throw new UnrecoverableError(`${name} did not run, because its cohort is rolled back.`);
    }
  };
}

/** Undefined for a job that runs at someone's wish and not at a time of the schedule. */
function windowOf(job: Job, connection: Connection): Date | undefined {
  const instant = instantOf(job);
  if (instant === undefined) return undefined;

  const { pattern, count } = repeatOf(job);
  const ranImmediately = pattern !== undefined && count === 1 && instant <= job.timestamp;
  if (ranImmediately) return undefined;

  const window = new Date(instant);
  if (instant - Date.now() <= EARLY) return window;
  connection.warn(
    `${String(job.repeatJobKey)}: Its job for ${window.toISOString()} was promoted. ` +
      'BullMQ will make no other, so that window may be missed.',
  );
  return undefined;
}

const repeatOf = (job: Job): { pattern?: string; count?: number } =>
  (job.opts as { repeat?: object }).repeat ?? {};

const isFresh = (job: Job): boolean =>
  repeatOf(job).count === 1 && Date.now() - job.timestamp < TIME_TO_DEFINE;

const unreported = (job: Job, signal = new AbortController().signal): RunHandle => ({
  ...{ id: undefined, cohort: undefined, window: undefined },
  attempt: job.attemptsMade + 1,
  signal,
  count: () => undefined,
  skip: () => undefined,
});
