import { CronJob, type CronJobParams, type CronOnCompleteCommand, type CronTime } from 'cron';
import { defineInBackground } from './adapters/define-in-background.ts';
import type { AdapterOptions, HandleFor } from './adapters/options.ts';
import { reportTick } from './adapters/report-tick.ts';
import { cronTiming, noSchedule, type Timing } from './adapters/timing.ts';
import { trackCron } from './adapters/track-cron.ts';
import { requireWork } from './report/report.ts';

export type { AdapterOptions };

type Params = CronJobParams<CronOnCompleteCommand | null, unknown>;
type Job = CronJob<CronOnCompleteCommand | null, unknown>;
type Args = [onComplete: (() => void | Promise<void>) | undefined];

/**
 * The parameters of `CronJob.from`, except that `onTick` receives the run as its first argument.
 */
export type ScheduleParams<Handle> = Omit<Params, 'onTick'> & {
  onTick: (run: Handle, ...args: Args) => unknown;
};

/** Works like `CronJob.from`, and also defines the job in the ledger and reports each tick. */
export function schedule<const Options extends AdapterOptions<Args>>(
  options: Options,
  { onTick: work, start, runOnInit, ...params }: ScheduleParams<HandleFor<Options>>,
): Job {
  requireWork(work, options);
  const job = CronJob.from({ ...params, onTick } as Params);
  const instant = trackCron(job);
  let definition = defineInBackground(options, timingOf(job.cronTime, params.timeZone));

  async function onTick(): Promise<void> {
    const args: Args = [job.onComplete];
    await reportTick(options, definition, { instant: instant(), args, context: job.context }, work);
  }

  const setTime = job.setTime.bind(job);
  job.setTime = (time) => {
    setTime(time);
    definition = defineInBackground(options, timingOf(time, time.timeZone));
  };

  // `runOnInit` and `start` are applied here, because the constructor runs before `trackCron`.
  if (runOnInit) {
    job.lastExecution = new Date();
    void job.fireOnTick();
  }
  if (start) job.start();
  return job;
}

function timingOf({ source, utcOffset }: CronTime, timeZone: string | null | undefined): Timing {
  if (typeof source !== 'string') return noSchedule('The job runs once, at a fixed date.');
  return cronTiming('CRON', source, { timezone: timeZone ?? undefined, utcOffset });
}
