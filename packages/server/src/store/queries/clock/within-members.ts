import type { MemberHistory } from '../../../domain/clock/rewind-plan.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { STATE } from '../../tables/codes.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { ofMember } from '../shared/keys.ts';

/** What the stored runs of a `within` job say about each of its cohorts. */
export async function memberHistories(
  db: Reader,
  job: string,
  now: Instant,
): Promise<(MemberHistory & { cohort: string })[]> {
  const newest = (column: string, condition: string): string =>
    `(select ${column} from runs where ${ofMember('m')} and ${condition}
      order by window_at desc limit 1)`;
  const rows = await db.sql<{ cohort: string; recovery: unknown; due: unknown }>(
    `select cohort,
       ${newest('finished_at', `(state = ${STATE.SUCCEEDED} or state = ${STATE.SKIPPED} and skip_code is not null)`)} as recovery,
       ${newest('window_at', 'not early and window_at <= ?')} as due
     from members m where job = ?`,
    [now, job],
  );
  const instant = (value: unknown): Instant | null => (value == null ? null : Number(value));
  return rows.map(({ cohort, recovery, due }) => ({
    cohort,
    lastRecovery: instant(recovery),
    lastDueWindow: instant(due),
  }));
}
