import { ANNOUNCE_SEPARATELY_AFTER_MS } from '../../../domain/incidents/incident.ts';
import { earliest, type Instant } from '../../../domain/shared/instant.ts';
import { STATE } from '../../tables/codes.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { NEXT_RETRY_CHECK, NEXT_START_CHECK } from '../incidents/run-checks.ts';

/** For each background task, the earliest time at which it can have work. Null if it has none. */
export type DueTimes = Record<
  'windows' | 'backlog' | 'leases' | 'announcements' | 'reminders',
  Instant | null
>;

const DUE_TIMES_SQL = `select
  (select min(next_window) from jobs) as windows,
  (select 0 from backlogs limit 1) as backlog,
  (select min(lease_expires_at) from attempts
   where state = ${STATE.RUNNING} and lease_expires_at is not null) as leases,
  (select min(review_from) from incidents where review_from is not null) as review,
  (select 0 from incidents where awaits_outage_notice = true order by id limit 1) as outage,
  (select min(opened_at) + ${ANNOUNCE_SEPARATELY_AFTER_MS} from incidents
   where resolved_at is null and announced_at is null) as alone,
  ${NEXT_START_CHECK} as start, ${NEXT_RETRY_CHECK} as retry,
  (select 0 from channels where remind_every is not null limit 1) as reminders`;

export async function readDueTimes(db: Reader): Promise<DueTimes> {
  const [row = {}] = await db.sql<Record<string, unknown>>(DUE_TIMES_SQL);
  const instant = (name: string): Instant | null => (row[name] == null ? null : Number(row[name]));
  return {
    windows: instant('windows'),
    backlog: instant('backlog'),
    leases: instant('leases'),
    announcements: earliest(...['review', 'outage', 'alone', 'start', 'retry'].map(instant)),
    reminders: instant('reminders'),
  };
}
