import { Cron, type CronOptions } from 'croner';
import { cronerTiming } from './adapters/croner-timing.ts';
import { defineInBackground } from './adapters/define-in-background.ts';
import type { AdapterOptions, HandleFor } from './adapters/options.ts';
import { reportTick } from './adapters/report-tick.ts';
import {
  LedgerRefusedError,
  LedgerUnavailableError,
  messageOf,
  RunTimeoutError,
  RunUncertainError,
} from './errors.ts';
import { requireWork } from './report/report.ts';
import { systemRuntime } from './runtime.ts';
import { connect } from './transport/connect.ts';

export type { AdapterOptions };

const SDK_ERRORS = [LedgerRefusedError, LedgerUnavailableError, RunTimeoutError, RunUncertainError];

type Args<Context> = [self: Cron<Context>, context: Context];

/** Works like `new Cron`, and also defines the job in the ledger and reports each run. */
export function schedule<const Options extends AdapterOptions<Args<Context>>, Context = undefined>(
  options: Options,
  pattern: string | Date,
  work: (run: HandleFor<Options>, ...args: Args<Context>) => unknown,
  cronOptions: CronOptions<Context> = {},
): Cron<Context> {
  requireWork(work, options);
  const job = new Cron<Context>(pattern, cronOptions);
  const instant = trackTarget(job);
  const definition = defineInBackground(options, cronerTiming(job));

  return job.schedule(async (...args: Args<Context>) => {
    try {
      await reportTick(options, definition, { instant: instant(), args }, work);
    } catch (error) {
      // Without its `catch` option, croner lets an error end the process. The SDK's own errors must
      // not do that, so they become warnings.
      if (job.options.catch || !SDK_ERRORS.some((kind) => error instanceof kind)) throw error;
      connect(options, systemRuntime).warn(`${options.job}: ${messageOf(error)}`);
    }
  });
}

/**
 * Returns a function that gives the scheduled instant of the current tick. croner's `currentRun()`
 * only says when the timer fired. The scheduled instant is passed only to a private method, which
 * calls the job's function synchronously. A manual `trigger()` bypasses that method.
 */
function trackTarget(job: object): () => Date | undefined {
  const timer = job as { _checkTrigger?: (target: Date) => void };
  const checkTrigger = timer._checkTrigger?.bind(job);
  if (!checkTrigger) {
    throw new TypeError('@runledger/sdk/croner does not support this version of croner.');
  }

  let current: Date | undefined;
  timer._checkTrigger = (target) => {
    current = target;
    checkTrigger(target);
    current = undefined;
  };
  return () => current;
}
