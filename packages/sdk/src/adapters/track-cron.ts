import type { CronJob } from 'cron';

type Timer = Pick<CronJob, 'cronTime' | 'lastExecution' | 'start' | 'fireOnTick'>;

/**
 * `cron` tells a callback nothing of the instant it was meant for, so this watches the job set its
 * timer. The function returned gives that instant at the start of a tick: none, if fired by hand.
 */
export function trackCron(job: Timer): () => Date | undefined {
  const [start, fireOnTick] = [job.start.bind(job), job.fireOnTick.bind(job)];
  let { lastExecution } = job;
  let armedFor: Date | undefined;
  let firingFor: Date | undefined;
  /** The timer is set again before the tick is fired, and that can fire a tick of its own first. */
  const due: (Date | undefined)[] = [];

  // The instant is taken from the timer's own calculation: a second one could cross a boundary.
  job.start = () => {
    const { cronTime } = job;
    cronTime.getTimeout = () => {
      armedFor = cronTime.sendAt().toJSDate();
      return armedFor.getTime() - Date.now();
    };
    try {
      start();
    } finally {
      Reflect.deleteProperty(cronTime, 'getTimeout');
    }
  };

  // It is set whenever the timer is up, and not by a call of fireOnTick.
  Object.defineProperty(job, 'lastExecution', {
    get: () => lastExecution,
    set(at: Date) {
      lastExecution = at;
      due.push(armedFor);
    },
  });

  job.fireOnTick = () => {
    firingFor = due.pop();
    return fireOnTick();
  };

  return () => firingFor;
}
