import { addTimezone } from '../add-timezone.ts';
import type { JobInput } from '../generated/graphql.ts';
import type { Runtime } from '../runtime.ts';
import type { ReportOptions } from './options.ts';

const saysAnything = (fields: object): boolean =>
  Object.values(fields).some((value) => value !== undefined);

/** The definition that comes inline with a report, if any. `revision` is the attempt's alone. */
export function readDefinition(options: ReportOptions, runtime: Runtime): JobInput | undefined {
  const { cron, every, offset, within, timezone, scheduler } = options;
  const schedule = { cron, every, offset, within, timezone, scheduler };
  const fields = {
    schedule: saysAnything(schedule) ? addTimezone(schedule, runtime) : undefined,
    grace: options.grace,
    cohorts: options.cohorts as string[] | undefined,
    experiment: options.experiment,
    lease: options.lease,
    mode: options.mode,
    onBreach: options.onBreach,
    tolerance: options.tolerance,
    atLeast: options.atLeast,
    startsAt: options.startsAt,
  };
  return saysAnything(fields) ? { name: options.job, ...fields } : undefined;
}
