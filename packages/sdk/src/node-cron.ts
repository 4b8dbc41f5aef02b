import * as nodeCron from 'node-cron';
import { defineInBackground } from './adapters/define-in-background.ts';
import type { AdapterOptions, HandleFor } from './adapters/options.ts';
import { reportTick } from './adapters/report-tick.ts';
import { cronTiming, noSchedule, type Timing } from './adapters/timing.ts';
import { requireWork } from './report/report.ts';

export type { AdapterOptions };

type Args = [context: nodeCron.TaskContext];

const FIELDS_FROM_LAST = ['dayOfWeek', 'month', 'dayOfMonth', 'hour', 'minute', 'second'] as const;

/**
 * Works like node-cron's `schedule`, and also defines the job in the ledger and reports each
 * execution.
 */
export function schedule<const Options extends AdapterOptions<Args>>(
  options: Options,
  expression: string,
  work: (run: HandleFor<Options>, ...args: Args) => unknown,
  taskOptions: nodeCron.TaskOptions = {},
): nodeCron.ScheduledTask {
  requireWork(work, options);
  const task = nodeCron.schedule(
    expression,
    (context) => {
      const instant = context.execution?.reason === 'scheduled' ? context.date : undefined;
      return reportTick<Args, Options>(options, definition, { instant, args: [context] }, work);
    },
    taskOptions,
  );
  const definition = defineInBackground(options, timingOf(expression, taskOptions));
  return task;
}

function timingOf(expression: string, { timezone, maxExecutions }: nodeCron.TaskOptions): Timing {
  if (maxExecutions) return noSchedule('Schedules with `maxExecutions` are not supported.');
  return cronTiming('NODE_CRON', expandRanges(expression), { timezone });
}

/**
 * Expands ranges to lists, because node-cron allows wrapping ranges such as `22-2` and the ledger
 * does not.
 */
function expandRanges(expression: string): string {
  const values = nodeCron.parse(expression);
  const fields = expression.trim().split(/\s+/).reverse();
  return FIELDS_FROM_LAST.slice(0, fields.length)
    .map((name, index) => (fields[index]?.includes('-') ? values[name].join() : fields[index]))
    .reverse()
    .join(' ');
}
