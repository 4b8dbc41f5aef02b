import type { ScheduleInput } from './generated/graphql.ts';
import type { Runtime } from './runtime.ts';

const NAMES_ITS_ZONE = /^[\s"']*(CRON_)?TZ=/i;

/** Cron with no zone means this process's zone, because that is the one its scheduler uses. */
export function addTimezone(schedule: ScheduleInput, runtime: Runtime): ScheduleInput {
  const { cron, timezone } = schedule;
  if (!cron || timezone != null || NAMES_ITS_ZONE.test(cron)) return schedule;
  return { ...schedule, timezone: runtime.timezone() };
}
