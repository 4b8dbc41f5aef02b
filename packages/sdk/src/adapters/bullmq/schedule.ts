import { formatDuration } from '@runledger/duration';
import type { Job, JobSchedulerJson, RepeatOptions } from 'bullmq';
import type { InlineDefinition } from '../../report/options.ts';
import type { LedgerOptions } from '../../transport/connect.ts';
import { defineEarly } from '../define-early.ts';
import type { AdapterOptions } from '../options.ts';
import { cronTiming, untold, type Timing } from '../timing.ts';
import { instantOf } from './instant-of.ts';

/** What defines a job. What governs a run, such as `cohort` or `timeout`, goes to `processor`. */
export interface ScheduleOptions
  extends Pick<AdapterOptions, keyof AdapterOptions & keyof InlineDefinition>, LedgerOptions {
  /** Default: the scheduler's id. */
  job?: string | undefined;
}

type Repeat = Omit<RepeatOptions, 'key'>;

/** As much of a Queue as is needed, whatever its data and its backend. */
interface Schedulers<Id, Template, Next> {
  opts: { settings?: { repeatStrategy?: unknown } };
  upsertJobScheduler(id: Id, repeat: Repeat, template?: Template): Promise<Next>;
  getJobScheduler(id: string): Promise<JobSchedulerJson<unknown> | undefined>;
}

/** `queue.upsertJobScheduler`, with the job defined in the ledger. It does not wait for that. */
export async function schedule<Id extends string, Template, Next extends Pick<Job, 'id'>>(
  options: ScheduleOptions,
  queue: Schedulers<Id, Template, Next>,
  id: NoInfer<Id>,
  repeat: Repeat,
  template?: NoInfer<Template>,
): Promise<Next> {
  const next = await queue.upsertJobScheduler(id, repeat, template);
  defineEarly({ ...options, job: options.job ?? id }, await timingOf(queue, id, repeat, next));
  return next;
}

async function timingOf(
  queue: Schedulers<never, never, unknown>,
  id: string,
  { pattern, every = 0, tz, limit, startDate, endDate }: Repeat,
  next: Pick<Job, 'id'> | undefined,
): Promise<Timing> {
  const first = next && instantOf(next);
  if (limit !== undefined) return untold('`limit` ends it.');
  if (endDate) return untold('`endDate` ends it.');
  if (first === undefined) return untold('BullMQ found no time to run it.');
  const start = startDate ? new Date(startDate) : null;

  if (pattern) {
    if (queue.opts.settings?.repeatStrategy) return untold('A `repeatStrategy` reads its pattern.');
    // A pattern's first run comes after `startDate`, never at it.
    return cronTiming('BULLMQ', pattern, { timezone: tz }, start && new Date(start.getTime() + 1));
  }

  // Each job follows the one before by `every`, but after falling behind BullMQ goes by the stored
  // offset. Only where the two agree is there one schedule.
  const phase = first % every;
  const { offset = 0 } = (await queue.getJobScheduler(id)) ?? {};
  if (offset !== phase) {
    return untold(
      `Its next job is ${phase} ms into the period but its offset is ${offset} ms, so its times ` +
        'can shift. Remove the scheduler and add it again, with an offset below `every` or a `startDate`.',
    );
  }
  return {
    schedule: { every: formatDuration(every), offset: formatDuration(phase) },
    startsAt: start,
  };
}
