import { CronJob, type CronJobParams, type CronOnCompleteCommand, type CronTime } from 'cron';
import { defineEarly } from './adapters/define-early.ts';
import type { AdapterOptions, HandleFor } from './adapters/options.ts';
import { reportTick } from './adapters/report-tick.ts';
import { cronTiming, untold, type Timing } from './adapters/timing.ts';
import { trackCron } from './adapters/track-cron.ts';
import { requireWork } from './report/report.ts';

export type { AdapterOptions };

type Params = CronJobParams<CronOnCompleteCommand | null, unknown>;
type Job = CronJob<CronOnCompleteCommand | null, unknown>;

/** The parameters of `CronJob.from`, with an `onTick` that is given the run first. */
export type ScheduleParams<Handle> = Omit<Params, 'onTick'> & {
  onTick: (run: Handle, onComplete: (() => void | Promise<void>) | undefined) => unknown;
};

/** `CronJob.from`, with the job defined in the ledger and each tick reported. */
export function schedule<const Options extends AdapterOptions>(
  options: Options,
  { onTick: work, start, runOnInit, ...params }: ScheduleParams<HandleFor<Options>>,
): Job {
  requireWork(work);
  const job = CronJob.from({ ...params, onTick } as Params);
  const instant = trackCron(job);
  let definition = defineEarly(options, timingOf(job.cronTime));

  async function onTick(): Promise<void> {
    await reportTick(options, definition, instant(), (run) =>
      work.call(job.context, run, job.onComplete),
    );
  }

  const setTime = job.setTime.bind(job);
  job.setTime = (time) => {
    setTime(time);
    definition = defineEarly(options, timingOf(time));
  };

  // The constructor would have done these before anything was watching.
  if (runOnInit) {
    job.lastExecution = new Date();
    void job.fireOnTick();
  }
  if (start) job.start();
  return job;
}

function timingOf({ source, timeZone, utcOffset }: CronTime): Timing {
  if (typeof source !== 'string') return untold('It runs once, at a date.');
  return cronTiming('CRON', source, { timezone: timeZone, utcOffset });
}
