import { Cron, type CronOptions } from 'croner';
import { cronerTiming } from './adapters/croner-timing.ts';
import { defineEarly } from './adapters/define-early.ts';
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

const OWN_ERRORS = [LedgerRefusedError, LedgerUnavailableError, RunTimeoutError, RunUncertainError];

/** `new Cron`, with the job defined in the ledger and each run reported. */
export function schedule<const Options extends AdapterOptions, Context = undefined>(
  options: Options,
  pattern: string | Date,
  work: (run: HandleFor<Options>, self: Cron<Context>, context: Context) => unknown,
  cronOptions: CronOptions<Context> = {},
): Cron<Context> {
  requireWork(work);
  const job = new Cron<Context>(pattern, cronOptions);
  const instant = trackTarget(job);
  const definition = defineEarly(options, cronerTiming(job));

  return job.schedule(async (self, context) => {
    try {
      await reportTick(options, definition, instant(), (run) => work(run, self, context));
    } catch (error) {
      // Without `catch`, croner lets an error end the process. Trouble with the ledger must not.
      if (job.options.catch || !OWN_ERRORS.some((kind) => error instanceof kind)) throw error;
      connect(options, systemRuntime).warn(`${options.job}: ${messageOf(error)}`);
    }
  });
}

/**
 * `currentRun()` is when the timer woke. The instant it was set for passes only through a private
 * method, which calls the job's function at once; `trigger()` goes around it.
 */
function trackTarget(job: object): () => Date | undefined {
  const timer = job as { _checkTrigger?: (target: Date) => void };
  const checkTrigger = timer._checkTrigger?.bind(job);
  if (!checkTrigger)
    throw new TypeError('@runledger/sdk/croner cannot follow this croner release.');

  let current: Date | undefined;
  timer._checkTrigger = (target) => {
    current = target;
    checkTrigger(target);
    current = undefined;
  };
  return () => current;
}
